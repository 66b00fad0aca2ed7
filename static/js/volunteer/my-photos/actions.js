// Correcting, moving and withdrawing photos, whether or not the server has them yet.
import { api } from "../../shared/api.js";
import { toast } from "../../shared/toast.js";
import { bodyOf, combined } from "../corrections.js";
import { currentFix } from "../guidance/sensors.js";
import { askForTarget } from "../guidance/targets.js";
import { takeRow, update } from "../photos.js";
import { refreshSoon } from "../rows.js";
import { deadline, isRefusal, link, problemText } from "../sending/link.js";
import { page } from "../session.js";
import { fill, gettext, ngettext } from "../text.js";
import { withdraw } from "../withdrawals.js";

/** A correction that cannot be sent now waits in the queue, if its photo was added on this device. */
export async function correct(chosen, values) {
  const queue = (photo) => update(photo, { correction: combined(photo.entry.correction, values) });
  // One correction must not overtake another.
  const mustQueue = (photo) => !photo.row || photo.entry?.correction;
  const direct = chosen.filter((photo) => !mustQueue(photo));
  await Promise.all(chosen.filter(mustQueue).map(queue));
  try {
    const body = { ids: direct.map((photo) => photo.id), ...bodyOf(values) };
    if (direct.length) await api(`${page.apiUrl}corrections/`, { method: "POST", body, signal: deadline() });
  } catch (error) {
    if (isRefusal(error) || direct.some((photo) => !photo.entry)) throw error;
    await Promise.all(direct.map(queue));
  }
  refreshSoon();
}

/** With no `task`, the server sorts it. One that is still on the device takes the choice along. */
async function move(photo, task) {
  if (!photo.row && (!photo.isSending || link.isDown)) {
    return update(photo, { browser: { ...photo.entry.browser, task, chosen: Boolean(task) } });
  }
  try {
    takeRow(await api(`/api/v1/photos/${photo.id}/target/`, { method: "PUT", body: { task: task ?? null }, signal: deadline() }));
    refreshSoon();
  } catch (error) {
    toast({ tone: "bad", text: problemText(error) });
  }
}

export function askToMove(photo, record) {
  const place = record.lat == null ? currentFix() : record;
  if (!place) return toast({ tone: "warn", text: gettext("Place the photo on the map first.") });
  askForTarget(place, gettext("What does this photo show?"), { onChoice: (task) => move(photo, task), isOffered: () => true });
}

export async function askToWithdraw(chosen) {
  const count = chosen.length;
  const question = ngettext(
    "Withdraw this photo? It is deleted for good.",
    "Withdraw %(count)s photos? They are deleted for good.",
    count,
  );
  if (chosen.some((photo) => !photo.aside) && !confirm(fill(question, { count }))) return;
  await Promise.all(chosen.map(withdraw));
}
