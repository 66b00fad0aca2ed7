// The queue on the device, in IndexedDB: {id, entry, row} for each photo, with its bytes kept apart.
// Bytes are ArrayBuffers, because Safari loses Blobs.
import { database } from "./database.js";

const transact = database("triselect", ["photos", "bytes"]);

/** Unless it `isLasting`, a browser may clear it for room, and Safari after seven days without a visit. */
export const storage = { isLasting: false };

async function noteLasting(answer) {
  storage.isLasting = Boolean(await answer?.catch(() => false));
}

export const learnIfLasting = () => noteLasting(navigator.storage?.persisted());

export const askToLast = () => noteLasting(navigator.storage?.persist());

export const all = () => transact("readonly", ({ photos }) => photos.getAll());

export const idsWithBytes = () => transact("readonly", ({ bytes }) => bytes.getAllKeys());

export const bytesOf = (id) => transact("readonly", ({ bytes }) => bytes.get(id));

export const save = (photo) => transact("readwrite", ({ photos }) => photos.put(photo, photo.id));

/** Resolves once they are on the disk itself, as the battery may die at any moment. */
export function saveWithBytes(photo, buffer) {
  const work = ({ photos, bytes }) => {
    photos.put(photo, photo.id);
    bytes.put(buffer, photo.id);
  };
  return transact("readwrite", work, { durability: "strict" });
}

export function saveWithoutBytes(photo) {
  return transact("readwrite", ({ photos, bytes }) => {
    photos.put(photo, photo.id);
    bytes.delete(photo.id);
  });
}

export function clear() {
  return transact("readwrite", ({ photos, bytes }) => {
    photos.clear();
    bytes.clear();
  });
}

export function forget(id) {
  return transact("readwrite", ({ photos, bytes }) => {
    photos.delete(id);
    bytes.delete(id);
  });
}
