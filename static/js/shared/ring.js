// A task's sides as a small ring with north up. The server works out the shapes.
import { svg } from "./dom.js";

/** Fills the `<svg>` with a polygon for each side's `{ state, ring_points }`, and returns it. */
export function drawRing(ring, sides, isSideless) {
  ring.setAttribute("viewBox", "-50 -50 100 100");
  ring.classList.toggle("sideless", isSideless);
  ring.replaceChildren(...sides.map((side) => svg("polygon", { class: side.state, points: side.ring_points })));
  return ring;
}
