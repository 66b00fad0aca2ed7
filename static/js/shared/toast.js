// One short message at a time. It goes in every `.toast`: a modal dialog covers the page's, so it has its own.
import { el } from "./dom.js";

const SHOWN_MS = 8000;
const places = () => document.querySelectorAll(".toast");
let timer;

export function clearToast() {
  for (const place of places()) place.replaceChildren();
}

/** `action` is a button's `{ label, run }`. A message with one has no time limit. */
export function toast({ text, tone = "", action }) {
  for (const place of places()) {
    place.replaceChildren(el("p", { class: `notice ${tone}` }, text));
    if (action) place.append(el("button", { class: "compact", onclick: action.run }, action.label));
  }
  clearTimeout(timer);
  if (!action) timer = setTimeout(clearToast, SHOWN_MS);
}
