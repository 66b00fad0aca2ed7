// Sends waiting reports, then what the schedule names, and deals with what goes wrong.
import { toast } from "../../shared/toast.js";
import { changed, onChange, photos, renew, setAside, update } from "../photos.js";
import { nextReport, sendReport } from "../reports/outbox.js";
import { lose } from "../rows.js";
import { join, page } from "../session.js";
import { deleteOnServer, deleteWhenPossible, isWithdrawn } from "../withdrawals.js";
import { isRefusal, link, noteFailure, refusalText, secondsFor, wasCut } from "./link.js";
import { sendCorrection, sendOriginal, sendPicture, sendRecord } from "./parts.js";
import { Schedule } from "./schedule.js";

const SENDERS = { record: sendRecord, correction: sendCorrection, picture: sendPicture, original: sendOriginal };
const BAD_FILE = ["unreadable", "too_large"];
const FILE_GONE = ["NotFoundError", "NotReadableError"];
const LONGEST_REST_MS = 20_000;
const FAST_BYTES_PER_SECOND = 2e6; // From here on, two photos go side by side.

const schedule = new Schedule(photos);
const bell = new MessageChannel(); // A tab in the background has its timers slowed, but not this.
let isRinging = false;
let isReporting = false;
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

function dispatch() {
  isRinging = false;
  if (isReporting) return;
  const report = nextReport();
  const isResting = Date.now() < restUntil && (link.isDown || link.problem);
  if (report && !(isResting && report.failures)) return sendAhead(report);
  if (!isResting) schedule.next(secondsFor(FAST_BYTES_PER_SECOND) < 1 ? 2 : 1).forEach(send);
}

/** No part of a photo starts meanwhile, and a large one stops after its present piece. */
async function sendAhead(report) {
  isReporting = true;
  await sendReport(report).then(noteSuccess, rest);
  isReporting = false;
  changed();
}

function noteSuccess() {
  failuresInARow = 0;
  Object.assign(link, { isDown: false, problem: null });
}

async function send(photo) {
  const part = photo.nextPart;
  schedule.underWay.set(photo, part);
  photo.isSending = true;
  changed(photo);
  try {
    if (photo.entry.apiUrl === page.apiUrl) await join(); // Another task was joined on its own page.
    await SENDERS[part](photo, () => isReporting || schedule.mustPause(photo));
    photo.failures = 0;
    noteSuccess();
  } catch (error) {
    if (photos.has(photo.id)) await recover(photo, part, error).catch((again) => postpone(photo, again));
  }
  if (isWithdrawn(photo.id)) deleteWhenPossible(photo.id); // This part may have overtaken the withdrawal.
  schedule.underWay.delete(photo);
  photo.isSending = false;
  changed(photo);
}

function postpone(photo, error) {
  photo.failures += 1;
  wasCut();
  rest(error);
}

function rest(error) {
  noteFailure(error);
  restUntil = Date.now() + Math.min(500 * 2 ** failuresInARow, LONGEST_REST_MS);
  failuresInARow += 1;
}

/** A shot may exist nowhere else, so no refusal takes it off the device. */
async function recover(photo, part, error) {
  if (FILE_GONE.includes(error.name)) {
    Object.assign(photo, { file: null, isKept: false });
  } else if (!isRefusal(error)) {
    postpone(photo, error);
  } else if (BAD_FILE.includes(error.code) && !photo.entry.isShot) {
    if (photo.row) await deleteOnServer(photo.id);
    await setAside(photo, "bad", error.message);
  } else if (error.code === "far_away") {
    await update(photo, { farAway: error.message });
  } else if (error.code === "id_taken") {
    await renew(photo); // The browser lost its cookie, so what was sent belongs to someone else now.
  } else if (error.status === 404 && photo.row) {
    await lose(photo);
  } else if (part === "correction") {
    toast({ tone: "bad", text: `${photo.name}: ${error.message}` }); // The photo itself stands as it was.
    await update(photo, { correction: null });
  } else {
    await update(photo, { refusal: refusalText(error) });
  }
}
