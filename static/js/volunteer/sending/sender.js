// Decides what is sent next: every record, then every preview, then originals, selected first.
import { allPhotos, changed, onChange, photos, renew, setAside, update } from "../photos.js";
import { lose } from "../rows.js";
import { join, page } from "../session.js";
import { gettext } from "../text.js";
import { deleteOnServer, deleteWhenPossible, isWithdrawn } from "../withdrawals.js";
import { isRefusal, link, secondsFor, wasCut } from "./link.js";
import { sendCorrection, sendOriginal, sendPicture, sendRecord } from "./parts.js";

const SENDERS = { record: sendRecord, correction: sendCorrection, picture: sendPicture, original: sendOriginal };
const BAD_FILE = ["unreadable", "too_large"];
const FILE_GONE = ["NotFoundError", "NotReadableError"];
const SELECTION_WAIT_MS = 20_000; // Originals wait this long to hear which are selected.
const LONGEST_REST_MS = 20_000;
const FAST_BYTES_PER_SECOND = 2e6; // From here on, two photos go side by side.

const underWay = new Map(); // Photo to part.
const bell = new MessageChannel(); // A tab in the background has its timers slowed, but not this.
let isRinging = false;
let failuresInARow = 0;
let restUntil = 0;

export function startSending() {
  const retryNow = () => {
    restUntil = 0;
    wake();
  };
  bell.port1.onmessage = dispatch;
  onChange(wake);
  addEventListener("online", retryNow);
  document.addEventListener("visibilitychange", retryNow);
  setInterval(wake, 500);
  wake();
}

function wake() {
  if (!isRinging) bell.port2.postMessage(null);
  isRinging = true;
}

const isSelected = ({ row }) => row?.outcome === "selected";
const countUnderWay = (...parts) => [...underWay.values()].filter((part) => parts.includes(part)).length;

/** Oldest first. One that keeps failing goes to the back, so that it cannot stop the rest. */
function waitingFor(...parts) {
  const waiting = allPhotos().filter((photo) => !underWay.has(photo) && parts.includes(photo.nextPart));
  return waiting.sort((a, b) => a.failures - b.failures || a.entry.addedAt - b.entry.addedAt);
}

/** Records and corrections are small, and have a lane of their own. */
function dispatch() {
  isRinging = false;
  if (Date.now() < restUntil && (link.isDown || link.problem)) return;
  const pixelLanes = secondsFor(FAST_BYTES_PER_SECOND) < 1 ? 2 : 1;
  const next = [
    countUnderWay("record", "correction") === 0 && waitingFor("record", "correction")[0],
    countUnderWay("picture", "original") < pixelLanes && (nextPicture() ?? nextOriginal()),
  ];
  next.filter(Boolean).forEach(send);
}

function nextPicture() {
  const waiting = waitingFor("picture");
  return waiting.find((photo) => !photo.goesWhole) ?? waiting[0];
}

function nextOriginal() {
  const awaitsSelection = ({ row, previewSentAt }) =>
    row?.outcome === "pending" && Date.now() - previewSentAt < SELECTION_WAIT_MS;
  if (hasMoreUrgent() || allPhotos().some(awaitsSelection)) return null;
  const waiting = waitingFor("original");
  return waiting.find((photo) => isSelected(photo) && !photo.failures) ?? waiting[0];
}

function hasMoreUrgent() {
  return countUnderWay("record", "picture") > 0 || waitingFor("record", "picture").length > 0;
}

/** Asked between the pieces of a large file. */
function mustPause(photo, part) {
  if (part === "picture") return photo.goesWhole && waitingFor("picture").some((other) => !other.goesWhole);
  return hasMoreUrgent() || (!isSelected(photo) && waitingFor("original").some(isSelected));
}

async function send(photo) {
  const part = photo.nextPart;
  underWay.set(photo, part);
  photo.isSending = true;
  changed(photo);
  try {
    if (photo.entry.apiUrl === page.apiUrl) await join(); // Another task was joined on its own page.
    await SENDERS[part](photo, () => mustPause(photo, part));
    failuresInARow = 0;
    photo.failures = 0;
    Object.assign(link, { isDown: false, problem: null });
  } catch (error) {
    if (photos.has(photo.id)) await recover(photo, part, error).catch((again) => rest(photo, again));
  }
  if (isWithdrawn(photo.id)) deleteWhenPossible(photo.id); // This part may have overtaken the withdrawal.
  underWay.delete(photo);
  photo.isSending = false;
  changed(photo);
}

function rest(photo, error) {
  photo.failures += 1;
  link.isDown = true;
  link.problem = error.status ? (error.body?.detail ?? gettext("The server has a problem. Trying again")) : null;
  wasCut();
  restUntil = Date.now() + Math.min(500 * 2 ** failuresInARow, LONGEST_REST_MS);
  failuresInARow += 1;
}

/** A shot may exist nowhere else, so no refusal takes it off the device. */
async function recover(photo, part, error) {
  if (FILE_GONE.includes(error.name)) {
    Object.assign(photo, { file: null, isKept: false });
  } else if (!isRefusal(error)) {
    rest(photo, error);
  } else if (BAD_FILE.includes(error.code) && !photo.entry.isShot) {
    if (photo.row) await deleteOnServer(photo.id);
    await setAside(photo, "bad", error.message);
  } else if (error.code === "id_taken") {
    await renew(photo); // The browser lost its cookie, so what was sent belongs to someone else now.
  } else if (error.status === 404 && photo.row) {
    await lose(photo);
  } else {
    if (part === "correction") photo.entry.correction = null;
    await update(photo, { refusal: error.message });
  }
}
