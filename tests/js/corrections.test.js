import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, combined } from "../../static/js/volunteer/corrections.js";

test("corrections that wait in the queue add up, and the later one wins", () => {
  const sent = (...corrections) => bodyOf(corrections.reduce(combined, null));
  const emptied = { lat: null, lon: null, unknown: ["lat", "lon"] };
  assert.deepEqual(sent({ lat: 1, lon: 2, height_m: 3 }, emptied), { height_m: 3, unknown: ["lat", "lon"] });
  assert.deepEqual(sent(emptied, { lat: 1, lon: 2 }), { lat: 1, lon: 2 });
  assert.deepEqual(sent(emptied, { lat: null, lon: null }), { lat: null, lon: null });
});
