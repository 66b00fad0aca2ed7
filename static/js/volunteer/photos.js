// The volunteer's photos. Each has an `entry` if it was added on this device, and a `row` once
// the server knows it. The server's row says what is still to be sent.
import * as store from "./store.js";

export const photos = new Map();
const listeners = [];
let latestAt = 0;

export function onChange(listener) {
  listeners.push(listener);
}

export function changed(photo) {
  listeners.forEach((listener) => listener(photo));
}

export function photoWith(id) {
  if (!photos.has(id)) photos.set(id, { id });
  return photos.get(id);
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function newId() {
  const digits = crypto.getRandomValues(new Uint8Array(36));
  const digit = (kind, place) => (kind === "x" ? digits[place] % 16 : 8 + (digits[place] % 4)).toString(16);
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}

/** With storage denied or full, photos are sent from memory and the page says to stay open. */
export async function loadQueue() {
  const [entries, kept] = await Promise.all([store.allEntries(), store.idsWithBytes()]).catch(() => [[], []]);
  for (const entry of entries) {
    entry.isKept = kept.includes(entry.id);
    if (!entry.isLost) entry.refusal = null; // Whatever stopped it may have passed.
    changed(Object.assign(photoWith(entry.id), { entry, row: entry.row }));
  }
}

export function add(file, details) {
  latestAt = Math.max(Date.now(), latestAt + 1);
  const entry = { id: newId(), size: file.size, addedAt: latestAt, ...details };
  const photo = Object.assign(photoWith(entry.id), { entry, file });
  update(photo, {});
  return photo;
}

export async function update(photo, values) {
  Object.assign(photo.entry, values);
  changed(photo);
  if (photos.has(photo.id)) await store.saveEntry(photo.entry).catch(() => {});
}

/** Copies the photo's bytes to the device's storage, where they outlast the page. */
export async function keep(photo) {
  const buffer = await photo.file?.arrayBuffer().catch(() => null);
  if (!buffer || !photo.file || !photos.has(photo.id)) return;
  photo.entry.isKept = true;
  try {
    await store.saveWithBytes(photo.entry, buffer);
    if (!(photo.file instanceof File)) photo.file = null; // Unlike a File, a shot takes up memory.
  } catch {
    await update(photo, { isKept: false });
  }
  changed(photo);
}

export function hasBytes(photo) {
  return Boolean(photo.file || photo.entry?.isKept);
}

export async function fileOf(photo) {
  if (photo.file) return photo.file;
  const buffer = await store.bytesOf(photo.id);
  if (!buffer) await update(photo, { isKept: false }); // Another tab has sent or withdrawn it.
  return buffer && new Blob([buffer]);
}

/** Takes the server's word. This is the only place where a sent photo's bytes leave the device. */
export function takeRow(row) {
  const photo = Object.assign(photoWith(row.id), { row, heardAt: Date.now() });
  if (photo.entry && row.has_original && !photo.entry.isDone) {
    photo.file = null;
    Object.assign(photo.entry, { isDone: true, isKept: false, refusal: null });
    store.saveWithoutBytes(photo.entry).catch(() => {});
  }
  // The last word is kept too, so that a page opened with no signal still tells the truth.
  if (photo.entry && !photo.aside) update(photo, { row });
  changed(photo);
}

export async function remove(photo) {
  photos.delete(photo.id);
  changed(photo);
  await store.forget(photo.id).catch(() => {});
}

/** Leaves only a line on this page, for a file that is no photo or that the task already has. */
export async function setAside(photo, tone, text) {
  Object.assign(photo, { aside: { tone, text }, row: null, file: null });
  Object.assign(photo.entry, { isKept: false, isDone: true });
  changed(photo);
  await store.forget(photo.id).catch(() => {});
}

export function isHeld({ entry, row }) {
  const isBare = row && !row.has_preview && !row.has_original;
  return Boolean(isBare && row.verdict.status === "failed" && row.decision !== "accept" && !entry?.anyway);
}

export function isUnsent(photo) {
  return Boolean(photo.entry && !photo.entry.isDone);
}

/** What goes next: "record", "correction", "picture" (a preview or more), "original" or null. */
export function nextPart(photo) {
  const { entry, row } = photo;
  if (!entry || entry.refusal || photo.aside) return null;
  if (row && entry.correction) return "correction";
  if (entry.isDone || !hasBytes(photo)) return null;
  if (!row) return photo.goesWhole ? "picture" : "record";
  if (isHeld(photo)) return null;
  if (!row.has_preview) return "picture";
  return row.original_wanted ? "original" : null;
}
