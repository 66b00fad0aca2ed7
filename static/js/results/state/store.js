// The task's photos and selection, kept in step with the server's feed.
import { api, isShutOut } from "../../shared/api.js";
import { pageData } from "../../shared/dom.js";
import { showStatus } from "./status.js";

const IDLE_MS = 900;
const UPDATING_MS = 400;
const EAGER_MS = 100; // While someone waits to see what their own change did.
const EAGER_FOR_MS = 3000;
const RETRY_MS = 3000;

export const page = pageData("page");
export const store = {
  photos: new Map(),
  picks: [],
  selection: null,
  coverage: null,
  unreachable: [],
  noSpot: [],
  stationOffer: null,
};

const listeners = new Map();
let cursor, timer, reading;
let eagerUntil = 0;
let headStart = readFeed().catch(() => null); // Asked for while the other modules load.

/**
 * `names` are events, with spaces between. These say that something has changed: "data" (the store),
 * "view" (the tab or a filter), "photo" (the open one), "ticks", "history" and "people".
 * "focus" gives the photo under the pointer, "group" one to scroll to, and "failure" is a failed read.
 */
export function on(names, listener) {
  for (const name of names.split(" ")) listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

export function emit(name, value) {
  for (const listener of listeners.get(name) ?? []) listener(value);
}

export const allPhotos = () => [...store.photos.values()];

export function pictureUrl(photo, size = "thumbnail") {
  return `${page.pictures}${photo.id}/${size}/`;
}

export function photoDetail(id, signal) {
  return api(page.isTeam ? `/api/v1/photos/${id}/` : `${page.api}results/photos/${id}/`, { signal });
}

/** Resolves once the store holds all that the server knew at the time of the call. */
export function refresh({ eager = false } = {}) {
  if (eager) eagerUntil = Date.now() + EAGER_FOR_MS;
  reading = (reading ?? Promise.resolve()).then(poll, poll);
  return reading;
}

async function poll() {
  clearTimeout(timer);
  let feed;
  try {
    feed = await read();
  } catch (error) {
    if (isShutOut(error) && cursor) location.reload();
    showStatus("offline");
    emit("failure");
    timer = setTimeout(refresh, RETRY_MS);
    return;
  }
  const busyPause = Date.now() < eagerUntil ? EAGER_MS : UPDATING_MS;
  timer = setTimeout(() => document.hidden || refresh(), feed.status === "updating" ? busyPause : IDLE_MS);
  if (feed.photos) emit("data");
  showStatus(feed.status);
}

function readFeed(since) {
  return api(`${page.api}results/${since ? `?since=${since}` : ""}`);
}

async function read() {
  let feed = (await headStart) ?? (await readFeed(cursor));
  headStart = null;
  if (feed.photos) take(feed);
  if (store.photos.size !== feed.total) {
    feed = await readFeed();
    store.photos.clear();
    take(feed);
  }
  cursor = feed.cursor;
  return feed;
}

function take({ photos: { columns, rows }, selection, coverage, unreachable, no_spot: noSpot = store.noSpot, station_offer: stationOffer }) {
  for (const row of rows) {
    const photo = {};
    columns.forEach((name, index) => (photo[name] = row[index]));
    store.photos.set(photo.id, Object.assign(store.photos.get(photo.id) ?? {}, photo));
  }
  for (const pick of store.picks) pick.rank = null;
  const picks = selection.picks.map((id) => store.photos.get(id)).filter(Boolean);
  picks.forEach((pick, index) => (pick.rank = index + 1));
  Object.assign(store, { picks, selection, coverage, unreachable, noSpot, stationOffer });
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
