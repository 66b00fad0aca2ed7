import js from "@eslint/js";
import globals from "globals";
import oldestBrowsers from "./tests/js/oldest-browsers.js";

// Leaflet, and Django's JavaScript catalogue.
const pageGlobals = { L: "readonly", gettext: "readonly", ngettext: "readonly", interpolate: "readonly" };
const writesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build elements with el(), so that users' text stays text.",
}));
// Newer than the oldest browsers. Each use works without it.
const optionalFeatures = [
  "ImageCapture",
  "getPhotoCapabilities",
  "takePhoto",
  "navigator.canShare",
  "navigator.connection",
  "navigator.permissions",
  "navigator.share",
  "navigator.vibrate",
  "navigator.wakeLock",
  "requestPermission",
  "screen.orientation",
  "window.orientation",
];
// Ours and Leaflet's, which some new browser API happens to have too.
const ownMethods = ["draw", "forget", "format", "pad"];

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
  {
    files: ["static/**/*.js", "templates/**/*.js"],
    languageOptions: { ecmaVersion: 2022 },
    plugins: { browsers: { rules: { oldest: oldestBrowsers } } },
    rules: { "browsers/oldest": ["error", [...optionalFeatures, ...ownMethods]] },
  },
  { files: ["tests/js/**"], languageOptions: { globals: globals.node } },
];
