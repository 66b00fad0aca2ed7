// Colours, totals and filters by an answer or an attribute. The server says which group each task is in.
import { byId, el, menuOptions, reconcile, say, setText } from "../shared/dom.js";
import { number } from "../shared/words.js";

const COVERAGE = "coverage";
const SOURCES = { answer: "Answers", attribute: "Attributes" };

export function swatch({ colour, blank }) {
  const element = el("span", { class: `swatch ${blank ? "blank" : ""}` });
  if (!blank) element.style.background = colour;
  return element;
}

/** `onChange` is told whether the server must be asked again. The choices start as `query` has them. */
export function grouping(query, onChange) {
  const select = byId("by");
  let by = query.get("by"); // Null until the server has chosen.
  // The groups that the list is narrowed to: any of those of one field, and that for every field.
  let chosen = query.getAll("in").map((name, at) => ({ name, title: query.getAll("is")[at] }));
  let titles = new Map();
  let breakdowns = new Map();
  let offered;

  function toggle(name, title) {
    const others = chosen.filter((each) => each.name !== name || each.title !== title);
    chosen = others.length < chosen.length ? others : [...chosen, { name, title }];
    onChange(false);
  }

  function offer() {
    if (offered === JSON.stringify([...titles])) return;
    offered = JSON.stringify([...titles]);
    const groups = Object.entries(SOURCES).map(([source, label]) => [label, [...titles].filter(([name]) => name.startsWith(`${source}:`))]);
    const listed = groups.filter(([, fields]) => fields.length).map(([label, fields]) => el("optgroup", { label }, menuOptions(fields)));
    select.replaceChildren(...menuOptions([[COVERAGE, "Coverage"]]), ...listed);
  }

  /** A filter that also knows each task's place in the list. It passes over the field `except`. */
  function matcher(except) {
    const names = [...new Set(chosen.map((each) => each.name))].filter((name) => name !== except && breakdowns.has(name));
    const tests = names.map((name) => {
      const { groups, rows } = breakdowns.get(name);
      const isWanted = groups.map(({ title }) => chosen.some((each) => each.name === name && each.title === title));
      return (task) => rows[task.at].some((place) => isWanted[place]);
    });
    return (task) => tests.every((test) => test(task));
  }

  function legendRow(group) {
    const { title, colour } = group;
    const share = el("span");
    share.style.background = colour;
    const parts = [swatch(group), el("span", {}, title), el("span", { class: "meter" }, share), el("span", { class: "count" })];
    return el("li", {}, el("button", { type: "button", onclick: () => toggle(by, title) }, parts));
  }

  function showLegend(tasks) {
    const { groups = [], rows, numbers } = breakdowns.get(by) ?? {};
    const counts = groups.map(() => 0);
    if (rows) for (const task of tasks) for (const place of rows[task.at]) counts[place] += 1;
    const listed = groups.map((group, at) => ({ ...group, shown: counts[at] })).filter((group) => group.count || !group.blank);
    reconcile(byId("legend"), listed, (group) => by + group.title + group.colour + group.blank, legendRow).forEach((row, at) => {
      const { title, shown } = listed[at];
      setText(row.querySelector(".count"), number(shown));
      row.querySelector(".meter span").style.width = `${(100 * shown) / (tasks.length || 1)}%`;
      row.firstChild.setAttribute("aria-pressed", chosen.some((each) => each.name === by && each.title === title));
    });
    const values = numbers ? tasks.filter(matcher()).map((task) => numbers[task.at]).filter((each) => each !== null) : [];
    const sum = values.reduce((total, each) => total + each, 0);
    say("sum", values.length && `Total ${number(sum, 2)}, average ${number(sum / values.length, 2)}`);
  }

  function showChosen() {
    const chip = ({ name, title }) => {
      const words = `${titles.get(name)}: ${title}`;
      return el("button", { class: "compact", "aria-label": `Remove the filter ${words}`, onclick: () => toggle(name, title) }, `${words} ×`);
    };
    reconcile(byId("chosen"), chosen, (each) => JSON.stringify(each), chip);
    byId("chosen").hidden = !chosen.length;
  }

  select.addEventListener("change", () => {
    by = select.value;
    onChange(true);
  });
  return {
    /** What to ask the server for. */
    wanted: () => (by === null && !chosen.length ? [] : [...new Set([by ?? COVERAGE, ...chosen.map((each) => each.name)])]),
    /** For the page's address. */
    query: () => [...(by === null ? [] : [["by", by]]), ...chosen.flatMap(({ name, title }) => [["in", name], ["is", title]])],
    titleOf: (name) => titles.get(name),
    /** Takes in a poll's answer, and gives each of its tasks the `group` that colours it. */
    update({ tasks, groupings, breakdowns: found }) {
      titles = new Map(groupings.map(({ name, title }) => [name, title]));
      breakdowns = new Map(found.map((each) => [each.name, each]));
      by ??= found[0]?.name ?? null;
      chosen = chosen.filter((each) => titles.has(each.name));
      offer();
      select.value = titles.has(by) ? by : COVERAGE;
      byId("grouping").hidden = !titles.size || !tasks.length;
      const { groups, rows, numbers } = breakdowns.get(by) ?? {};
      tasks.forEach((task, at) => {
        const own = rows?.[at].map((place) => groups[place]);
        const words = numbers?.[at]?.toString() ?? own?.map((group) => group.title).join("; ");
        Object.assign(task, { at, group: own && { colour: own[0].colour, blank: own[0].blank, words } });
      });
    },
    /** Totals `tasks` by group, and returns those that are in the chosen ones. */
    narrow(tasks) {
      showLegend(tasks.filter(matcher(by)));
      showChosen();
      return tasks.filter(matcher());
    },
  };
}
