// Sends an original in pieces by tus 1.0, from wherever the server has got to.
import { api, ApiError, csrfToken } from "../../shared/api.js";
import { answeredIn, deadline, measured, pieceBytes } from "./link.js";

/** Returns the answer's headers. */
async function request(url, method, ownHeaders, body) {
  const headers = { "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken(), ...ownHeaders };
  const response = await fetch(url, { method, headers, body, signal: deadline(body?.size) });
  if (response.ok && response.headers.has("Upload-Offset")) return response.headers;
  const error = new ApiError(response.status, await response.json().catch(() => null));
  // Another tab moved the offset on, or the upload expired: beginning again finds out which.
  const hasMoved = body && (response.status === 404 || ["wrong_offset", "gone"].includes(error.code));
  throw hasMoved ? new Error("The upload has moved.") : error;
}

function base64(text) {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}

/**
 * Returns the receipt, or null if `carryOn(offset)` said to pause after a piece.
 * The server gives the same upload for the same photo id, so nothing else has to be remembered.
 */
export async function sendInPieces(uploadsUrl, fields, file, carryOn) {
  const metadata = Object.entries(fields).map(([name, value]) => `${name} ${base64(value)}`);
  const asked = performance.now();
  const begun = await request(uploadsUrl, "POST", { "Upload-Length": file.size, "Upload-Metadata": metadata.join(",") });
  answeredIn(performance.now() - asked);
  const url = new URL(begun.get("Location"), location).pathname;
  let offset = Number(begun.get("Upload-Offset"));
  while (offset < file.size) {
    const piece = file.slice(offset, offset + pieceBytes());
    const headers = { "Content-Type": "application/offset+octet-stream", "Upload-Offset": offset };
    const started = performance.now();
    const answer = await request(url, "PATCH", headers, piece);
    measured(piece.size, performance.now() - started);
    offset = Number(answer.get("Upload-Offset"));
    if (offset < file.size && !carryOn(offset)) return null;
  }
  return api(url, { signal: deadline() });
}
