// Queues a photo that was just taken, and tells the volunteer what became of it.
import { newId } from "../../shared/ids.js";
import { toast } from "../../shared/toast.js";
import { isAtNewPlace, notePhoto } from "../guidance/route.js";
import { targetBeside } from "../guidance/targets.js";
import { openCorrection } from "../my-photos/correction-form.js";
import { lacksPosition, statusOf } from "../my-photos/status.js";
import { add, keep, onChange, photos } from "../photos.js";
import { link } from "../sending/link.js";
import { askToLast } from "../store.js";
import { destination } from "./picking.js";

const lastSaid = new Map(); // For each shot that has had no outcome yet.
let unplaced = null;

/** Resolves once the photo is stored on the device, if it can be. */
export async function addShot(file, reading, thumbnail) {
  const id = newId();
  const name = file.name ?? `photo-${reading.taken_at.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.jpg`;
  const browser = { ...reading, ...notePhoto(id, reading) };
  // A new place may be far from every task.
  const subject = isAtNewPlace() ? { anyway: true } : { beside: targetBeside(reading) };
  const photo = add(file, { ...destination, ...subject, name, browser, thumbnail, isShot: true }, id);
  lastSaid.set(photo, "");
  askToLast(); // Not awaited: Firefox asks its user.
  await keep(photo);
  return photo;
}

/** Toasts a shot's status until its first outcome. A later toast would seem to be about a newer shot. */
function tell(photo) {
  if (!lastSaid.has(photo)) return;
  const hasNews = photo.row || photo.aside || photo.isHeld || photo.entry.refusal || (link.isDown && !photo.isSending);
  if (!hasNews) return;
  const status = statusOf(photo);
  const said = lastSaid.get(photo);
  if (status.text !== said) toast(status);
  lastSaid.set(photo, status.text);
  if (photo.row?.advice && photo.row.outcome !== "pending") lastSaid.delete(photo);
  if (!said && lacksPosition(photo)) {
    unplaced = photo;
    askForPin();
  }
}

/** The latest shot with no position is asked about once no dialog is open; others wait in My photos. */
export function askForPin() {
  if (!unplaced || document.querySelector("dialog[open]")) return;
  const photo = unplaced;
  unplaced = null;
  if (photos.has(photo.id) && lacksPosition(photo)) openCorrection([photo]);
}

onChange(tell);
