// The task or campaign that this page is for: what the device remembers of it, and joining it.
import { api } from "../shared/api.js";
import { pageData } from "../shared/dom.js";
import { deadline, isRefusal } from "./sending/link.js";

export const page = pageData("volunteer-page");
const NOTES_KEY = `volunteer:${page.apiUrl}`;
let notes = {};
let hasJoined = false;
let joining = null;

/** The notes that let the page open with no signal. Another tab may have changed them. */
export function recall() {
  try {
    notes = JSON.parse(localStorage.getItem(NOTES_KEY)) ?? {};
  } catch {
    // With storage denied, they last as long as the page.
  }
  return notes;
}

export function remember(values) {
  notes = { ...recall(), ...values };
  try {
    localStorage.setItem(NOTES_KEY, JSON.stringify(notes));
  } catch {
    // As above.
  }
}

let untold = recall().untold;

/** Resolves once the server knows the volunteer, and whatever they agreed to or typed. */
export function join() {
  // One request at a time: two first ones at once would make two volunteers.
  joining ??= tellServer().finally(() => (joining = null));
  return joining;
}

/** Passes on `agrees` or `nickname`, now or when there is signal. */
export function introduce(values) {
  untold = { ...untold, ...values };
  remember({ untold });
  join().catch(() => {});
}

async function tellServer() {
  while (!hasJoined || untold) {
    const telling = untold;
    await sendJoin(telling);
    hasJoined = true;
    if (untold === telling) {
      untold = null;
      remember({ untold });
    }
  }
}

async function sendJoin(values) {
  const post = (way) => api("/api/v1/join/", { method: "POST", body: { ...way, ...values }, signal: deadline() });
  try {
    await post(page.join);
  } catch (error) {
    if (error.status !== 404) throw error;
    // The link has been replaced. Someone who has already joined stays in; anyone else gets the first error.
    await post(page.rejoin).catch((again) => Promise.reject(isRefusal(again) ? error : again));
  }
}
