// An ESLint rule: scripts use only what the browsers of `browserslist` in package.json have, by MDN's data.
// eslint-plugin-compat would be the usual choice, but it misses `AbortSignal.timeout` and every instance method.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { api, javascript } = require("@mdn/browser-compat-data");
const OLDEST = require("../../package.json").browserslist.map((query) => query.replace("ios_saf", "safari_ios").split(" >= "));
const INTERFACES = { ...api, ...javascript.builtins };
const INSTANCES = { window: "Window", document: "Document", navigator: "Navigator", screen: "Screen" };

function lacking(feature) {
  const has = ([browser, version]) =>
    [feature.__compat.support[browser]].flat().some(({ version_added: added, version_removed: removed, flags, prefix }) =>
      added && !removed && !flags && !prefix && parseFloat(added.replace("≤", "")) <= parseFloat(version));
  return OLDEST.filter((each) => !has(each)).map((each) => each.join(" "));
}

const named = (owner, name) => (owner && Object.hasOwn(owner, name) ? [owner[name]] : []);

export default {
  meta: { schema: [{ type: "array", description: "Names that the scripts can do without." }] },
  create(context) {
    /** `meanings` are the features that the name may stand for. One that every browser has clears it. */
    function check(node, name, meanings) {
      const lacks = meanings.map(lacking);
      if (!lacks.length || lacks.some((each) => !each.length) || context.options[0].includes(name)) return;
      context.report({ node, message: `${name} is missing in ${lacks[0].join(", ")}.` });
    }

    return {
      "Program:exit"(program) {
        for (const { name, references } of context.sourceCode.getScope(program).variables) {
          const meanings = [...named(INTERFACES, name), ...named(api.Window, name)];
          for (const { identifier } of references) check(identifier, name, meanings);
        }
      },
      "MemberExpression[computed=false]"(node) {
        const [object, name] = [node.object.name, node.property.name];
        const [owner] = named(INTERFACES, INSTANCES[object] ?? object);
        const members = [...named(owner, `${name}_static`), ...named(owner, name)];
        if (members.length) check(node, `${object}.${name}`, members.slice(0, 1));
        else if (node.parent.callee === node) check(node, name, Object.values(INTERFACES).flatMap((each) => named(each, name)));
      },
      "StaticBlock, Literal[regex.pattern=/\\(\\?<[=!]/]"(node) {
        const { classes, regular_expressions: patterns } = javascript;
        if (node.regex) check(node, "Lookbehind", [patterns.lookbehind_assertion]);
        else check(node, "A static block", [classes.static.initialization_blocks]);
      },
    };
  },
};
