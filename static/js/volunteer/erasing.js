// "Delete all my data": on the server, on the device, and in every tab that is open.
import { api } from "../shared/api.js";
import { toast } from "../shared/toast.js";
import { forgetPages } from "./offline.js";
import { removeAll } from "./photos.js";
import { removeAllReports } from "./reports/outbox.js";
import { deadline, problemText } from "./sending/link.js";
import { gettext } from "./text.js";

const otherTabs = new BroadcastChannel("erasing");

async function eraseHere() {
  await removeAll();
  await removeAllReports();
  await forgetPages();
  location.replace("/explore/");
}

otherTabs.onmessage = eraseHere;

export async function askToErase() {
  if (!confirm(gettext("Delete all your photos and reports, in every task on this site? This cannot be undone."))) return;
  try {
    await api("/api/v1/me/", { method: "DELETE", signal: deadline() });
  } catch (error) {
    // 401: the server knows nobody by this cookie, as when an earlier answer was lost.
    if (error.status !== 401) return toast({ tone: "bad", text: problemText(error) });
  }
  otherTabs.postMessage(null);
  await eraseHere();
}
