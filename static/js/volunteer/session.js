// Joins the task or campaign, and keeps the volunteer's rows in step with the server.
import { api } from "../api.js";
import { pageData } from "../dom.js";
import { answeredIn, deadline, isRefusal, isSlow, link } from "./link.js";
import { changed, hasBytes, onChange, photos, remove, takeRow, update } from "./photos.js";
import { gettext } from "./text.js";

export const page = pageData("volunteer-page");
const NOTES_KEY = `volunteer:${page.apiUrl}`;
const SOON_MS = 1000;
const IDLE_MS = 15_000;

/** What this device remembers of the task, so that the page opens with no signal. */
export function notes(values) {
  try {
    const known = { ...JSON.parse(localStorage.getItem(NOTES_KEY)), ...values };
    if (values) localStorage.setItem(NOTES_KEY, JSON.stringify(known));
    return known;
  } catch {
    return values ?? {};
  }
}

let joined;
let introduction = notes().introduction;

/** Resolves once the server knows the volunteer, and whatever they agreed to or typed. */
export function ensure() {
  const body = { ...page.join, ...introduction };
  joined ??= api("/api/v1/join/", { method: "POST", body, signal: deadline() }).then(
    (answer) => {
      if (body.nickname === introduction?.nickname) notes({ introduction: null });
      return answer;
    },
    (error) => {
      // Those who are in stay in when the link is replaced.
      if (error.status === 404 && page.join.token) page.join = page.rejoin;
      joined = null;
      throw isRefusal(error) && body.token ? new Error(error.message) : error;
    },
  );
  return joined;
}

export async function introduce(values) {
  introduction = { ...introduction, ...values };
  notes({ introduction });
  await joined?.catch(() => {}); // Two first requests at once would make two volunteers.
  joined = null;
  return ensure();
}

export function isHere(photo) {
  return !photo.entry || photo.entry.apiUrl === page.apiUrl || Boolean(photo.isListed);
}

export const rows = { state: "loading" };
let asOf;

async function refresh() {
  await ensure();
  await settleWithdrawals();
  const askedAt = Date.now();
  const listed = new Set();
  let url = `${page.apiUrl}my-photos/?${new URLSearchParams(asOf ? { changed_after: asOf } : {})}`;
  let first;
  while (url) {
    const started = performance.now();
    const answer = await api(url, { signal: deadline(100_000) });
    answeredIn(performance.now() - started);
    first ??= answer;
    for (const row of answer.results) {
      listed.add(row.id);
      const known = photos.get(row.id);
      if (!(known?.heardAt >= askedAt) && !known?.aside && !withdrawn.has(row.id)) takeRow(row);
      if (photos.has(row.id)) photos.get(row.id).isListed = true;
    }
    url = answer.next;
  }
  const settled = [...photos.values()].filter(
    (photo) => isHere(photo) && !photo.aside && !(photo.heardAt >= askedAt),
  );
  if (!asOf) settled.filter((photo) => photo.row && !listed.has(photo.id)).forEach(lose);
  const known = [...photos.values()].filter((photo) => isHere(photo) && photo.row).length;
  // Fewer on the server means that one was deleted elsewhere; a full list shows which.
  asOf = asOf && first.total < known && !isBusy() ? null : first.as_of;
}

/** It was deleted elsewhere. Bytes that the server never had stay, for the volunteer to decide on. */
export function lose(photo) {
  if (!hasBytes(photo)) return remove(photo);
  photo.row = null;
  return update(photo, { row: null, isLost: true, refusal: gettext("The server no longer has this photo") });
}

export const withdrawn = new Set();
const owedWithdrawals = () => notes().withdrawals ?? [];

export function withdraw(id) {
  return api(`/api/v1/photos/${id}/`, { method: "DELETE", signal: deadline() }).catch((error) => {
    if (error.status !== 404) throw error;
  });
}

/** Noted on the device, so that it outlives a lost signal and a closed page. */
export function withdrawWhenPossible(id) {
  notes({ withdrawals: [...owedWithdrawals(), id] });
  withdraw(id).catch(() => {});
}

async function settleWithdrawals() {
  for (const id of owedWithdrawals()) {
    await withdraw(id);
    notes({ withdrawals: owedWithdrawals().filter((each) => each !== id) });
  }
}

function isBusy() {
  const isAwaited = ({ row }) =>
    row?.outcome === "pending" && row.task && (row.has_preview || row.has_original);
  return [...photos.values()].some((photo) => isHere(photo) && (photo.isSending || isAwaited(photo)));
}

let dueAt = 0;
let gapMs = SOON_MS;

export function refreshSoon() {
  dueAt = Math.min(dueAt, Date.now() + gapMs);
}

export async function followRows() {
  onChange((photo) => photo?.isSending && refreshSoon());
  addEventListener("online", refreshSoon);
  for (;;) {
    if (Date.now() >= dueAt && (!document.hidden || isBusy())) {
      const started = Date.now();
      dueAt = Infinity;
      try {
        await refresh();
        [rows.state, link.isDown] = ["ready", false];
      } catch (error) {
        if (rows.state === "loading") rows.state = "failed";
        link.isDown = !isRefusal(error);
      }
      const isSoon = isBusy() || link.isDown;
      // A long list or a busy server is asked less often.
      gapMs = Math.min(
        Math.max(5 * (Date.now() - started), SOON_MS * (isSlow() || link.isDown ? 3 : 1)),
        IDLE_MS / 2,
      );
      dueAt = Math.min(dueAt, Date.now() + (isSoon ? gapMs : IDLE_MS));
      changed();
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}
