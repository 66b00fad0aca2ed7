// The form that sets the position, direction, height or time of one photo or many.
import { el } from "../dom.js";
import { createMap, sectorLayer } from "../map.js";
import { correct, problemText } from "./corrections.js";
import { currentFix } from "./sensors.js";
import { notes, page } from "./session.js";
import { fill, ngettext } from "./text.js";
import { headingIcon, wayTo } from "./way.js";

const UNDO = {
  lat: null,
  lon: null,
  heading_deg: null,
  height_m: null,
  taken_at: null,
  clock_shift_seconds: 0,
};
const dialog = document.getElementById("correction");
const form = dialog.querySelector("form");
const part = (name) => dialog.querySelector(`[data-part=${name}]`);
const fields = form.elements;
let [chosen, layout, map, sectors, pin] = [[]];

function prepareMap() {
  map = createMap(part("map").firstElementChild);
  sectors = sectorLayer(map);
  pin = L.marker([0, 0], { icon: headingIcon("pin"), draggable: true, keyboard: false });
  pin.on("dragend", () => place(pin.getLatLng().wrap()));
  map.on("click", ({ latlng }) => place(latlng.wrap()));
}

function place({ lat, lng }) {
  [fields.lat.value, fields.lon.value] = [lat.toFixed(6), lng.toFixed(6)];
  drawPin();
}

function pinned() {
  return fields.lat.value && fields.lon.value
    ? { lat: fields.lat.valueAsNumber, lon: fields.lon.valueAsNumber }
    : null;
}

function drawPin() {
  const at = pinned();
  part("face").disabled = !at || !layout;
  if (!at) return pin.remove();
  pin.setLatLng([at.lat, at.lon + 360 * Math.round((map.getCenter().lng - at.lon) / 360)]).addTo(map);
  pin.options.icon.point(fields.heading_deg.value ? fields.heading_deg.valueAsNumber : null);
}

export function openCorrection(photos) {
  chosen = photos.filter((photo) => !photo.aside);
  if (!chosen.length) return;
  const [count, [first]] = [chosen.length, chosen];
  const known = count === 1 ? { ...(first.row ?? first.entry.browser), ...first.entry?.correction } : {};
  part("title").textContent = fill(ngettext("Correct this photo", "Correct %(count)s photos", count), {
    count,
  });
  const shown = {
    lat: known.lat?.toFixed(6),
    lon: known.lon?.toFixed(6),
    heading_deg: known.heading_deg?.toFixed(0),
    height_m: known.height_m?.toFixed(1),
    taken_at: known.taken_at?.slice(0, 19),
    shift_hours: first.row?.clock_shift_seconds && count === 1 ? first.row.clock_shift_seconds / 3600 : null,
  };
  form.reset();
  for (const [name, value] of Object.entries(shown)) {
    fields[name].value = value ?? "";
    fields[name].dataset.before = fields[name].value;
  }
  part("problem").replaceChildren();
  part("here").hidden = !currentFix();
  dialog.showModal();
  if (!map) prepareMap();
  map.invalidateSize();
  layout = notes().guidance?.coverage ?? page.coverage;
  const bounds = layout
    ? sectors.draw(layout)
    : L.latLngBounds(
        page.bounds ?? [
          [-50, -150],
          [60, 150],
        ],
      );
  if (pinned()) bounds.extend([known.lat, known.lon]);
  map.fitBounds(bounds, { animate: false, maxZoom: 19 });
  drawPin();
}

/** Only what was changed is sent, so the other values keep their sources. */
function changes() {
  const isChanged = (name) => fields[name].value !== fields[name].dataset.before;
  const numberIn = (name) => (fields[name].value ? fields[name].valueAsNumber : null);
  const values = {};
  if (isChanged("lat") || isChanged("lon"))
    Object.assign(values, { lat: numberIn("lat"), lon: numberIn("lon") });
  for (const name of ["heading_deg", "height_m"].filter(isChanged)) values[name] = numberIn(name);
  if (isChanged("taken_at")) values.taken_at = fields.taken_at.value || null;
  if (isChanged("shift_hours")) values.clock_shift_seconds = Math.round(3600 * numberIn("shift_hours"));
  return values;
}

async function save(values) {
  try {
    if (Object.keys(values).length) await correct(chosen, values);
    dialog.close();
  } catch (error) {
    part("problem").replaceChildren(el("p", { class: "notice bad" }, problemText(error)));
  }
}

form.oninput = () => {
  fields.lat.required = fields.lon.required = Boolean(fields.lat.value || fields.lon.value);
  drawPin();
};
form.onreset = () => (fields.lat.required = fields.lon.required = false);
form.onsubmit = (event) => {
  event.preventDefault();
  save(changes());
};
part("undo").onclick = () => save(UNDO);
part("here").onclick = () => {
  const { lat, lon } = currentFix();
  map.panTo([lat, lon], { animate: false });
  place({ lat, lng: lon });
};
part("face").onclick = () => {
  fields.heading_deg.value = wayTo(pinned(), layout).bearingDeg.toFixed(0);
  drawPin();
};
