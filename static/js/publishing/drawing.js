// Dragging out a box on an SVG whose coordinates run from 0 to 1.
import { svg } from "../shared/dom.js";

const LEAST_DRAG_PX = 6;
const within = (value) => Math.min(1, Math.max(0, value));

/** `onBox` gets `[left, top, right, bottom]`. A press that hardly moves gives its element to `onTap`. */
export function onBoxDrawn(surface, onBox, onTap) {
  const draft = svg("rect");
  let press;

  function boxTo(event) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    const xs = [press, event].map(({ clientX }) => within((clientX - left) / width));
    const ys = [press, event].map(({ clientY }) => within((clientY - top) / height));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    press = event;
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [x, y, right, bottom] = boxTo(event);
    for (const [name, value] of Object.entries({ x, y, width: right - x, height: bottom - y })) draft.setAttribute(name, value);
    surface.append(draft);
  });
  surface.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const moves = [event.clientX - press.clientX, event.clientY - press.clientY].map(Math.abs);
    if (Math.min(...moves) >= LEAST_DRAG_PX) onBox(boxTo(event));
    else if (Math.max(...moves) < LEAST_DRAG_PX) onTap(press.target);
  });
  surface.addEventListener("lostpointercapture", () => {
    press = null;
    draft.remove();
  });
}
