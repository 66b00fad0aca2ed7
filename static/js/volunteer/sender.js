// Decides what is sent next: every record, then every preview, then originals, selected first.
import { isRefusal, link, secondsFor, wasCut } from "./link.js";
import { sendCorrection, sendOriginal, sendPicture, sendRecord } from "./parts.js";
import {
  add,
  changed,
  fileOf,
  keep,
  newId,
  nextPart,
  onChange,
  photos,
  remove,
  setAside,
  update,
} from "./photos.js";
import { ensure, lose, withdraw } from "./session.js";
import { gettext } from "./text.js";

const SENDERS = {
  record: sendRecord,
  correction: sendCorrection,
  picture: sendPicture,
  original: sendOriginal,
};
const BAD_FILE = ["unreadable", "too_large"];
const FILE_GONE = ["NotFoundError", "NotReadableError"];
const SELECTION_WAIT_MS = 20_000; // Originals wait this long to hear which are selected.
const LONGEST_PAUSE_MS = 20_000;

const busy = new Map();
const bell = new MessageChannel(); // A tab in the background has its timers slowed, but not this.
let isAwake = false;
let failures = 0;
let restUntil = 0;

export function startSending() {
  bell.port1.onmessage = dispatch;
  onChange(wake);
  const retryNow = () => {
    restUntil = 0;
    wake();
  };
  addEventListener("online", retryNow);
  document.addEventListener("visibilitychange", retryNow);
  setInterval(wake, 500);
  wake();
}

function wake() {
  if (!isAwake) bell.port2.postMessage(null);
  isAwake = true;
}

function waitingFor(...parts) {
  const waiting = [...photos.values()].filter((photo) => !busy.has(photo) && parts.includes(nextPart(photo)));
  // One that keeps failing goes to the back, so that it cannot stop the rest.
  return waiting.sort((a, b) => (a.failures ?? 0) - (b.failures ?? 0) || a.entry.addedAt - b.entry.addedAt);
}

function dispatch() {
  isAwake = false;
  if (Date.now() < restUntil && (link.isDown || link.problem)) return;
  const isUrgent = (part) => part === "record" || part === "correction";
  const [record] = waitingFor("record", "correction");
  if (record && ![...busy.values()].some(isUrgent)) send(record);
  const lanes = (secondsFor(2e6) ?? Infinity) < 1 ? 2 : 1;
  if ([...busy.values()].filter((part) => !isUrgent(part)).length >= lanes) return;
  const pictures = waitingFor("picture");
  const next = pictures.find((photo) => !photo.goesWhole) ?? pictures[0] ?? nextOriginal();
  if (next) send(next);
}

function nextOriginal() {
  if ([...busy.values()].some((part) => part !== "original")) return null;
  const isUnjudged = ({ row, previewSentAt }) =>
    row?.outcome === "pending" && Date.now() - previewSentAt < SELECTION_WAIT_MS;
  if ([...photos.values()].some(isUnjudged)) return null;
  const waiting = waitingFor("original");
  return waiting.find(({ row, failures: tries }) => row.outcome === "selected" && !tries) ?? waiting[0];
}

function mustPause(photo, part) {
  if (part === "picture") return photo.goesWhole && waitingFor("picture").some((other) => !other.goesWhole);
  if (waitingFor("record", "picture").length || [...busy.values()].includes("record")) return true;
  const isSelected = ({ row }) => row?.outcome === "selected";
  return !isSelected(photo) && waitingFor("original").some(isSelected);
}

async function send(photo) {
  const part = nextPart(photo);
  busy.set(photo, part);
  photo.isSending = true;
  changed(photo);
  try {
    await ensure();
    await SENDERS[part](photo, () => mustPause(photo, part));
    if (part === "picture") photo.previewSentAt = Date.now();
    [failures, photo.failures, link.isDown, link.problem] = [0, 0, false, null];
  } catch (error) {
    await recover(photo, part, error).catch(() => rest(photo));
  }
  busy.delete(photo);
  photo.isSending = false;
  changed(photo);
}

function rest(photo) {
  photo.failures = (photo.failures ?? 0) + 1;
  link.isDown = true;
  wasCut();
  restUntil = Date.now() + Math.min(500 * 2 ** failures++, LONGEST_PAUSE_MS);
}

async function recover(photo, part, error) {
  if (!photos.has(photo.id)) return;
  if (FILE_GONE.includes(error.name)) {
    photo.file = null;
  } else if (!isRefusal(error)) {
    rest(photo);
    link.problem = error.status
      ? (error.body?.detail ?? gettext("The server has a problem. Trying again"))
      : null;
  } else if (BAD_FILE.includes(error.code) && !photo.entry.isShot) {
    if (photo.row) await withdraw(photo.id);
    await setAside(photo, "bad", error.message);
  } else if (error.code === "id_taken") {
    await sendAsNew(photo);
  } else if (error.status === 404 && photo.row) {
    await lose(photo);
  } else {
    await update(photo, { refusal: error.message, ...(part === "correction" && { correction: null }) });
  }
}

/** The browser lost its cookie, so the part that was sent belongs to someone else now. */
async function sendAsNew(photo) {
  const file = await fileOf(photo);
  if (!file) return;
  await keep(add(file, { ...photo.entry, id: newId(), isKept: false, row: null }));
  await remove(photo);
}
