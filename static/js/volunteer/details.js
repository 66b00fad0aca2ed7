// One photo: its verdict, each value with its source, and what can be done with it.
import { el } from "../dom.js";
import { withdrawPhotos } from "./corrections.js";
import { openCorrection } from "./correction-form.js";
import { link } from "./link.js";
import { fileOf, hasBytes, isHeld, onChange, photos, update } from "./photos.js";
import { previewOf } from "./pictures.js";
import { originalNote, statusOf } from "./status.js";
import { gettext, megabytes, number } from "./text.js";

const SOURCES = {
  file: gettext("from the file"),
  browser: gettext("measured by the browser"),
  typed: gettext("corrected by hand"),
  matched: gettext("from a matching photo"),
  assumed: gettext("assumed"),
};
const dialog = document.getElementById("details");
const part = (name) => dialog.querySelector(`[data-part=${name}]`);
let open;
let drawing = Promise.resolve();

/** A picture that is on the device costs no data. */
export function pictureUrl(photo) {
  const { thumbnail } = photo.entry ?? {};
  if (thumbnail)
    return (photo.thumbnailUrl ??= URL.createObjectURL(new Blob([thumbnail], { type: "image/jpeg" })));
  if (!photo.row?.thumbnail_url && (isHeld(photo) || link.isDown) && hasBytes(photo)) makeThumbnail(photo);
  return photo.row?.thumbnail_url ?? null;
}

/** For a photo that is not going anywhere yet; one at a time, as each takes much memory. */
function makeThumbnail(photo) {
  if (photo.isDrawn) return;
  photo.isDrawn = true;
  drawing = drawing.then(async () => {
    const made = !photo.row?.thumbnail_url && (await previewOf(await fileOf(photo).catch(() => null), true));
    if (made) await update(photo, { thumbnail: made.thumbnail });
  });
}

export function lacksPosition({ row, entry, aside }) {
  if (aside || entry?.correction?.lat != null) return false;
  return row ? row.lat === null : Boolean(entry.isShot) && entry.browser.lat == null;
}

/** The [label, action] pairs that deal with what is wrong with a photo. */
export function actionsFor(photo) {
  const checks = photo.row?.verdict.checks ?? [];
  const isFileAtFault = checks.some((check) => ["format", "resolution"].includes(check));
  const needsPin = lacksPosition(photo) && !isFileAtFault;
  const isCorrectable = checks.length > 0 && !isFileAtFault;
  return [
    isHeld(photo) && hasBytes(photo) && [gettext("Send anyway"), () => update(photo, { anyway: true })],
    photo.entry?.refusal && [gettext("Try again"), () => update(photo, { refusal: null, isLost: false })],
    needsPin && [gettext("Place on the map"), () => openCorrection([photo])],
    !needsPin && isCorrectable && [gettext("Correct"), () => openCorrection([photo])],
  ].filter(Boolean);
}

function valuesOf({ row, entry }) {
  const record = row ?? {
    ...entry.browser,
    heading_deg: entry.browser?.magnetic_heading_deg,
    ...entry.correction,
  };
  const known = (field, text) => {
    if (record[field] == null) return [row ? gettext("Not known") : "–"];
    return [
      text(record[field]),
      SOURCES[row ? row.sources[field] : entry.correction?.[field] == null ? "browser" : "typed"],
    ];
  };
  const accuracy = record.accuracy_m ? ` ± ${number(record.accuracy_m)} m` : "";
  const size = entry?.size || row?.size_bytes;
  const file = [
    row?.format?.toUpperCase(),
    row?.width_px && `${row.width_px} × ${row.height_px}`,
    size && megabytes(size),
  ];
  return [
    [gettext("Position"), ...known("lat", (lat) => `${lat.toFixed(5)}, ${record.lon.toFixed(5)}${accuracy}`)],
    [gettext("Direction"), ...known("heading_deg", (degrees) => `${number(degrees)}°`)],
    [gettext("Height"), ...known("height_m", (metres) => `${number(metres, 1)} m`)],
    [
      gettext("Time"),
      ...known("taken_at", (time) => time.replace(/T(.{8})[.\d]*/, " $1 UTC").replace("Z", "")),
    ],
    [gettext("File"), file.filter(Boolean).join(" · "), originalNote(open)],
    ...(row ? [[gettext("Credit"), row.credit || gettext("No name"), row.licence_name]] : []),
  ];
}

function draw() {
  const [status, url] = [statusOf(open), open.row?.thumbnail_url ?? pictureUrl(open)];
  part("name").textContent = open.row?.file ?? open.entry.name;
  part("picture").hidden = !url;
  if (url && part("picture").getAttribute("src") !== url) part("picture").src = url;
  Object.assign(part("status"), { className: `notice ${status.tone}`, textContent: status.text });
  const line = ([name, value, source]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value, source && el("small", { class: "muted" }, source)));
  part("values").replaceChildren(...(open.aside ? [] : valuesOf(open)).map(line));
  part("correct").hidden = Boolean(open.aside);
  part("save").hidden = !(open.entry?.isShot && hasBytes(open));
}

export function openDetails(photo) {
  open = photo;
  draw();
  dialog.showModal();
}

onChange((photo) => {
  if (dialog.open && photo === open) photos.has(photo.id) ? draw() : dialog.close();
});
part("correct").onclick = () => openCorrection([open]);
part("withdraw").onclick = () => withdrawPhotos([open]);
part("save").onclick = async () =>
  el("a", { href: URL.createObjectURL(await fileOf(open)), download: open.entry.name }).click();
