// Where each photo stands, and the queue as a whole, in words.
import { allPhotos } from "../photos.js";
import { isRefusal, link } from "../sending/link.js";
import { fill, gettext, megabytes, ngettext } from "../text.js";

export function problemText(error) {
  return isRefusal(error) ? error.message : gettext("No signal. Try again when it is back.");
}

/** `tone` is good, warn, bad or empty; `text` says what happened, or what to do about it. */
export function statusOf(photo) {
  const { entry, row, aside } = photo;
  if (aside) return { ...aside, badge: aside.tone ? gettext("Not sent") : gettext("Sent before") };
  if (entry?.refusal) return { tone: "bad", badge: gettext("Not sent"), text: entry.refusal };
  if (photo.isHeld) return { tone: "bad", badge: gettext("Not sent"), text: row.verdict.message };
  if (photo.hasPictureOnServer) return row.advice ?? { tone: "", badge: gettext("Sent"), text: row.verdict.message };
  if (!photo.hasBytes) return { tone: "warn", badge: gettext("Not sent"), text: whereTheBytesAre(entry) };
  const badge = photo.isSending && !link.isDown ? gettext("Sending") : gettext("Waiting");
  const waiting = photo.isKept ? gettext("Saved on this device") : gettext("Keep this page open");
  return { tone: "", badge, text: row?.verdict.message ?? (link.isDown ? waiting : "") };
}

function whereTheBytesAre(entry) {
  if (!entry) return gettext("Waiting on the device that it came from");
  if (entry.isShot) return gettext("This device could not keep the photo. Please retake");
  return gettext("Choose this file again to send it");
}

/** Said of a photo that has only its preview on the server. */
export function originalNote({ row, hasBytes }) {
  if (!row?.has_preview || row.has_original) return "";
  if (!hasBytes) return gettext("The original has not arrived");
  return row.original_wanted
    ? gettext("Original still to send")
    : gettext("Original kept here, in case it is selected");
}

export function lacksPosition({ row, entry, aside }) {
  if (aside || entry?.correction?.lat != null) return false;
  return row ? row.lat === null : Boolean(entry.isShot) && entry.browser.lat == null;
}

const isWaiting = (photo) => photo.hasBytes && photo.nextPart !== null;

/** A shot that is only in memory would be lost even if it is not waiting to be sent. */
export function isSafeToLeave() {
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
  const sentences = [];
  if (count && link.problem) sentences.push(link.problem);
  else if (link.isDown) sentences.push(gettext("No signal"));
  if (count) sentences.push(fill(left, { count, size: megabytes(bytes) }));
  if (!isSafeToLeave()) sentences.push(gettext("Keep this page open"));
  else if (count && link.isDown) sentences.push(gettext("Saved on this device"));
  return { count, bytes, text: sentences.join(" · ") };
}
