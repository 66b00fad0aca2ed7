// A task's sides as a small ring with north up: solid when covered, an outline when missing.
import { svg } from "./dom.js";

const OUTER = 44;
const WIDTH = 26;
const drawn = new Map();

/** `rings` holds, for each height band, the state of each sector. */
export function ring({ rings, sideless }) {
  const key = String(rings.map((states) => states.join(" ")));
  if (!drawn.has(key)) drawn.set(key, draw(rings));
  const copy = drawn.get(key).cloneNode(true);
  copy.classList.toggle("sideless", sideless);
  return copy;
}

function draw(rings) {
  const drawing = svg("svg", { class: "ring", viewBox: "-50 -50 100 100", "aria-hidden": "true" });
  const step = WIDTH / rings.length;
  rings.forEach((states, band) => {
    const inner = OUTER - WIDTH + band * step;
    const half = (Math.PI / states.length) * 0.86;
    states.forEach((state, sector) => {
      const middle = (2 * Math.PI * sector) / states.length;
      drawing.append(svg("path", { class: state, d: slice(middle - half, middle + half, inner, inner + step - 2) }));
    });
  });
  return drawing;
}

function slice(start, end, inner, outer) {
  const at = (angle, radius) => `${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`;
  const wide = Number(end - start > Math.PI);
  const out = `M${at(start, outer)}A${outer} ${outer} 0 ${wide} 1 ${at(end, outer)}`;
  return `${out}L${at(end, inner)}A${inner} ${inner} 0 ${wide} 0 ${at(start, inner)}Z`;
}
