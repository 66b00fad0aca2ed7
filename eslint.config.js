import js from "@eslint/js";
import globals from "globals";

// Leaflet, and Django's JavaScript catalogue.
const pageGlobals = { L: "readonly", gettext: "readonly", ngettext: "readonly", interpolate: "readonly" };
const writesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build elements with el(), so that users' text stays text.",
}));

export default [
  { ignores: [".venv/", "triselect-data/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.serviceworker, ...pageGlobals } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...writesMarkup],
    },
  },
  { files: ["tests/js/**"], languageOptions: { globals: globals.node } },
];
