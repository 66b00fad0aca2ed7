// How far the campaign's tasks have got, and each one's ring of sides.
import { api } from "../shared/api.js";
import { svg } from "../shared/dom.js";
import { drawRing } from "../shared/ring.js";
import { campaign } from "./campaign.js";

// By layout: "2x8" is two height bands of eight sectors. Tasks of one layout share their shapes.
const ringPoints = {};

export async function loadProgress() {
  const progress = await api(`${campaign.api}progress/`);
  Object.assign(ringPoints, progress.ring_points);
  return progress;
}

export function ringOf({ rings, sideless }) {
  const points = ringPoints[`${rings.length}x${rings[0].length}`];
  const sides = rings.flat().map((state, at) => ({ state, ring_points: points[at] }));
  return drawRing(svg("svg", { class: "ring", "aria-hidden": "true" }), sides, sideless);
}
