// How far the campaign's tasks have got, with each one's shape, attributes and drawing of sides.
import { api } from "../shared/api.js";
import { svg } from "../shared/dom.js";
import { drawRing } from "../shared/ring.js";
import { campaign } from "./campaign.js";

const DRAWINGS_AT_ONCE = 100;
// By layout: "2x8" is two height bands of eight sectors. Points of one layout share their shapes.
const ringPoints = {};
const drawings = new Map(); // By task. One stays on show until a newer one has come.
let places = { version: null, byTask: {}, drawn: new Set() };

/** `by` names the answers and attributes to group the tasks by. Without it, the server chooses. */
export async function loadProgress(by = []) {
  const loadPlaces = () => api(`${campaign.api}places/`);
  const query = new URLSearchParams(by.map((name) => ["by", name]));
  const [progress, first] = await Promise.all([api(`${campaign.api}progress/${by.length ? `?${query}` : ""}`), !places.version && loadPlaces()]);
  if (progress.places_version !== places.version) {
    // The first copy came side by side, and may be a little older. So it is fetched again next time.
    places = { version: first ? "first" : progress.places_version, byTask: first || (await loadPlaces()), drawn: new Set() };
  }
  Object.assign(ringPoints, progress.ring_points);
  for (const task of progress.tasks) Object.assign(task, places.byTask[task.id]);
  return progress;
}

/** Fetches the sides of those of `tasks` that are no points. Resolves to true if any were new. */
export async function loadDrawings(tasks) {
  const { drawn } = places;
  const wanted = tasks.filter((task) => task.shaped && !drawn.has(task.id)).map((task) => task.id);
  for (const id of wanted) drawn.add(id);
  for (let start = 0; start < wanted.length; start += DRAWINGS_AT_ONCE) {
    const ids = wanted.slice(start, start + DRAWINGS_AT_ONCE);
    const query = new URLSearchParams(ids.map((id) => ["task", id]));
    const found = await api(`${campaign.api}sides/?${query}`).catch(() => ({})); // The next poll asks again.
    for (const id of ids) {
      if (found[id]) drawings.set(id, found[id]);
      else drawn.delete(id);
    }
  }
  return wanted.some((id) => drawn.has(id));
}

/** Each side's `state` with its drawing, or none while that is on its way. */
export function sidesOf({ id, rings, shaped }) {
  const states = rings.flat();
  const drawn = shaped ? drawings.get(id) : ringPoints[`${rings.length}x${rings[0].length}`].map((points) => ({ ring_points: points }));
  return drawn?.length === states.length ? states.map((state, at) => ({ state, ...drawn[at] })) : [];
}

export function ringOf(task) {
  return drawRing(svg("svg", { class: "ring", "aria-hidden": "true" }), sidesOf(task), task.sideless);
}
