// One short message at a time, over the page or the camera.
import { el } from "./dom.js";

const SHOWN_MS = 7000;
let timer;

export function toast({ tone, text }) {
  const places = document.querySelectorAll(".toast");
  for (const place of places) place.replaceChildren(el("p", { class: `notice ${tone}` }, text));
  clearTimeout(timer);
  timer = setTimeout(() => places.forEach((place) => place.replaceChildren()), SHOWN_MS);
}
