// Withdrawing a photo, wherever its parts have got to.
import { api } from "../api.js";
import { photos, remove } from "./photos.js";
import { deadline } from "./sending/link.js";
import { recall, remember } from "./session.js";

const withdrawn = new Set();
const otherTabs = new BroadcastChannel("withdrawals"); // They may hold the same photo, and send it.
const owed = () => recall().withdrawals ?? [];

export const isWithdrawn = (id) => withdrawn.has(id);

/** Throws, and leaves the photo, when the server is known to have it and cannot be reached. */
export async function withdraw(photo) {
  if (photo.row) await deleteOnServer(photo.id);
  else if (!photo.aside) deleteWhenPossible(photo.id); // A part may have arrived without its answer.
  otherTabs.postMessage(photo.id);
  await drop(photo.id);
}

async function drop(id) {
  withdrawn.add(id);
  if (photos.has(id)) await remove(photos.get(id));
}

otherTabs.onmessage = ({ data: id }) => drop(id);

export async function deleteOnServer(id) {
  try {
    await api(`/api/v1/photos/${id}/`, { method: "DELETE", signal: deadline() });
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}

/** Noted on the device, so that it outlives a lost signal and a closed page. */
export function deleteWhenPossible(id) {
  remember({ withdrawals: [...owed(), id] });
  deleteOnServer(id).catch(() => {});
}

export async function settleWithdrawals() {
  for (const id of owed()) {
    try {
      await deleteOnServer(id);
      remember({ withdrawals: owed().filter((each) => each !== id) });
    } catch {
      return; // They stay owed.
    }
  }
}
