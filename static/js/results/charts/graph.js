// The match graph as a wheel: photos in order of their side, with a chord for each match.
import { el } from "../../shared/dom.js";
import { circle, freshContext, palette } from "../../shared/paint.js";
import { tint } from "../words.js";

const SIZE = 380;
const RADIUS = 166;
const MOST_NUMBERED = 40;

export function graphDrawing(edges, label) {
  const canvas = el("canvas", { class: "wheel", role: "img", "aria-label": label });
  const [context, colour] = [freshContext(canvas, SIZE, SIZE), palette()];
  const last = (value) => value ?? Number.MAX_SAFE_INTEGER;
  const photos = [...new Set(edges.flatMap(({ a, b }) => [a, b]))];
  photos.sort((a, b) => last(a.sector) - last(b.sector) || last(a.cluster) - last(b.cluster));
  const angles = new Map(photos.map((photo, index) => [photo, (2 * Math.PI * index) / photos.length]));
  const at = (photo, radius = RADIUS) => [radius * Math.sin(angles.get(photo)), -radius * Math.cos(angles.get(photo))];
  const faintness = Math.min(1, Math.max(0.25, 400 / edges.length));

  context.translate(SIZE / 2, SIZE / 2);
  for (const { a, b, same_view: sameView } of edges) {
    const [from, to] = [at(a), at(b)];
    context.globalAlpha = (sameView ? 0.7 : 0.25) * faintness;
    context.strokeStyle = colour(sameView ? tint(a.cluster) : "muted");
    context.beginPath();
    context.moveTo(...from);
    context.quadraticCurveTo((from[0] + to[0]) / 4, (from[1] + to[1]) / 4, ...to);
    context.stroke();
  }
  Object.assign(context, { globalAlpha: 1, font: "650 11px Inter, system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const photo of photos) {
    context.fillStyle = colour(tint(photo.cluster));
    circle(context, ...at(photo), photo.rank ? 6 : 3);
    context.fill();
    context.fillStyle = colour("ink");
    if (photo.rank && photo.rank <= MOST_NUMBERED) context.fillText(photo.rank, ...at(photo, RADIUS + 15));
  }
  return canvas;
}
