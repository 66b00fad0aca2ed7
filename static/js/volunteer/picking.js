// Photos that are picked or dropped, singly or as folders.
import { IS_DESK, link } from "./link.js";
import { add, changed, hasBytes, isUnsent, keep, photos } from "./photos.js";
import { page } from "./session.js";

// Picked files are on the device already, so a whole drone card is not copied a second time.
const KEPT_BYTES_AT_ONCE = 300e6;
const HEAD_START_MS = 3000;
const SAMPLE_BYTES = 32_768;
const CLUTTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;

/** Tells a file that was picked before, so that picking a folder again carries on where it stopped. */
async function fingerprint(file) {
  const starts = [0, Math.floor(file.size / 2), Math.max(0, file.size - SAMPLE_BYTES)];
  const sample = new Blob(starts.map((start) => file.slice(start, start + SAMPLE_BYTES)));
  let hash = 0;
  for (const byte of new Uint8Array(await sample.arrayBuffer()))
    hash = Math.imul(hash ^ byte, 16_777_619) + 1;
  return `${page.apiUrl} ${file.name} ${file.size} ${hash}`;
}

export function destination() {
  return { apiUrl: page.apiUrl, selectedOnly: page.selectedOnly };
}

/** `named` holds [path, file] pairs. Returns how many had been added before. */
export async function addFiles(named) {
  const earlier = new Map(
    [...photos.values()].filter((each) => !each.aside).map((each) => [each.entry?.fingerprint, each]),
  );
  const files = named.filter(([name]) => !CLUTTER.test(name));
  files.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const [added, pickedAt] = [[], Date.now()];
  for (const [name, file] of files) {
    const mark = await fingerprint(file).catch(() => null);
    const known = mark && earlier.get(mark);
    if (known && (hasBytes(known) || !isUnsent(known))) continue;
    const photo = known
      ? Object.assign(known, { file })
      : add(file, { ...destination(), name, pickedAt, fingerprint: mark });
    changed(photo);
    added.push(photo);
  }
  if (added.reduce((sum, photo) => sum + photo.entry.size, 0) <= KEPT_BYTES_AT_ONCE) keepAll(added);
  return files.length - added.length;
}

async function keepAll(added) {
  // At a desk most will have gone before a copy could be of use.
  if (IS_DESK && !link.isDown) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
  for (const photo of added.reverse()) await keep(photo);
}

/** The path within the folder that was chosen, as `triselect select` names it. */
function within(path) {
  return path.replace(/^\/?[^/]+\//, "").replace(/^\//, "");
}

export function chosenIn(input) {
  const named = [...input.files].map((file) => [within(file.webkitRelativePath || file.name), file]);
  input.value = "";
  return named;
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(new File([], entry.name))));
    return [[within(entry.fullPath), file]];
  }
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject)); // 100 at a time.
    if (!batch.length) return found;
    for (const child of batch) found.push(...(await filesUnder(child)));
  }
}

export async function droppedIn(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : [[file.name, file]];
  });
  return (await Promise.all(found)).flat();
}
