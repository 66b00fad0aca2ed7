// The queue on the device, in IndexedDB: an entry for each photo, with its bytes kept apart.
// Bytes are ArrayBuffers, because Safari loses Blobs.

const STORES = ["entries", "bytes"];
let connection;

function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("triselect", 1);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function attempt(mode, work) {
  const database = await (connection ??= open());
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORES, mode);
    const request = work(...STORES.map((name) => transaction.objectStore(name)));
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Safari closes the connection of a page in the background, so a failure gets a new one. */
function transact(mode, work) {
  return attempt(mode, work).catch(() => {
    connection = null;
    return attempt(mode, work);
  });
}

export const allEntries = () => transact("readonly", (entries) => entries.getAll());

export const idsWithBytes = () => transact("readonly", (_, bytes) => bytes.getAllKeys());

export const bytesOf = (id) => transact("readonly", (_, bytes) => bytes.get(id));

export const saveEntry = (entry) => transact("readwrite", (entries) => entries.put(entry, entry.id));

export function saveWithBytes(entry, buffer) {
  return transact("readwrite", (entries, bytes) => {
    entries.put(entry, entry.id);
    bytes.put(buffer, entry.id);
  });
}

export function saveWithoutBytes(entry) {
  return transact("readwrite", (entries, bytes) => {
    entries.put(entry, entry.id);
    bytes.delete(entry.id);
  });
}

export const forget = (id) => transact("readwrite", (...stores) => stores.forEach((each) => each.delete(id)));
