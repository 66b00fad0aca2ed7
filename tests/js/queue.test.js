import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { apiUrl, rowOf, until } from "./page.js";
import * as queue from "../../static/js/volunteer/photos.js";
import { addReport, loadReports, waitingReports } from "../../static/js/volunteer/reports/outbox.js";
import * as store from "../../static/js/volunteer/store.js";

const FAILED = { status: "failed", message: "Too early", checks: ["time"] };
const ONLY_PREVIEWED = { has_preview: true, original_wanted: false };

async function kept(details = {}) {
  const photo = queue.add(new Blob(["pixels"]), { apiUrl, name: "a.jpg", ...details });
  await queue.keep(photo);
  return photo;
}

async function reloaded({ id }) {
  queue.photos.clear();
  await queue.loadQueue();
  return queue.photos.get(id);
}

test("what the first release stored opens whole", async () => {
  const request = indexedDB.open("triselect", 1);
  request.onupgradeneeded = () => {
    const entry = { apiUrl, name: "old.jpg", size: 3, addedAt: 1, isShot: true, browser: { lat: 1, lon: 2 } };
    request.result.createObjectStore("photos").put({ id: "old", entry, row: null }, "old");
    request.result.createObjectStore("bytes").put(new TextEncoder().encode("old").buffer, "old");
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  const photo = await reloaded({ id: "old" });
  assert.deepEqual([photo.name, photo.nextPart, await (await queue.fileOf(photo)).text()], ["old.jpg", "record", "old"]);
});

test("reports leave the photos' database as the first release's page, in another tab or kept offline, expects it", async () => {
  await addReport({ kind: "answers", body: {} });
  await loadReports();
  const request = indexedDB.open("triselect", 1);
  await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
  assert.deepEqual([...request.result.objectStoreNames], ["bytes", "photos"]);
  assert.deepEqual([waitingReports().length, (await reloaded({ id: "old" })).nextPart], [1, "record"]);
});

test("the queue", async (suite) => {
  beforeEach(async () => {
    Object.assign(navigator, { storage: undefined, connection: undefined });
    await queue.removeAll();
    await queue.loadQueue();
  });

  await suite.test("a photo goes as a record, a picture and an original", async () => {
    const photo = await kept();
    const parts = [{}, { has_preview: true }, { has_original: true, original_wanted: false }].map((values) => {
      const part = photo.nextPart;
      queue.takeRow(rowOf(photo, values));
      return part;
    });
    assert.deepEqual([...parts, photo.nextPart], ["record", "picture", "original", null]);
  });

  await suite.test("bytes stay through a reload until the server has the original", async () => {
    let photo = await kept();
    queue.takeRow(rowOf(photo, ONLY_PREVIEWED));
    photo = await reloaded(photo);
    assert.equal(await (await queue.fileOf(photo)).text(), "pixels");
    queue.takeRow(rowOf(photo, { has_original: true }));
    await until(async () => !(await store.idsWithBytes()).length);
    assert.equal((await reloaded(photo)).row.has_original, true);
  });

  await suite.test("a photo that fails the terms waits for its volunteer or the team", async () => {
    const [mine, theirs] = [await kept(), await kept()];
    for (const photo of [mine, theirs]) queue.takeRow(rowOf(photo, { verdict: FAILED }));
    assert.deepEqual([mine.nextPart, theirs.nextPart], [null, null]);
    await queue.update(mine, { anyway: true });
    queue.takeRow(rowOf(theirs, { verdict: FAILED, decision: "accept" }));
    assert.deepEqual([mine.nextPart, theirs.nextPart], ["picture", "picture"]);
  });

  await suite.test("a far-away photo is held through a reload, and only a new position releases it", async () => {
    const photo = await reloaded(await kept({ farAway: "Taken 9 km from the target" }));
    await queue.update(photo, { correction: { height_m: 3 } });
    assert.equal(photo.nextPart, null);
    await queue.update(photo, { correction: { lat: 0, lon: 1 } });
    assert.equal(photo.nextPart, "record");
  });

  await suite.test("a shot's unwanted original is sent unless the browser promises to keep it", async () => {
    const [shot, picked] = [await kept({ isShot: true }), await kept()];
    for (const photo of [shot, picked]) queue.takeRow(rowOf(photo, ONLY_PREVIEWED));
    navigator.storage = { persist: async () => false };
    await store.askToLast();
    assert.deepEqual([shot.nextPart, picked.nextPart], ["original", null]);
    navigator.connection = { saveData: true };
    assert.deepEqual([shot.nextPart, shot.isAtRisk], [null, true]);
    Object.assign(navigator, { connection: undefined, storage: { persisted: async () => true } });
    assert.equal((await reloaded(shot)).nextPart, null);
  });

  await suite.test("a reload tries a refused photo again, but not one that was deleted on the server", async () => {
    const [refused, lost] = [await kept({ refusal: "Closed" }), await kept({ refusal: "Gone", isLost: true })];
    assert.deepEqual([(await reloaded(refused)).nextPart, (await reloaded(lost)).nextPart], ["record", null]);
  });

  await suite.test("a photo that is removed while it is being stored does not come back", async () => {
    const photo = queue.add(new Blob(["pixels"]), { apiUrl });
    await Promise.all([queue.keep(photo), queue.remove(photo)]);
    assert.deepEqual([await store.all(), await store.idsWithBytes()], [[], []]);
  });

  await suite.test("a renewed photo keeps its bytes under one new id", async () => {
    const photo = await kept();
    await queue.renew(photo);
    const [fresh] = queue.allPhotos();
    assert.notEqual(fresh.id, photo.id);
    assert.deepEqual(await store.idsWithBytes(), [fresh.id]);
  });

  await suite.test("removing everything takes what only another tab knew of", async () => {
    await kept();
    queue.photos.clear();
    await queue.removeAll();
    assert.deepEqual([await store.all(), await store.idsWithBytes()], [[], []]);
  });
});
