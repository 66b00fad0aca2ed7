// One short message at a time, over whatever is open.
import { el } from "../dom.js";

const SHOWN_MS = 8000;
const element = document.getElementById("toast");
let timer;

export function toast(text, action) {
  // Behind a modal dialog its button could not be pressed.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  const button = action ? [el("button", { class: "compact", onclick: action.run }, action.label)] : [];
  element.replaceChildren(el("span", {}, text), ...button);
  clearTimeout(timer);
  timer = setTimeout(() => element.replaceChildren(), SHOWN_MS);
}

/** Runs a change and, if it fails, says why. */
export async function attempt(change) {
  try {
    return await change();
  } catch (error) {
    toast(error.status ? error.message : "There is no connection, so nothing was changed.");
  }
}

document.addEventListener("close", () => document.body.append(element), true);
