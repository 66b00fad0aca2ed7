// Sidecars and GPX tracks that are picked with photos, or after them. The server reads and pairs them.
import { api } from "../../shared/api.js";
import { toast } from "../../shared/toast.js";
import { pause } from "../clock.js";
import { allPhotos, changed, photos, takeRow } from "../photos.js";
import { deadline, isRefusal } from "../sending/link.js";
import { join, page } from "../session.js";
import { fill, gettext, ngettext } from "../text.js";

const FILES_AT_ONCE = 50;
const BYTES_AT_ONCE = 500_000;
const LOOK_AGAIN_MS = 200;
const RETRY_MS = 3000;
let picksUnderWay = 0;

/** Its place in the order in which the server wants the kinds, or −1. */
const kindOf = (name) => page.sidecarSuffixes.findIndex((suffix) => name.toLowerCase().endsWith(suffix));

export const isSidecar = (name) => kindOf(name) >= 0;

/** Sidecars are held only in memory, so leaving the page would lose them. */
export const hasUnsentSidecars = () => picksUnderWay > 0;

/** `named` are [path, file] pairs. With no `picked` photos, they are for those sent earlier. */
export async function addSidecars(named, picked) {
  if (!named.length) return;
  picksUnderWay += 1;
  changed();
  const awaited = picked ?? allPhotos();
  while (awaited.some(awaitsItsRow)) await pause(LOOK_AGAIN_MS);
  const described = new Set();
  const unused = [];
  for (const batch of batchesOf(named)) {
    const answer = await sendPatiently(batch, picked?.map((photo) => photo.id));
    for (const row of answer.photos) {
      described.add(row.id);
      if (photos.has(row.id)) takeRow(row);
    }
    unused.push(...answer.unused);
  }
  picksUnderWay -= 1;
  changed();
  toast(summary(described.size, unused));
}

const awaitsItsRow = (photo) => photos.has(photo.id) && !photo.row && photo.nextPart;
const bytesIn = (batch) => batch.reduce((sum, [, file]) => sum + (file?.size ?? 0), 0);

function batchesOf(named) {
  const batches = [];
  for (const each of [...named].sort(([a], [b]) => kindOf(a) - kindOf(b))) {
    const last = batches[batches.length - 1];
    if (last && last.length < FILES_AT_ONCE && bytesIn([...last, each]) <= BYTES_AT_ONCE) last.push(each);
    else batches.push([each]);
  }
  return batches;
}

async function sendPatiently(batch, ids) {
  const body = new FormData();
  body.append("only_if_near", true); // A track may run to the volunteer's home.
  if (ids) body.append("photos", JSON.stringify(ids));
  for (const [name, file] of batch) {
    // A file that has gone would look like a dead link. Sent empty, it is reported as damaged.
    const bytes = await file?.arrayBuffer().catch(() => null);
    body.append("name", name);
    body.append("file", new Blob(bytes ? [bytes] : []), "sidecar");
  }
  for (;;) {
    try {
      await join();
      return await api(`${page.apiUrl}sidecars/`, { method: "POST", body, signal: deadline(bytesIn(batch)) });
    } catch (error) {
      if (isRefusal(error)) return { photos: [], unused: batch.map(([name]) => ({ name, cause: error.message })) };
      await pause(RETRY_MS);
    }
  }
}

function summary(count, unused) {
  const used = ngettext("%(count)s photo got values from a sidecar or track", "%(count)s photos got values from sidecars or tracks", count);
  const lines = count || !unused.length ? [fill(used, { count })] : [];
  if (unused.length) lines.push(fill(gettext("%(name)s was not used: %(cause)s"), unused[0]));
  if (unused.length > 1) lines.push(fill(gettext("Files not used: %(count)s"), { count: unused.length }));
  return { tone: unused.length ? "warn" : "good", text: lines.join(" · ") };
}
