// Keeps the uploaded map of the task's or campaign's area on the device. The worker answers from it.
import { api } from "../shared/api.js";
import { byId, say } from "../shared/dom.js";
import { pause } from "./clock.js";
import { queueStatus } from "./my-photos/status.js";
import { cacheOf } from "./offline.js";
import { deadline, isRefusal } from "./sending/link.js";
import { join, page } from "./session.js";
import { fill, gettext, megabytes } from "./text.js";

const KEPT = gettext("%(size)s of the map is kept on this device, for when there is no signal.");
const WAIT_MS = 1000;
const RETRY_MS = 10_000;

/** Not before the volunteer has agreed to take part, and never at the cost of a photo or a report. */
async function waitForQuiet() {
  const isBusy = ({ count, reports }) => count + reports > 0;
  while (!byId("app").dataset.agreed || isBusy(queueStatus())) await pause(WAIT_MS);
}

/** Returns the tile's bytes. It is kept only if there is room for them. */
async function keepTile(cache, url, roomBytes) {
  const kept = await cache.match(url, { ignoreVary: true });
  if (kept) return (await kept.blob()).size;
  await waitForQuiet();
  const response = await fetch(url, { signal: deadline() });
  if (response.status >= 500) throw new Error(`${url} did not load.`);
  if (!response.ok) return 0;
  const { size } = await response.clone().blob();
  if (size <= roomBytes) await cache.put(url, response);
  return size;
}

/** The tiles come coarsest first, so a map that is cut short is whole but less sharp. */
async function keepTiles() {
  await waitForQuiet();
  await join();
  const { tiles, max_bytes: mostBytes } = await api(`${page.apiUrl}basemap/`, { signal: deadline() });
  const cache = await cacheOf("map", tiles);
  let bytes = 0;
  for (const [at, url] of tiles.entries()) {
    const size = await keepTile(cache, url, mostBytes - bytes);
    if (bytes + size > mostBytes) {
      await cacheOf("map", tiles.slice(0, at)); // Later ones may be left from a visit when they fitted.
      break;
    }
    bytes += size;
    say("map-kept", bytes && fill(KEPT, { size: megabytes(bytes) }));
  }
  byId("app").dataset.mapKept = bytes;
}

export async function keepMap() {
  for (;;) {
    try {
      return await keepTiles();
    } catch (error) {
      if (isRefusal(error) || error.name === "QuotaExceededError") return;
      await pause(RETRY_MS);
    }
  }
}
