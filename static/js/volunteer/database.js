// Transactions on one of the device's IndexedDB databases.
// None is ever upgraded: a tab that is still open would block that, and a page kept for offline use could not
// open the newer version. New kinds of data get a database of their own.

/** Returns `transact(mode, work, options)`. `work` gets the tables by name, and may return a request. */
export function database(name, tables) {
  let connection = null;

  function open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(name, 1);
      request.onupgradeneeded = () => tables.forEach((table) => request.result.createObjectStore(table));
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }

  async function transactOnce(mode, work, options) {
    connection ??= open();
    const transaction = (await connection).transaction(tables, mode, options);
    const request = work(Object.fromEntries(tables.map((table) => [table, transaction.objectStore(table)])));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  // Safari closes the connection of a page in the background, so a failure gets a new one.
  return (...details) =>
    transactOnce(...details).catch(() => {
      connection = null;
      return transactOnce(...details);
    });
}
