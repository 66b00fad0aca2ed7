// Where each photo stands, and the queue as a whole, in words.
import { hasUnsentSidecars } from "../adding/sidecars.js";
import { allPhotos } from "../photos.js";
import { waitingReports } from "../reports/outbox.js";
import { isKeptAwake } from "../sending/awake.js";
import { IS_DESK, link } from "../sending/link.js";
import { fill, gettext, megabytes, ngettext } from "../text.js";
import { withdrawalsToSend } from "../withdrawals.js";

const savedText = (isAtRisk) =>
  isAtRisk ? gettext("Saved on this device for now. Send within a week") : gettext("Saved on this device");

/** `tone` is good, warn, bad or empty; `text` says what happened, or what to do about it. */
export function statusOf(photo) {
  const { entry, row, aside } = photo;
  if (aside) return { ...aside, badge: aside.tone ? gettext("Not sent") : gettext("Sent before") };
  if (entry?.refusal) return { tone: "bad", badge: gettext("Not sent"), text: entry.refusal };
  if (photo.isHeld) return { tone: "bad", badge: gettext("Not sent"), text: row?.verdict.message ?? entry.farAway };
  if (photo.hasPictureOnServer) return row.advice ?? { tone: "", badge: gettext("Sent"), text: row.verdict.message };
  if (!photo.hasBytes) return { tone: "warn", badge: gettext("Not sent"), text: whereTheBytesAre(entry) };
  const badge = photo.isSending && !link.isDown ? gettext("Sending") : gettext("Waiting");
  const waiting = photo.isKept ? savedText(photo.isAtRisk) : gettext("Keep this page open");
  return { tone: "", badge, text: row?.verdict.message ?? (link.isDown ? waiting : "") };
}

function whereTheBytesAre(entry) {
  if (!entry) return gettext("Waiting on the device that it came from");
  if (entry.isShot) return gettext("This device could not keep the photo. Please retake");
  return gettext("Choose this file again to send it");
}

/** What the server has of a photo that is not all there. */
export function partsNote({ row, hasBytes, isHeld, isAtRisk, nextPart }) {
  if (isHeld && !row) return gettext("The requester sees nothing of it, not even its position");
  if (isHeld) return gettext("The requester sees its name, place and time, but no picture");
  if (!row?.has_preview || row.has_original) return "";
  if (!hasBytes) return gettext("The original has not arrived");
  if (nextPart) return gettext("Original still to send");
  if (isAtRisk) return gettext("The original is only in this browser, which may clear it. Save a copy");
  return gettext("Original kept here, in case it is selected");
}

export function lacksPosition({ row, entry, aside }) {
  if (aside || row?.advice?.is_about_picture || entry?.correction?.lat != null) return false;
  return row ? row.lat === null : Boolean(entry.isShot) && entry.browser.lat == null;
}

const isWaiting = (photo) => photo.hasBytes && photo.nextPart !== null;

/** A shot that is only in memory would be lost even if it is not waiting to be sent. */
export function isSafeToLeave() {
  if (hasUnsentSidecars() || waitingReports().some((report) => !report.isKept)) return false;
  return !allPhotos().some((photo) => photo.file && (photo.entry.isShot || isWaiting(photo)));
}

/** Counts the photos of which no picture has arrived or, when there are none, the originals. */
export function queueStatus() {
  const waiting = allPhotos().filter(isWaiting);
  const unseen = waiting.filter((photo) => !photo.hasPictureOnServer);
  const counted = unseen.length ? unseen : waiting;
  const count = counted.length;
  const bytes = counted.reduce((sum, photo) => sum + photo.entry.size - photo.sentBytes, 0);
  const left = unseen.length
    ? ngettext("%(count)s photo still to send (%(size)s)", "%(count)s photos still to send (%(size)s)", count)
    : ngettext("%(count)s original still to send (%(size)s)", "%(count)s originals still to send (%(size)s)", count);
  const withdrawals = withdrawalsToSend();
  const owed = ngettext("%(count)s withdrawal still to send", "%(count)s withdrawals still to send", withdrawals);
  const reports = waitingReports().length;
  const unsent = ngettext("%(count)s report still to send", "%(count)s reports still to send", reports);
  const sentences = [];
  if (link.problem && (count || link.isDown)) sentences.push(link.problem);
  else if (link.isDown) sentences.push(gettext("No signal"));
  if (reports) sentences.push(fill(unsent, { count: reports }));
  if (count) sentences.push(fill(left, { count, size: megabytes(bytes) }));
  if (withdrawals) sentences.push(fill(owed, { count: withdrawals }));
  if (!isSafeToLeave()) sentences.push(gettext("Keep this page open"));
  else if (count && link.isDown) sentences.push(savedText(waiting.some((photo) => photo.isAtRisk)));
  else if (count && !IS_DESK && !isKeptAwake()) sentences.push(gettext("Keep the screen on"));
  return { count, bytes, reports, text: sentences.join(" · ") };
}
