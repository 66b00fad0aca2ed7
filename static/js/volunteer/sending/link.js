// What is known of the link to the server: whether it is up, and how fast it has been.
import { ApiError, abortAfter, api } from "../../shared/api.js";
import { gettext } from "../text.js";

const SMALLEST_PIECE = 64_000;
const FIRST_PIECE = 256_000;
const LARGEST_PIECE = 16_000_000;
const PIECE_SECONDS = 2; // A cut loses the piece under way, and a new photo waits for its end.
const SMALLEST_TIMED = 20_000;
const SPEEDS_KEPT = 8;
const TELLING_MS = 4000; // After an upload this long, earlier timings are dropped.
const TRIAL_MS = 700;

export const IS_DESK = matchMedia("(pointer: fine)").matches;

let speeds = [];
let longestMs = 0;
let quickestMs = Infinity;
let bytesPerSecond = null;
let lastPiece = FIRST_PIECE / 4;

/** `problem` is the server's own word, when it is up but cannot take photos. */
export const link = { isDown: false, problem: null };

/** For an error that is no refusal. */
export function noteFailure(error) {
  link.isDown = true;
  link.problem = error.status ? (error.body?.detail ?? gettext("The server has a problem. Trying again")) : null;
}

/** Times a request with next to no body. */
export function answeredIn(elapsedMs) {
  quickestMs = Math.min(quickestMs, elapsedMs);
}

/** Times an upload. A busy server makes some look slow, so the best of the latest counts. */
export function measured(bytes, elapsedMs) {
  if (bytes < SMALLEST_TIMED) return;
  const travelMs = Math.max(elapsedMs - (quickestMs < elapsedMs ? quickestMs : 0), elapsedMs / 4);
  const earlier = elapsedMs > TELLING_MS ? [] : speeds.slice(1 - SPEEDS_KEPT);
  speeds = [...earlier, (1000 * bytes) / travelMs];
  bytesPerSecond = Math.max(...speeds);
  lastPiece = Math.max(bytes, lastPiece);
  longestMs = Math.max(elapsedMs, longestMs);
}

/** A desktop's link is likely fast, so an original goes first to time it. A phone's data may be metered. */
export function deservesTrial() {
  return IS_DESK && longestMs < TRIAL_MS;
}

export function wasCut() {
  lastPiece = Math.max(lastPiece / 8, SMALLEST_PIECE / 4);
}

/** Infinity until an upload has been timed. */
export function secondsFor(bytes) {
  return bytesPerSecond ? bytes / bytesPerSecond : Infinity;
}

/** Pieces grow fourfold at most, so that one lucky timing cannot hold the queue up. */
export function pieceBytes() {
  const fitting = bytesPerSecond ? bytesPerSecond * PIECE_SECONDS : FIRST_PIECE;
  return Math.round(Math.max(SMALLEST_PIECE, Math.min(fitting, 4 * lastPiece, LARGEST_PIECE)));
}

export function isSlow() {
  const { saveData, effectiveType = "" } = navigator.connection ?? {};
  return Boolean(saveData) || (bytesPerSecond ? bytesPerSecond < 60_000 : /2g|3g/.test(effectiveType));
}

/** The time that a request gets: 30 s, and up to 120 s more for its bytes. */
export const deadline = (bytes = 0) => abortAfter(1000 * (30 + Math.min(bytes / 3000, 120)));

export async function deleteIfThere(url) {
  try {
    await api(url, { method: "DELETE", signal: deadline() });
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}

/** Whether the server itself said no, so that sending the same again cannot help. */
export function isRefusal(error) {
  const willPass = error.status >= 500 || [408, 423, 429].includes(error.status);
  return error instanceof ApiError && Boolean(error.body) && !willPass;
}

/** For something that the volunteer has to try again themselves. */
export function problemText(error) {
  if (isRefusal(error)) return error.message;
  return error.status ? gettext("The server has a problem. Try again soon.") : gettext("No signal. Try again when it is back.");
}

/** For a refusal by the task or the campaign itself. */
export function refusalText(error) {
  return error.status === 404 ? gettext("This task has been deleted, or its link has been replaced.") : error.message;
}
