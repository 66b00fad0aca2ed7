// Photos that are picked or dropped, singly or as folders. They come as [path, file] pairs.
import { pause } from "../clock.js";
import { add, allPhotos, changed, keep } from "../photos.js";
import { IS_DESK, link, secondsFor } from "../sending/link.js";
import { page } from "../session.js";
import { addSidecars, isSidecar } from "./sidecars.js";

// Picked files are on the device already, so a whole drone card is not copied a second time.
const KEPT_BYTES_AT_ONCE = 300e6;
const LOOK_AGAIN_MS = 3000;
const SOON_SECONDS = 60;
const SAMPLE_BYTES = 32_768;
const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;

/** An editor's photos all go at once, since the editor may widen the terms after closing this page. */
export const destination = { apiUrl: page.apiUrl, selectedOnly: page.selectedOnly, anyway: page.isEditor };

/** Recognises a file that was picked before, so that picking a folder again carries on where it stopped. */
async function fingerprintOf(file) {
  const starts = [0, Math.floor(file.size / 2), Math.max(0, file.size - SAMPLE_BYTES)];
  const sample = await new Blob(starts.map((start) => file.slice(start, start + SAMPLE_BYTES))).arrayBuffer();
  const hash = new Uint8Array(sample).reduce((sum, byte) => Math.imul(sum ^ byte, 16_777_619) + 1, 0);
  return `${page.apiUrl} ${file.name} ${file.size} ${hash}`;
}

/** Returns how many had been added before. */
export async function addFiles(named) {
  const picked = allPhotos().filter((photo) => photo.entry?.fingerprint && !photo.aside);
  const earlier = new Map(picked.map((photo) => [photo.entry.fingerprint, photo]));
  const wanted = named.filter(([name]) => !CLUTTER.test(name));
  const files = wanted.filter(([name]) => !isSidecar(name));
  files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const pickedAt = Date.now();
  const added = [];
  const again = [];
  for (const [name, file] of files) {
    const fingerprint = await fingerprintOf(file).catch(() => null);
    const known = earlier.get(fingerprint);
    if (known) again.push(known);
    if (!known) {
      added.push(add(file, { ...destination, name, pickedAt, fingerprint }));
    } else if (!known.hasBytes && !known.row?.has_original) {
      known.file = file;
      changed(known);
      added.push(known);
    }
  }
  if (bytesIn(added) <= KEPT_BYTES_AT_ONCE) keepAll(added);
  addSidecars(wanted.filter(([name]) => isSidecar(name)), files.length ? [...added, ...again] : null);
  return files.length - added.length;
}

const bytesIn = (picked) => picked.reduce((sum, photo) => sum + (photo.file?.size ?? 0), 0);

/** Waits while a desktop will soon have sent them all, as a copy on the device would only slow that down. */
async function whileGoingFast(added) {
  while (IS_DESK && !link.isDown) {
    await pause(LOOK_AGAIN_MS);
    const waiting = added.filter((photo) => photo.nextPart);
    if (!waiting.length || secondsFor(bytesIn(waiting)) > SOON_SECONDS) return;
  }
}

/** Copies the last file first, since the first ones will soon have been sent. */
async function keepAll(added) {
  await whileGoingFast(added);
  for (const photo of [...added].reverse()) await keep(photo);
}

/** The path within the folder that was chosen, as `triselect select` names it. */
function within(path) {
  return path.replace(/^\/?[^/]+\//, "").replace(/^\//, "");
}

export function chosenIn(input) {
  const named = [...input.files].map((file) => [within(file.webkitRelativePath || file.name), file]);
  input.value = "";
  return named;
}

/** What cannot be read comes with no file, so that it is listed as not sent and the rest go on. */
async function filesUnder(entry) {
  const path = within(entry.fullPath);
  const found = [];
  try {
    if (entry.isFile) return [[path, await new Promise((resolve, reject) => entry.file(resolve, reject))]];
    const reader = entry.createReader();
    for (;;) {
      const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (!batch.length) return found;
      for (const child of batch) found.push(...(await filesUnder(child)));
    }
  } catch {
    return [...found, [path, null]];
  }
}

export async function droppedIn(transfer) {
  // The items can be read only during the event, so nothing is awaited before this is done.
  const found = [...transfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return [[file.name, file]];
  });
  return (await Promise.all(found)).flat();
}
