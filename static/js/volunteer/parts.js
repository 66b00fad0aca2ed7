// Sends one part of one photo: its record, a correction, its preview or its original.
import { api } from "../api.js";
import { deadline, deservesTrial, IS_DESK, isSlow, measured, pieceBytes, secondsFor } from "./link.js";
import { changed, fileOf, photos, setAside, takeRow, update } from "./photos.js";
import { headsOf, previewOf } from "./pictures.js";
import { withdraw } from "./session.js";
import { gettext } from "./text.js";
import { sendInPieces } from "./tus.js";

const SMALL_FILE_BYTES = 200_000; // A preview would save little.
const DESK_PATIENCE_SECONDS = 2.5; // For each photo. A desk's link is seldom metered or about to go.
let previewSeconds = 0.3;

function post(url, method, fields, blob) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append(blob.field, blob.bytes, "photo");
  return api(url, { method, body, signal: deadline(blob.bytes.size) });
}

function submit(entry, path, field, bytes) {
  const fields = { id: entry.id, name: entry.name, browser: JSON.stringify(entry.browser ?? {}) };
  return post(entry.apiUrl + path, "POST", fields, { field, bytes });
}

async function received(photo, receipt) {
  if (!photos.has(photo.id)) return withdraw(photo.id); // Withdrawn while this part travelled.
  if (receipt.id === photo.id) return takeRow(receipt);
  if (!receipt.id && !receipt.duplicate) throw new Error("That was not the server's answer.");
  await setAside(photo, "", gettext("The task already has this photo"));
}

export async function sendRecord(photo) {
  const file = await fileOf(photo);
  if (!file) return;
  for (const head of await headsOf(file)) {
    try {
      return await received(photo, await submit(photo.entry, "records/", "head", head));
    } catch (error) {
      if (error.code !== "send_original") throw error;
    }
  }
  photo.goesWhole = true;
}

export async function sendCorrection(photo) {
  const body = photo.entry.correction;
  const row = await api(`/api/v1/photos/${photo.id}/`, { method: "PATCH", body, signal: deadline() });
  if (photo.entry.correction === body) await update(photo, { correction: null });
  await received(photo, row);
}

/** A preview is not worth making when the original would be there about as soon. */
function goesWithoutPreview({ entry, goesWhole, sentBytes = 0 }) {
  if (goesWhole || entry.size <= SMALL_FILE_BYTES) return true;
  if (entry.isShot || entry.selectedOnly || isSlow()) return false;
  const soonSeconds = IS_DESK ? DESK_PATIENCE_SECONDS : 2 * previewSeconds;
  return deservesTrial() || (secondsFor(entry.size - sentBytes) ?? Infinity) < soonSeconds;
}

export async function sendPicture(photo, mustPause) {
  if (goesWithoutPreview(photo)) return sendOriginal(photo, () => mustPause() || !goesWithoutPreview(photo));
  const file = await fileOf(photo);
  if (!file) return;
  const started = performance.now();
  const made = await previewOf(file, isSlow());
  if (!made || made.preview.size > file.size / 2) {
    photo.goesWhole = true;
    return;
  }
  const madeAt = performance.now();
  previewSeconds = Math.min(0.5, (previewSeconds + (madeAt - started) / 1000) / 2);
  await update(photo, { thumbnail: made.thumbnail });
  const blob = { field: "file", bytes: made.preview };
  const receipt = await post(`/api/v1/photos/${photo.id}/preview/`, "PUT", {}, blob);
  measured(made.preview.size, performance.now() - madeAt);
  await received(photo, receipt);
}

export async function sendOriginal(photo, mustPause) {
  const file = await fileOf(photo);
  if (!file) return;
  await file.slice(0, 1).arrayBuffer(); // A file that has gone would look like a dead link.
  if (file.size <= Math.max(pieceBytes(), SMALL_FILE_BYTES) && !photo.entry.isBegun) {
    const started = performance.now();
    const receipt = await submit(photo.entry, "photos/", "file", file);
    measured(file.size, performance.now() - started);
    return received(photo, receipt);
  }
  await update(photo, { isBegun: true });
  const receipt = await sendInPieces(photo.entry, file, (offset) => {
    photo.sentBytes = offset;
    changed(photo);
    return photos.has(photo.id) && !mustPause();
  });
  if (receipt) await received(photo, receipt);
}
