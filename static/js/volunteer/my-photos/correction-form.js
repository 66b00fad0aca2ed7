// The form that sets the position, direction, height or time of one photo or many.
import { byId, el } from "../../shared/dom.js";
import { writePlace } from "../../shared/forms.js";
import { createMap, positionNear, sectorLayer } from "../../shared/map.js";
import { currentFix } from "../guidance/sensors.js";
import { targetsNear } from "../guidance/targets.js";
import { headingIcon, wayTo } from "../guidance/way.js";
import { atThePlace } from "../rows.js";
import { problemText } from "../sending/link.js";
import { page, recall } from "../session.js";
import { openSheet } from "../sheets.js";
import { fill, gettext, ngettext, shortened } from "../text.js";
import { correct } from "./actions.js";

const UNDO = { lat: null, lon: null, heading_deg: null, height_m: null, taken_at: null, clock_shift_seconds: null };
const WORLD = [[-50, -150], [60, 150]];
const dialog = byId("correction");
const form = dialog.querySelector("form");
const fields = form.elements;
const part = (name) => dialog.querySelector(`[data-part=${name}]`);
const numberIn = (name) => (fields[name].value ? fields[name].valueAsNumber : null);
const pin = L.marker([0, 0], { icon: headingIcon("pin"), draggable: true, keyboard: false });
let chosen = [];
let map = null;
let sectors = null;

/** Only once it is needed, since a map fetches tiles. */
function prepareMap() {
  map = createMap(part("map").firstElementChild);
  sectors = sectorLayer(map);
  pin.on("dragend", () => place(pin.getLatLng()));
  map.on("click", ({ latlng }) => place(latlng));
}

function place(latlng) {
  writePlace(form, latlng);
  drawPin();
}

function pinned() {
  return fields.lat.value && fields.lon.value ? { lat: numberIn("lat"), lon: numberIn("lon") } : null;
}

function drawPin() {
  const at = pinned();
  for (const name of ["lat", "lon"]) fields[name].required = Boolean(fields.lat.value || fields.lon.value);
  part("face").disabled = !at;
  if (!at) return pin.remove();
  pin.setLatLng(positionNear(at.lat, at.lon, map.getCenter().lng)).addTo(map);
  pin.options.icon.point(numberIn("heading_deg"));
}

/** Each value is also its field's default, which tells later what was changed. */
function fillIn(known) {
  const values = {
    lat: known.lat?.toFixed(6),
    lon: known.lon?.toFixed(6),
    heading_deg: known.heading_deg?.toFixed(0),
    height_m: known.height_m?.toFixed(1),
    taken_at: known.taken_at?.slice(0, 19),
    shift_hours: known.clock_shift_seconds ? known.clock_shift_seconds / 3600 : null,
  };
  for (const [name, value] of Object.entries(values)) {
    fields[name].value = value ?? "";
    fields[name].defaultValue = fields[name].value;
  }
}

export function openCorrection(photos) {
  chosen = photos.filter((photo) => !photo.aside);
  const count = chosen.length;
  if (!count) return;
  const { row, entry } = chosen[0];
  fillIn(count === 1 ? { ...(row ? atThePlace(row) : entry.browser), ...entry?.correction } : {});
  part("title").textContent = fill(ngettext("Correct this photo", "Correct %(count)s photos", count), { count });
  part("problem").replaceChildren();
  part("here").hidden = !currentFix();
  openSheet(dialog);
  if (!map) prepareMap();
  map.invalidateSize();
  const coverage = recall().guidance?.coverage ?? page.coverage;
  const bounds = coverage ? sectors.draw(coverage) : L.latLngBounds(page.bounds ?? WORLD);
  if (pinned()) bounds.extend([numberIn("lat"), numberIn("lon")]);
  map.fitBounds(bounds, { animate: false, maxZoom: 19 });
  drawPin();
}

/** Only what was changed is sent, so the other values keep their sources. */
function changes() {
  const isChanged = (name) => fields[name].value !== fields[name].defaultValue;
  const values = {};
  if (isChanged("lat") || isChanged("lon")) Object.assign(values, { lat: numberIn("lat"), lon: numberIn("lon") });
  for (const name of ["heading_deg", "height_m"].filter(isChanged)) values[name] = numberIn(name);
  if (isChanged("taken_at")) values.taken_at = fields.taken_at.value || null;
  const emptied = Object.keys(values).filter((name) => values[name] === null);
  if (emptied.length) values.unknown = emptied;
  if (isChanged("shift_hours")) values.clock_shift_seconds = Math.round(3600 * (numberIn("shift_hours") ?? 0));
  return values;
}

async function save(values) {
  try {
    if (Object.keys(values).length) await correct(chosen, values);
    dialog.close();
  } catch (error) {
    showNotice(problemText(error), "bad");
  }
}

function showNotice(text, tone = "") {
  part("problem").replaceChildren(el("p", { class: `notice ${tone}` }, text));
  part("problem").scrollIntoView({ block: "center" });
}

async function faceNearestTarget() {
  const at = pinned();
  try {
    const [target] = page.coverage ? [page.coverage] : await targetsNear(at);
    if (!target) return;
    fields.heading_deg.value = wayTo(at, target).bearingDeg.toFixed(0);
    if (target.title) showNotice(fill(gettext("Facing %(title)s"), { title: shortened(target.title) }));
    drawPin();
  } catch (error) {
    showNotice(problemText(error), "bad");
  }
}

form.oninput = drawPin;
form.onsubmit = (event) => {
  event.preventDefault();
  save(changes());
};
part("undo").onclick = () => save(UNDO);
part("here").onclick = () => {
  const fix = currentFix();
  if (!fix) return;
  map.panTo([fix.lat, fix.lon], { animate: false });
  place(L.latLng(fix));
};
part("face").onclick = faceNearestTarget;
