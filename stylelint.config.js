// Styles use only what the browsers of `browserslist` in package.json have, but for these.
const harmlessWhenIgnored = [
  "at-rules.page",
  "properties.contain-intrinsic-size",
  "properties.content-visibility",
  "properties.overflow-anchor",
  "properties.paint-order",
  "properties.scrollbar-width",
  "selectors.-moz-progress-bar",
  "selectors.-webkit-progress-bar",
  "selectors.-webkit-progress-value",
];
const usedOnlyInGrids = ["properties.align-content.flex_context.start_end"];

export default {
  plugins: ["stylelint-browser-compat"],
  rules: {
    "plugin/browser-compat": [
      true,
      { allow: { features: [...harmlessWhenIgnored, ...usedOnlyInGrids], partialImplementation: true } },
    ],
  },
};
