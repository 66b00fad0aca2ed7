// The volunteer's photos, in memory and on the device. The server's row says what is still to be sent.
import { newId } from "../shared/ids.js";
import { isSlow } from "./sending/link.js";
import * as store from "./store.js";

const DECISIONS_TO_USE = ["pin", "accept", "confirm"];

/**
 * `entry` is what the device stores of a photo that was added on it:
 *
 *   apiUrl, selectedOnly   where it goes, and whether that task wants only the selected originals
 *   name, size, addedAt    of any photo
 *   pickedAt, fingerprint  of a picked file
 *   isShot, browser        of a photo taken here, with what was measured at the shutter
 *   beside                 the target that a shot was taken next to, until the server has sorted it
 *   thumbnail              a small JPEG
 *   correction             values that the server has yet to hear
 *   refusal, isLost        why it is stopped; a lost one was deleted on the server
 *   farAway                why the server stored nothing of it: it was taken far from the target
 *   anyway                 it goes although it fails the task's terms
 *   isBegun                the server may hold pieces of the original
 */
class Photo {
  entry = null;
  row = null; // The server's latest word.
  heardAt = 0; // When that came.
  isListed = false; // The server lists it under this page's task or campaign.
  file = null; // The bytes in memory, or a picked file.
  isKept = false; // The bytes are in the device's storage.
  aside = null; // {tone, text}, for a file that will never be sent.
  isSending = false;
  sentBytes = 0;
  failures = 0;
  goesWhole = false; // It has no use for a separate record or preview.
  previewSentAt = 0;

  constructor(id) {
    this.id = id;
  }

  get name() {
    return this.row?.file ?? this.entry.name;
  }

  get addedAt() {
    return this.entry?.addedAt ?? Date.parse(this.row.created_at);
  }

  get hasBytes() {
    return Boolean(this.file) || this.isKept;
  }

  get hasPictureOnServer() {
    return Boolean(this.row?.has_preview || this.row?.has_original);
  }

  /** The volunteer has said to send it anyway, or that the position in it is wrong. */
  get mayBeFarAway() {
    return Boolean(this.entry?.anyway) || this.entry?.correction?.lat != null;
  }

  /** It fails the task's terms, so the pixels wait for a correction or a decision. */
  get isHeld() {
    if (!this.row) return Boolean(this.entry?.farAway) && !this.mayBeFarAway;
    const isWanted = this.entry?.anyway || DECISIONS_TO_USE.includes(this.row.decision);
    return this.row.verdict.status === "failed" && !this.hasPictureOnServer && !isWanted;
  }

  /** A shot has no other copy, so its bytes are not left to storage that the browser may clear. */
  get isAtRisk() {
    return Boolean(this.entry?.isShot) && this.hasBytes && !(this.isKept && store.storage.isLasting);
  }

  /** What goes next: "record", "correction", "picture" (a preview or more), "original" or null. */
  get nextPart() {
    const { entry, row } = this;
    if (!entry || entry.refusal || this.aside) return null;
    if (row && entry.correction) return "correction";
    if (!this.hasBytes || this.isHeld) return null;
    if (!row) return this.goesWhole ? "picture" : "record";
    if (!this.hasPictureOnServer) return "picture";
    return row.original_wanted || (this.isAtRisk && !isSlow()) ? "original" : null;
  }
}

export const photos = new Map();
const listeners = [];
let lastAddedAt = 0;

export const allPhotos = () => [...photos.values()];

export function onChange(listener) {
  listeners.push(listener);
}

/** With no `photo`, something about the whole queue has changed. */
export function changed(photo) {
  for (const listener of listeners) listener(photo);
}

function photoWith(id) {
  if (!photos.has(id)) photos.set(id, new Photo(id));
  return photos.get(id);
}

/** The row is stored too, so that a page opened with no signal still tells the truth. */
const toStore = ({ id, entry, row }) => ({ id, entry, row });

/** With storage denied or full, photos are sent from memory and the page says to stay open. */
function ignoreStorageFault() {}

export async function loadQueue() {
  const [stored, idsWithBytes] = await Promise.all([store.all(), store.idsWithBytes()]).catch(() => [[], []]);
  await store.learnIfLasting();
  const kept = new Set(idsWithBytes);
  for (const { id, entry, row } of stored) {
    if (!entry.isLost) entry.refusal = null; // Whatever stopped it may have passed.
    changed(Object.assign(photoWith(id), { entry, row, isKept: kept.has(id) }));
  }
}

export function add(file, details, id = newId()) {
  lastAddedAt = Math.max(Date.now(), lastAddedAt + 1);
  const photo = Object.assign(photoWith(id), { file, entry: { size: file?.size ?? 0, addedAt: lastAddedAt } });
  update(photo, details);
  return photo;
}

export async function update(photo, values = {}) {
  Object.assign(photo.entry, values);
  changed(photo);
  if (photos.has(photo.id) && !photo.aside) await store.save(toStore(photo)).catch(ignoreStorageFault);
}

/** Copies the photo's bytes to the device's storage, where they outlast the page. */
export async function keep(photo) {
  const isStillNeeded = () => photo.file && photos.has(photo.id);
  try {
    const bytes = await photo.file?.arrayBuffer();
    if (!isStillNeeded()) return;
    await store.saveWithBytes(toStore(photo), bytes);
    if (!isStillNeeded()) return;
  } catch {
    return ignoreStorageFault();
  }
  photo.isKept = true;
  photo.file = null; // A shot takes up memory, and a picked file may be moved.
  changed(photo);
}

/** Null when the bytes have gone: another tab has sent the photo. */
export async function fileOf(photo) {
  if (photo.file) return photo.file;
  const bytes = await store.bytesOf(photo.id);
  if (bytes) return new Blob([bytes]);
  photo.isKept = false;
  return null;
}

/** Takes the server's word. This is the only place where a sent photo's bytes leave the device. */
export function takeRow(row) {
  const photo = Object.assign(photoWith(row.id), { row, heardAt: Date.now() });
  if (photo.entry && row.has_original && photo.hasBytes) {
    Object.assign(photo, { file: null, isKept: false });
    photo.entry.refusal = null;
    store.saveWithoutBytes(toStore(photo)).catch(ignoreStorageFault);
  } else if (photo.entry) {
    store.save(toStore(photo)).catch(ignoreStorageFault);
  }
  changed(photo);
  return photo;
}

/** Starts the photo again as one that the server has never heard of. */
export async function renew(photo) {
  const file = await fileOf(photo);
  if (!file) return;
  photos.delete(photo.id);
  changed(photo);
  const fresh = add(file, { ...photo.entry, isBegun: false });
  await keep(fresh);
  if (!fresh.file) await remove(photo); // The old copy stays until the new one is stored or sent.
}

export async function remove(photo) {
  photos.delete(photo.id);
  changed(photo);
  await store.forget(photo.id).catch(ignoreStorageFault);
}

/** Also those that only another tab knows of. */
export async function removeAll() {
  photos.clear();
  changed();
  await store.clear().catch(ignoreStorageFault);
}

/** Leaves only a line on this page, for a file that is no photo or that the task already has. */
export async function setAside(photo, tone, text) {
  Object.assign(photo, { aside: { tone, text }, row: null, file: null, isKept: false });
  changed(photo);
  await store.forget(photo.id).catch(ignoreStorageFault);
}
