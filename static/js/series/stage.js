// Pictures laid into a frame by their homographies. They are the reader's own pictures, so
// whoever may see only blurred ones sees only blurred frames.
import { el } from "../shared/dom.js";

export const UNMOVED = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** A box whose width is `shape` times its height. */
export function stage(shape, ...layers) {
  const box = el("div", { class: "stage" }, layers);
  box.style.setProperty("--shape", shape);
  return box;
}

/** `homography` leads from fractions of the picture to fractions of the stage. */
export function layer(url, homography, alt) {
  const picture = el("img", { class: "layer-picture", src: url, alt, draggable: "false" });
  const element = el("div", { class: "layer" }, el("img", { class: "layer-backdrop", src: url, alt: "" }), picture);
  new ResizeObserver(() => place(picture, homography, element)).observe(element);
  return element;
}

/** Rejects if the layer's picture cannot be had. */
export const loaded = (element) => element.querySelector(".layer-picture").decode();

/** The picture first takes about its final size, since a browser scales a transformed one roughly. */
function place(picture, [[a, b, c], [d, e, f], [g, h, i]], { clientWidth: across, clientHeight: down }) {
  const width = Math.hypot(a * across, d * down);
  const height = Math.hypot(b * across, e * down);
  const columns = [
    [(a * across) / width, (d * down) / width, 0, g / width],
    [(b * across) / height, (e * down) / height, 0, h / height],
    [0, 0, 1, 0],
    [c * across, f * down, 0, i],
  ];
  Object.assign(picture.style, { width: `${width}px`, height: `${height}px`, transform: `matrix3d(${columns.flat()})` });
}

export const tag = (text) => el("span", { class: "layer-tag" }, text);

/** Two layers on one stage, parted by a line that is dragged or moved with the arrow keys. */
export function wipe(shape, before, after, ...overlays) {
  const slider = el("input", { class: "wipe-slider", type: "range", value: 50, "aria-label": "Wipe between before and after" });
  after.classList.add("wiped");
  const box = stage(shape, before, after, ...overlays, el("div", { class: "wipe-line" }), slider);
  const show = () => box.style.setProperty("--wipe", `${slider.value}%`);
  // A phone moves a slider only by its thumb, and the whole picture should take the drag.
  const follow = (event) => {
    if (!event.buttons) return;
    const { left, width } = box.getBoundingClientRect();
    slider.value = (100 * (event.clientX - left)) / width;
    show();
  };
  slider.addEventListener("input", show);
  box.addEventListener("pointerdown", follow);
  box.addEventListener("pointermove", follow);
  box.classList.add("wipe");
  return box;
}
