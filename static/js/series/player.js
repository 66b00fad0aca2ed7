// Plays one side of a series, with a slider through its dates.
import { periodName } from "../results/words.js";
import { api } from "../shared/api.js";
import { el, menuOptions, setText } from "../shared/dom.js";
import { downloadButton } from "./downloads.js";
import { layer, loaded, stage } from "./stage.js";

const LAYERS_KEPT = 12;
const LOADED_AHEAD = 3;

/** A whole player for a public page. False, with nothing drawn, if no side has two frames. */
export async function mountPlayer(parent, { api: base, pictures }) {
  const series = await api(`${base}series/`);
  const views = series.views.filter((view) => view.frames.length > 1);
  if (!views.length) return false;
  const [holder, status] = [el("div"), el("p", { class: "small muted", role: "status" })];
  const sides = el("select", { "aria-label": "Side", hidden: views.length < 2 }, menuOptions(views.map((view) => [view.side, view.name])));
  const show = () => holder.replaceChildren(player(views[sides.selectedIndex], { pictures, period: series.period }).element);
  sides.addEventListener("change", show);
  show();
  const video = downloadButton("Download the video", () => `${base}series/video.mp4?side=${sides.value}`, status);
  parent.replaceChildren(el("div", { class: "stack tight" }, holder, el("div", { class: "row series-extras" }, sides, video, status)));
  return true;
}

/** It opens on the photo `startAt`, or else on the latest. Taken off the page, it stops. */
export function player(view, { pictures, period, startAt }) {
  const { frames } = view;
  const layers = new Map();
  const screen = stage(view.shape);
  const toggle = el("button", { class: "primary player-toggle", type: "button" }, "Play");
  const slider = el("input", { type: "range", min: 0, max: frames.length - 1, "aria-label": "Date" });
  const [date, credit] = [el("strong", { class: "player-date" }), el("span", { class: "small muted" })];
  const nameOf = (at) => periodName(frames[at].photo.period, period);
  let playing = null;

  function layerAt(at) {
    const { photo, homography } = frames[at];
    const found = layers.get(at) ?? layer(`${pictures}${photo.id}/large/`, homography, nameOf(at));
    layers.delete(at);
    layers.set(at, found);
    if (layers.size > LAYERS_KEPT) layers.delete(layers.keys().next().value);
    return found;
  }

  /** The old frame stays until the new one is whole, so nothing flickers. */
  async function show(at) {
    slider.value = at;
    slider.ariaValueText = nameOf(at);
    const next = layerAt(at);
    const isLoaded = await loaded(next).then(() => true, () => false);
    if (!isLoaded) layers.delete(at);
    if (slider.valueAsNumber !== at) return;
    screen.replaceChildren(isLoaded ? next : el("p", { class: "stage-note" }, "This picture could not be loaded."));
    const { photo } = frames[at];
    setText(date, nameOf(at));
    setText(credit, [photo.credit, photo.licence].filter(Boolean).join(" · "));
  }

  async function play() {
    const run = (playing = {});
    setText(toggle, "Pause");
    const first = (slider.valueAsNumber + 1) % frames.length;
    for (let at = first; at < frames.length && playing === run && screen.isConnected; at++) {
      for (let ahead = at + 1; ahead <= Math.min(at + LOADED_AHEAD, frames.length - 1); ahead++) layerAt(ahead);
      await show(at);
      await new Promise((resolve) => setTimeout(resolve, 1000 / view.frames_per_second));
    }
    if (playing === run) pause();
  }

  function pause() {
    playing = null;
    setText(toggle, "Play");
  }

  toggle.addEventListener("click", () => (playing ? pause() : play()));
  for (const touch of ["pointerdown", "focus", "input"]) slider.addEventListener(touch, pause);
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  toggle.disabled = slider.disabled = frames.length < 2;
  const start = frames.findIndex(({ photo }) => photo.id === startAt);
  show(start < 0 ? frames.length - 1 : start);
  const controls = el("div", { class: "player-controls" }, toggle, slider, el("p", { class: "player-caption" }, date, credit));
  return { element: el("div", { class: "player" }, screen, controls), current: () => frames[slider.valueAsNumber].photo };
}
