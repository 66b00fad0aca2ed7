// What the campaign's pages have in common.
import { el, pageData } from "../shared/dom.js";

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
  const element = byId(id);
  element.hidden = !text;
  // Written again, the same words would be announced again.
  if (element.textContent !== (text || "")) element.textContent = text || "";
}

export function describeError(error) {
  return error.status ? error.message : "The server cannot be reached.";
}

/** An outsider is only ever told "Not found", so the campaign's own page must say who is one. */
async function explain(error) {
  if (![401, 403, 404].includes(error.status)) return [describeError(error)];
  const page = await fetch(campaign.page, { method: "HEAD", redirect: "manual" }).catch(() => null);
  // In another tab, so that what was typed or ticked here is kept.
  const signIn = el("a", { href: campaign.page, target: "_blank" }, "Sign in");
  if (page?.type === "opaqueredirect") return ["Your sign-in has ended. ", signIn, ", then try again."];
  if (page?.status === 404) return ["This campaign has been deleted, or you are no longer in its team."];
  return [error.status === 404 ? "That has been removed since this page was loaded." : error.message];
}

/** Runs a call to the server, and shows its failure until the next one. Resolves to true on success. */
export async function attempt(action, what = "") {
  const problem = byId("problem");
  say("problem", "");
  try {
    await action();
    return true;
  } catch (error) {
    problem.replaceChildren(what && `${what} `, ...(await explain(error)));
    problem.hidden = false;
    problem.scrollIntoView({ block: "nearest" });
    return false;
  }
}
