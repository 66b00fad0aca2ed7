// One photo: its verdict, each value with its source, and what can be done with it.
import { byId, el } from "../../shared/dom.js";
import { coordinates, number } from "../../shared/words.js";
import { briefingOf, taskOf } from "../briefing.js";
import { fileOf, onChange, photos } from "../photos.js";
import { addTypedNote, drawNotes } from "../reports/notes.js";
import { atThePlace } from "../rows.js";
import { saveCopy } from "../saving.js";
import { page } from "../session.js";
import { openSheet } from "../sheets.js";
import { gettext, megabytes } from "../text.js";
import { askToMove, askToWithdraw } from "./actions.js";
import { openCorrection } from "./correction-form.js";
import { partsNote, statusOf } from "./status.js";
import { pictureUrl, setPicture } from "./thumbnails.js";

const SOURCES = {
  file: gettext("from the file"),
  browser: gettext("measured by the browser"),
  typed: gettext("corrected by hand"),
  sidecar: gettext("from its sidecar file"),
  track: gettext("from a GPS track"),
  matched: gettext("from a matching photo"),
  assumed: gettext("assumed"),
};
const dialog = byId("details");
const part = (name) => dialog.querySelector(`[data-part=${name}]`);
let shown = null;

/** Until the server has read the file, only what was measured or typed here is known. */
function recordOf({ row, entry }) {
  if (row) return atThePlace(row);
  const typed = entry.correction ?? {};
  const values = { ...entry.browser, heading_deg: entry.browser?.magnetic_heading_deg, ...typed };
  const sources = Object.keys(values).map((field) => [field, field in typed ? "typed" : "browser"]);
  return { ...values, sources: Object.fromEntries(sources) };
}

function fileText({ row, entry }) {
  const size = entry?.size || row?.size_bytes;
  const pixels = row?.width_px && `${row.width_px} × ${row.height_px}`;
  return [row?.format?.toUpperCase(), pixels, size && megabytes(size)].filter(Boolean).join(" · ");
}

function line(label, value, note) {
  return el("div", {}, el("dt", {}, label), el("dd", {}, value, note && el("small", { class: "muted" }, note)));
}

function linesOf(photo) {
  const { row } = photo;
  const record = recordOf(photo);
  const valueLine = (label, field, format) => {
    if (record[field] == null) return line(label, row ? gettext("Not known") : "–");
    return line(label, format(record[field]), SOURCES[record.sources[field]]);
  };
  const accuracy = record.accuracy_m ? ` ± ${number(record.accuracy_m)} m` : "";
  const lines = [
    valueLine(gettext("Position"), "lat", () => coordinates(record) + accuracy),
    valueLine(gettext("Direction"), "heading_deg", (degrees) => `${number(degrees)}°`),
    valueLine(gettext("Height"), "height_m", (metres) => `${number(metres, 1)} m`),
    valueLine(gettext("Time"), "taken_at", timeText),
    record.other_taken_at && line(gettext("Or"), timeText(record.other_taken_at), gettext("by its other clock")),
    line(gettext("File"), fileText(photo), partsNote(photo)),
  ];
  if (row) lines.push(line(gettext("Credit"), row.credit || gettext("No name"), row.licence_name));
  return lines.filter(Boolean);
}

/** The clock at the place, not the reader's. A time that was just typed has no offset yet. */
function timeText(isoTime) {
  const offset = isoTime.match(/[+-]\d\d:\d\d$/);
  return isoTime.slice(0, 19).replace("T", " ") + (offset ? ` UTC${offset[0]}` : "");
}

function draw() {
  const status = statusOf(shown);
  part("name").textContent = shown.name;
  setPicture(part("picture"), shown.row?.thumbnail_url ?? pictureUrl(shown));
  Object.assign(part("status"), { className: `notice ${status.tone}`, textContent: status.text });
  part("values").replaceChildren(...(shown.aside ? [] : linesOf(shown)));
  const target = shown.row?.task_title ?? briefingOf(taskOf(shown)).title;
  part("target").hidden = Boolean(page.task || shown.aside);
  part("target-title").textContent = target ?? gettext("No target yet");
  drawNotes(shown);
  part("correct").hidden = Boolean(shown.aside);
  part("save").hidden = !(shown.entry?.isShot && shown.hasBytes);
}

export function openDetails(photo) {
  shown = photo;
  draw();
  openSheet(dialog);
}

export async function saveCopyOf(photo) {
  const file = await fileOf(photo);
  if (file) saveCopy(file, photo.name);
}

onChange((photo) => {
  if (!dialog.open || (photo && photo !== shown)) return;
  if (photos.has(shown.id)) draw();
  else dialog.close();
});
part("correct").onclick = () => openCorrection([shown]);
dialog.addEventListener("close", () => photos.has(shown.id) && addTypedNote());
part("move").onclick = () => askToMove(shown, recordOf(shown));
part("withdraw").onclick = () => askToWithdraw([shown]);
part("save").onclick = () => saveCopyOf(shown);
