// What is known of the link to the server: whether it is up, and how fast it has been.
import { ApiError } from "../api.js";

const SMALLEST_PIECE = 64_000;
const FIRST_PIECE = 256_000;
const LARGEST_PIECE = 16_000_000;
const PIECE_SECONDS = 2; // A cut loses the piece under way, and a new photo waits for its end.

let bytesPerSecond = null;
let lastPiece = FIRST_PIECE / 4;

/** `problem` is the server's own word, when it is up but cannot take photos. */
export const link = { isDown: false, problem: null };

/** Times an upload. `overheadMs` is what a request with no body took. */
export function measured(bytes, elapsedMs, overheadMs = 0) {
  if (bytes < SMALLEST_PIECE) return;
  const speed = (1000 * bytes) / Math.max(elapsedMs - overheadMs, elapsedMs / 10);
  bytesPerSecond = Math.sqrt(speed * (bytesPerSecond ?? speed));
  lastPiece = Math.max(bytes, lastPiece);
}

export function wasCut() {
  lastPiece = Math.max(lastPiece / 8, SMALLEST_PIECE / 4);
}

export function secondsFor(bytes) {
  return bytesPerSecond && bytes / bytesPerSecond;
}

export function pieceBytes() {
  const fitting = bytesPerSecond ? bytesPerSecond * PIECE_SECONDS : FIRST_PIECE;
  return Math.round(Math.max(SMALLEST_PIECE, Math.min(fitting, 4 * lastPiece, LARGEST_PIECE)));
}

export function isSlow() {
  const { saveData, effectiveType = "" } = navigator.connection ?? {};
  return Boolean(saveData) || (bytesPerSecond ? bytesPerSecond < 60_000 : /2g|3g/.test(effectiveType));
}

/** A request on a dead link may never fail by itself. */
export function deadline(bytes = 0) {
  const seconds = 30 + Math.min(bytes / 3000, 120);
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 1000 * seconds);
  return controller.signal;
}

/** Whether the server itself said no, so that sending the same again cannot help. */
export function isRefusal(error) {
  const willPass = error.status >= 500 || [408, 423, 429].includes(error.status);
  return error instanceof ApiError && Boolean(error.body) && !willPass;
}
