// Correcting and withdrawing photos, whether or not the server has them yet.
import { api } from "../api.js";
import { deadline, isRefusal } from "./link.js";
import { remove, update } from "./photos.js";
import { page, refreshSoon, withdraw, withdrawWhenPossible, withdrawn } from "./session.js";
import { fill, gettext, ngettext } from "./text.js";
import { toast } from "./toast.js";

export function problemText(error) {
  return isRefusal(error) ? error.message : gettext("No signal. Try again when it is back.");
}

/** A photo that is still in the queue takes its correction along. */
export async function correct(chosen, values) {
  const queue = (photo) => update(photo, { correction: { ...photo.entry.correction, ...values } });
  const known = chosen.filter((photo) => photo.row && !photo.entry?.correction);
  try {
    const body = { ids: known.map((photo) => photo.id), ...values };
    if (known.length) await api(`${page.apiUrl}corrections/`, { method: "POST", body, signal: deadline() });
  } catch (error) {
    if (isRefusal(error) || known.some((photo) => !photo.entry)) throw error;
    known.length = 0;
  }
  await Promise.all(chosen.filter((photo) => !known.includes(photo) && !photo.aside).map(queue));
  refreshSoon();
}

export async function withdrawPhotos(chosen) {
  const count = chosen.length;
  const question = ngettext(
    "Withdraw this photo? It is deleted for good.",
    "Withdraw %(count)s photos? They are deleted for good.",
    count,
  );
  if (chosen.some((photo) => !photo.aside) && !confirm(fill(question, { count }))) return;
  try {
    for (const photo of chosen) {
      // A part may have arrived without its answer, so the server is asked even with no row.
      if (photo.row) await withdraw(photo.id);
      else if (!photo.aside) withdrawWhenPossible(photo.id);
      withdrawn.add(photo.id);
      await remove(photo);
    }
  } catch (error) {
    toast({ tone: "bad", text: problemText(error) });
  }
}
