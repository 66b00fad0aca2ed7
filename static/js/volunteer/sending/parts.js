// Sends one part of one photo: its record, a correction, its preview or its original.
import { api } from "../../shared/api.js";
import { bodyOf } from "../corrections.js";
import { changed, fileOf, photos, setAside, takeRow, update } from "../photos.js";
import { headsOf, previewOf } from "../pictures.js";
import { gettext } from "../text.js";
import { deadline, deservesTrial, IS_DESK, isSlow, measured, pieceBytes, secondsFor } from "./link.js";
import { sendInPieces } from "./tus.js";

const SMALL_FILE_BYTES = 200_000; // A preview would save little.
const DESK_PATIENCE_SECONDS = 2.5; // For each photo. A desk's link is seldom metered or about to go.
let previewSeconds = 0.3; // How long this device takes to make one.

/**
 * With `continues`, a photo that was deleted after an earlier part does not come back.
 * With `only_if_near`, the server stores nothing of one from far away, which may be someone's home.
 */
function fieldsOf({ id, entry, row, mayBeFarAway }) {
  const browser = JSON.stringify(entry.browser ?? {});
  return { id, name: entry.name, browser, continues: Boolean(row), only_if_near: !row && !mayBeFarAway };
}

async function sendForm(url, method, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof Blob) body.append(name, value, "photo");
    else body.append(name, value);
  }
  const started = performance.now();
  const receipt = await api(url, { method, body, signal: deadline((fields.file ?? fields.head).size) });
  if (fields.file) measured(fields.file.size, performance.now() - started);
  return receipt;
}

async function takeReceipt(photo, receipt) {
  if (!photos.has(photo.id)) return;
  if (receipt.id === photo.id) takeRow(receipt);
  else if (receipt.duplicate) await setAside(photo, "", gettext("The task already has this photo"));
  else throw new Error("That was not the server's answer.");
}

export async function sendRecord(photo) {
  const file = await fileOf(photo);
  if (!file) return;
  for (const head of await headsOf(file)) {
    try {
      const receipt = await sendForm(`${photo.entry.apiUrl}records/`, "POST", { ...fieldsOf(photo), head });
      return await takeReceipt(photo, receipt);
    } catch (error) {
      if (error.code !== "send_original") throw error;
    }
  }
  photo.goesWhole = true;
}

export async function sendCorrection(photo) {
  const { correction } = photo.entry;
  const row = await api(`/api/v1/photos/${photo.id}/`, { method: "PATCH", body: bodyOf(correction), signal: deadline() });
  await takeReceipt(photo, row);
  if (photo.entry.correction === correction) await update(photo, { correction: null });
}

/** A preview is not worth making when the original would be there about as soon. */
function goesWithoutPreview({ entry, goesWhole, sentBytes }) {
  if (goesWhole || entry.size <= SMALL_FILE_BYTES) return true;
  if (entry.isShot || entry.selectedOnly || isSlow()) return false;
  const soonSeconds = IS_DESK ? DESK_PATIENCE_SECONDS : 2 * previewSeconds;
  return deservesTrial() || secondsFor(entry.size - sentBytes) < soonSeconds;
}

export async function sendPicture(photo, mustPause) {
  if (goesWithoutPreview(photo)) await sendOriginal(photo, () => mustPause() || !goesWithoutPreview(photo));
  else await sendPreview(photo);
  photo.previewSentAt = Date.now();
}

async function sendPreview(photo) {
  const file = await fileOf(photo);
  if (!file) return;
  const started = performance.now();
  const made = await previewOf(file, isSlow());
  if (!made || made.preview.size > file.size / 2) {
    photo.goesWhole = true;
    return;
  }
  previewSeconds = Math.min(0.5, (previewSeconds + (performance.now() - started) / 1000) / 2);
  await update(photo, { thumbnail: made.thumbnail });
  await takeReceipt(photo, await sendForm(`/api/v1/photos/${photo.id}/preview/`, "PUT", { file: made.preview }));
}

export async function sendOriginal(photo, mustPause) {
  const { entry } = photo;
  const file = await fileOf(photo);
  if (!file) return;
  await file.slice(0, 1).arrayBuffer(); // A file that has gone would look like a dead link.
  if (file.size <= Math.max(pieceBytes(), SMALL_FILE_BYTES) && !entry.isBegun) {
    return takeReceipt(photo, await sendForm(`${entry.apiUrl}photos/`, "POST", { ...fieldsOf(photo), file }));
  }
  await update(photo, { isBegun: true });
  const receipt = await sendInPieces(`${entry.apiUrl}uploads/`, fieldsOf(photo), file, (offset) => {
    photo.sentBytes = offset;
    changed(photo);
    return photos.has(photo.id) && photo.hasBytes && !mustPause();
  });
  if (receipt) await takeReceipt(photo, receipt);
}
