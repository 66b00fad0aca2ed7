// Keeps the photos' rows in step with the server.
import { api } from "../shared/api.js";
import { pause } from "./clock.js";
import { allPhotos, changed, onChange, photos, remove, takeRow, update } from "./photos.js";
import { answeredIn, deadline, isRefusal, isSlow, link, noteFailure } from "./sending/link.js";
import { join, page } from "./session.js";
import { gettext } from "./text.js";
import { isWithdrawn, settleWithdrawals, withdrawalsToSend } from "./withdrawals.js";

const SOON_MS = 1000;
const IDLE_MS = 15_000;
const TICK_MS = 200;
const LIST_BYTES = 100_000;

/** `state` is "loading", "failed" or "ready". */
export const rows = { state: "loading" };
let listedUpTo = null; // The server's time. With null, the whole list is asked for.
let dueAt = 0;
let gapMs = SOON_MS;

/** The queue sends for every task, but the page shows only the photos of its own. */
export function photosHere() {
  return allPhotos().filter((photo) => photo.isListed || photo.entry?.apiUrl === page.apiUrl);
}

/** The row with its times by the place's clock, which is also how a typed time is read. */
export const atThePlace = (row) => ({
  ...row,
  taken_at: row.local_taken_at ?? row.taken_at,
  other_taken_at: row.local_other_taken_at,
});

/** For a photo that was deleted elsewhere. If this device still has its bytes, they stay for the volunteer to decide on. */
export function lose(photo) {
  if (!photo.hasBytes) return remove(photo);
  photo.row = null;
  return update(photo, { isLost: true, refusal: gettext("The server no longer has this photo") });
}

/** The time to list changes from. It goes back to cover rows known only from an upload's receipt, which has no advice. */
function changedAfter() {
  const receipts = photosHere().filter(({ row }) => row && !row.advice);
  const moments = receipts.map(({ row }) => Date.parse(row.changed_at) - 1);
  return new Date(Math.min(Date.parse(listedUpTo), ...moments)).toISOString();
}

async function fetchRows(query) {
  const found = [];
  let first = null;
  for (let url = `${page.apiUrl}my-photos/?${new URLSearchParams(query)}`; url; ) {
    const started = performance.now();
    const answer = await api(url, { signal: deadline(LIST_BYTES) });
    answeredIn(performance.now() - started);
    first ??= answer;
    found.push(...answer.results);
    url = answer.next;
  }
  return { found, total: first.total, asOf: first.as_of };
}

async function refresh() {
  await join();
  await settleWithdrawals();
  const askedAt = Date.now();
  const isWholeList = !listedUpTo;
  const { found, total, asOf } = await fetchRows(isWholeList ? {} : { changed_after: changedAfter() });
  const hasNewerWord = (photo) => photo && (photo.aside || photo.heardAt >= askedAt);
  if (isWholeList) {
    const listed = new Set(found.map((row) => row.id));
    photosHere().filter((photo) => photo.row && !listed.has(photo.id) && !hasNewerWord(photo)).forEach(lose);
  }
  for (const row of found) {
    if (!isWithdrawn(row.id) && !hasNewerWord(photos.get(row.id))) takeRow(row).isListed = true;
  }
  // Another total means that one was deleted elsewhere, or its withdrawal refused; the whole list shows which.
  const isSettled = !isWholeList && !isBusy() && !withdrawalsToSend();
  listedUpTo = isSettled && total !== photosHere().filter((photo) => photo.row).length ? null : asOf;
}

function isBusy() {
  const awaitsOutcome = (photo) => photo.hasPictureOnServer && photo.row.outcome === "pending" && photo.row.task;
  return photosHere().some((photo) => photo.isSending || awaitsOutcome(photo));
}

export function refreshSoon() {
  dueAt = Math.min(dueAt, Date.now() + gapMs);
}

async function refreshAndPlanTheNext() {
  const started = Date.now();
  dueAt = Infinity;
  try {
    await refresh();
    rows.state = "ready";
    link.isDown &&= withdrawalsToSend() > 0;
  } catch (error) {
    if (rows.state === "loading") rows.state = "failed";
    if (isRefusal(error)) link.isDown = false;
    else noteFailure(error);
  }
  // A long list, a busy server or a weak link is asked less often.
  const leastGapMs = isSlow() || link.isDown ? 3 * SOON_MS : SOON_MS;
  gapMs = Math.min(Math.max(5 * (Date.now() - started), leastGapMs), IDLE_MS / 2);
  dueAt = Math.min(dueAt, Date.now() + (isBusy() || link.isDown ? gapMs : IDLE_MS));
  changed();
}

export async function followRows() {
  onChange((photo) => {
    if (photo?.isSending) refreshSoon();
  });
  addEventListener("online", refreshSoon);
  for (;;) {
    if (Date.now() >= dueAt && (!document.hidden || isBusy())) await refreshAndPlanTheNext();
    await pause(TICK_MS);
  }
}
