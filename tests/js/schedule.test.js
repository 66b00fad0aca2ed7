import assert from "node:assert/strict";
import { test } from "node:test";
import { Schedule } from "../../static/js/volunteer/sending/schedule.js";

const SELECTED = { row: { outcome: "selected" } };
const FOLLOWING = { record: "picture", picture: "original", original: null };

/** Photos by name, oldest first, each as [the part that it sends next, its other values]. */
function scheduleOf(waiting) {
  const photos = Object.entries(waiting).map(([name, [nextPart, values]], addedAt) => [
    name,
    { name, nextPart, failures: 0, previewSentAt: 0, entry: { addedAt }, ...values },
  ]);
  const schedule = new Schedule(new Map(photos));
  const start = (name) => {
    const photo = schedule.photos.get(name);
    schedule.underWay.set(photo, photo.nextPart);
    return photo;
  };
  return { schedule, start, next: (lanes = 1) => schedule.next(lanes).map((photo) => photo.name) };
}

test("a record and a picture go side by side, oldest first", () => {
  const { next, start } = scheduleOf({ a: ["original"], b: ["picture"], c: ["record"], d: ["record"], e: ["picture"] });
  assert.deepEqual(next(), ["c", "b"]);
  ["c", "b"].forEach(start);
  assert.deepEqual([next(), next(2)], [[], ["e"]]);
});

test("no original starts while a record or a picture is waiting or under way", () => {
  const { next, start } = scheduleOf({ a: ["original"], b: ["record"] });
  assert.deepEqual(next(2), ["b"]);
  start("b");
  assert.deepEqual(next(2), []);
});

test("originals wait a while to hear which are selected", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e6 });
  const { next } = scheduleOf({ a: ["original", { row: { outcome: "pending" }, previewSentAt: Date.now() }] });
  assert.deepEqual(next(), []);
  t.mock.timers.tick(21_000);
  assert.deepEqual(next(), ["a"]);
});

test("a selected original goes first, unless it keeps failing", () => {
  assert.deepEqual(scheduleOf({ a: ["original"], b: ["original", SELECTED] }).next(), ["b"]);
  assert.deepEqual(scheduleOf({ a: ["original", { ...SELECTED, failures: 1 }], b: ["original"] }).next(), ["b"]);
});

test("a file that goes whole gives way to previews", () => {
  const { schedule, next, start } = scheduleOf({ heic: ["picture", { goesWhole: true }], jpeg: ["picture"] });
  assert.deepEqual(next(), ["jpeg"]);
  assert.equal(schedule.mustPause(start("heic")), true);
});

test("an original pauses for a new photo, and an unselected one for a selected one", () => {
  const pauses = (own, other) => {
    const { schedule, start } = scheduleOf({ own: ["original", own], other });
    return schedule.mustPause(start("own"));
  };
  assert.equal(pauses(SELECTED, ["record"]), true);
  assert.equal(pauses({}, ["original", SELECTED]), true);
  assert.equal(pauses(SELECTED, ["original", SELECTED]), false);
  assert.equal(pauses({}, ["original"]), false);
});

test("in any order of answers and failures, every part arrives and the lanes hold", () => {
  for (let seed = 1; seed <= 50; seed += 1) {
    let state = seed;
    const random = (count) => (state = (state * 48_271) % 2_147_483_647) % count;
    const lanes = 1 + random(2);
    const waiting = Array.from({ length: 12 }, (_, at) => [`p${at}`, [Object.keys(FOLLOWING)[random(3)]]]);
    const { schedule, next, start } = scheduleOf(Object.fromEntries(waiting));
    for (next(lanes).forEach(start); schedule.underWay.size; next(lanes).forEach(start)) {
      const parts = [...schedule.underWay.values()];
      const records = parts.filter((part) => part === "record").length;
      assert.ok(records <= 1 && parts.length - records <= lanes, `seed ${seed}`);
      const photo = [...schedule.underWay.keys()][random(parts.length)];
      if (random(4)) Object.assign(photo, { nextPart: FOLLOWING[photo.nextPart], failures: 0 });
      else photo.failures += 1;
      schedule.underWay.delete(photo);
    }
    assert.ok([...schedule.photos.values()].every((photo) => photo.nextPart === null), `seed ${seed}`);
  }
});
