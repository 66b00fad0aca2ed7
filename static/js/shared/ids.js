// Ids that a client makes, so that the server can tell a repeat.

/** `crypto.randomUUID` is missing on plain HTTP. */
export function newId() {
  const random = crypto.getRandomValues(new Uint8Array(36));
  const digit = (kind, place) => (kind === "x" ? random[place] % 16 : 8 + (random[place] % 4)).toString(16);
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}
