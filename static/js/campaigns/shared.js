// What the campaign's pages have in common.
import { pageData } from "../dom.js";

export const campaign = pageData("campaign");
export const byId = (id) => document.getElementById(id);

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function taskName(task) {
  return task.reference && task.reference !== task.title ? `${task.reference} ${task.title}` : task.title;
}

/** Shows `text` in the element, which is hidden when there is none. */
export function say(id, text) {
  Object.assign(byId(id), { textContent: text || "", hidden: !text });
}

export function describeError(error) {
  return error.status ? error.message : "The server cannot be reached.";
}

/** Runs a call to the server, and shows its failure on the page. */
export async function attempt(action) {
  try {
    await action();
    say("problem", "");
  } catch (error) {
    say("problem", describeError(error));
  }
}
