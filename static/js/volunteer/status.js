// Where each photo stands, and the queue as a whole, in words.
import { link } from "./link.js";
import { hasBytes, isHeld, isUnsent, nextPart } from "./photos.js";
import { fill, gettext, megabytes, ngettext } from "./text.js";

/** `tone` is good, warn, bad or empty; `text` says what happened, or what to do about it. */
export function statusOf(photo) {
  const { entry, row, aside } = photo;
  if (aside) return { ...aside, badge: aside.tone ? gettext("Not sent") : gettext("Sent before") };
  if (entry?.refusal) return { tone: "bad", badge: gettext("Not sent"), text: entry.refusal };
  if (isHeld(photo)) return { tone: "bad", badge: gettext("Not sent"), text: row.verdict.message };
  const hasPicture = row?.has_preview || row?.has_original;
  if (hasPicture) return row.advice ?? { tone: "", badge: gettext("Sent"), text: row.verdict.message };
  if (!hasBytes(photo)) {
    const text = entry
      ? gettext("Choose this file again to send it")
      : gettext("Waiting on the device that it came from");
    return { tone: "warn", badge: gettext("Not sent"), text };
  }
  const badge = photo.isSending && !link.isDown ? gettext("Sending") : gettext("Waiting");
  const waiting = entry.isKept ? gettext("Saved on this device") : gettext("Keep this page open");
  return { tone: "", badge, text: row?.verdict.message ?? (link.isDown ? waiting : "") };
}

/** Said of a photo that has only its preview on the server. */
export function originalNote(photo) {
  const { row } = photo;
  if (!row?.has_preview || row.has_original) return "";
  if (!hasBytes(photo)) return gettext("The original has not arrived");
  return row.original_wanted
    ? gettext("Original still to send")
    : gettext("Original kept here, in case it is selected");
}

function isWaiting(photo) {
  return isUnsent(photo) && Boolean(nextPart(photo));
}

export function queueOf(all) {
  const unsent = all.filter(isWaiting);
  const unseen = unsent.filter((photo) => !photo.row?.has_preview);
  const onlyOriginals = !unseen.length;
  const waiting = onlyOriginals ? unsent : unseen;
  const bytes = waiting.reduce((sum, photo) => sum + photo.entry.size - (photo.sentBytes ?? 0), 0);
  const count = waiting.length;
  const isSafe = unsent.every((photo) => photo.entry.isKept);
  const left = onlyOriginals
    ? ngettext(
        "%(count)s original still to send (%(size)s)",
        "%(count)s originals still to send (%(size)s)",
        count,
      )
    : ngettext(
        "%(count)s photo still to send (%(size)s)",
        "%(count)s photos still to send (%(size)s)",
        count,
      );
  const sentences = [
    (count && link.problem) || (link.isDown && gettext("No signal")),
    count && fill(left, { count, size: megabytes(bytes) }),
  ];
  if (!isSafe) sentences.push(gettext("Keep this page open"));
  else if (count && link.isDown) sentences.push(gettext("Saved on this device"));
  return { count, bytes, isSafe, text: sentences.filter(Boolean).join(" · ") };
}
