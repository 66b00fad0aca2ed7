// The queue on the device, in IndexedDB: {id, entry, row} for each photo, with its bytes kept apart.
// Bytes are ArrayBuffers, because Safari loses Blobs.

const TABLES = ["photos", "bytes"];
let connection = null;

/** Unless it `isLasting`, a browser may clear it for room, and Safari after seven days without a visit. */
export const storage = { isLasting: false };

async function noteLasting(answer) {
  storage.isLasting = Boolean(await answer?.catch(() => false));
}

export const learnIfLasting = () => noteLasting(navigator.storage?.persisted());

export const askToLast = () => noteLasting(navigator.storage?.persist());

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("triselect", 1);
    request.onupgradeneeded = () => TABLES.forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function transactOnce(mode, work, options) {
  connection ??= open();
  const transaction = (await connection).transaction(TABLES, mode, options);
  const request = work({ photos: transaction.objectStore("photos"), bytes: transaction.objectStore("bytes") });
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Safari closes the connection of a page in the background, so a failure gets a new one. */
function transact(mode, work, options) {
  return transactOnce(mode, work, options).catch(() => {
    connection = null;
    return transactOnce(mode, work, options);
  });
}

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
