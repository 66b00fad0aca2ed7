// One short message at a time, over whatever is open.
import { el } from "../shared/dom.js";

const SHOWN_MS = 8000;
const element = document.getElementById("toast");
const clear = () => element.replaceChildren();
let timer;

/** One with an action stays until the next click elsewhere, so there is no hurry to undo. */
export function toast(text, action) {
  // Behind a modal dialog its button could not be pressed.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  const button = action ? [el("button", { class: "compact", onclick: action.run }, action.label)] : [];
  element.replaceChildren(el("span", {}, text), ...button);
  clearTimeout(timer);
  if (!action) timer = setTimeout(clear, SHOWN_MS);
}

/** With no answer, the request may still have got through. */
export const failureOf = (error) => (error.status ? error.message : "There is no connection, so this may not have been saved.");

/** Runs a change and, if it fails, says why. */
export async function attempt(change) {
  try {
    return await change();
  } catch (error) {
    toast(failureOf(error));
  }
}

document.addEventListener("pointerdown", ({ target }) => element.contains(target) || clear());
document.addEventListener("close", () => document.body.append(element), true);
