// Withdrawing a photo, wherever its parts have got to. It leaves the device at once, and the server when it can.
import { toast } from "../shared/toast.js";
import { changed, photos, remove } from "./photos.js";
import { notesOn, removeReport } from "./reports/outbox.js";
import { deleteIfThere, isRefusal, noteFailure } from "./sending/link.js";
import { recall, remember } from "./session.js";

const owed = () => recall().withdrawals ?? [];
const withdrawn = new Set(owed());
const otherTabs = new BroadcastChannel("withdrawals"); // They may hold the same photo, and send it.
let settling = null;

export const isWithdrawn = (id) => withdrawn.has(id);

export const withdrawalsToSend = () => new Set(owed()).size;

export async function withdraw(photo) {
  if (!photo.aside) deleteWhenPossible(photo.id); // Even with no row: a part may have arrived without its answer.
  otherTabs.postMessage(photo.id);
  await drop(photo.id);
}

async function drop(id) {
  withdrawn.add(id);
  notesOn(id).forEach(removeReport);
  if (photos.has(id)) await remove(photos.get(id));
}

otherTabs.onmessage = ({ data: id }) => drop(id);

export const deleteOnServer = (id) => deleteIfThere(`/api/v1/photos/${id}/`);

/** Noted on the device, so that it outlives a lost signal and a closed page. */
export function deleteWhenPossible(id) {
  remember({ withdrawals: [...owed(), id] });
  settleWithdrawals();
}

export function settleWithdrawals() {
  settling ??= sendWithdrawals().finally(() => (settling = null));
  return settling;
}

async function sendWithdrawals() {
  while (owed().length) {
    const [id] = owed();
    try {
      await deleteOnServer(id);
    } catch (error) {
      if (!isRefusal(error)) {
        noteFailure(error);
        return changed(); // They stay owed.
      }
      withdrawn.delete(id); // So the list shows it again.
      toast({ tone: "bad", text: error.message });
    }
    // An id is owed twice when a part overtook its first deletion.
    remember({ withdrawals: owed().filter((each, at, all) => at !== all.indexOf(id)) });
    changed();
  }
}
