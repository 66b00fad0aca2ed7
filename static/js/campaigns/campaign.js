// What the campaign's pages have in common.
import { isShutOut } from "../shared/api.js";
import { byId, el, pageData, say } from "../shared/dom.js";

export const campaign = pageData("campaign");

export function taskName(task) {
  return task.reference && task.reference !== task.title ? `${task.reference} ${task.title}` : task.title;
}

export function describeError(error) {
  return error.status ? error.message : "The server cannot be reached.";
}

/** The API tells an outsider only "Not found". The campaign's page shows whether the reader has become one. */
async function explain(error) {
  if (!isShutOut(error)) return [describeError(error)];
  const page = await fetch(campaign.page, { method: "HEAD", redirect: "manual" }).catch(() => null);
  // In another tab, so that what was typed or ticked here is kept.
  const signIn = el("a", { href: campaign.page, target: "_blank" }, "Sign in");
  if (page?.type === "opaqueredirect") return ["Your sign-in has ended. ", signIn, ", then try again."];
  if (page?.status === 404) return [`This ${campaign.task ? "task" : "campaign"} has been deleted, or you are no longer in its team.`];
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
