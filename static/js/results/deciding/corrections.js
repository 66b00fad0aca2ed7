// Setting the position, direction, height or time of one photo or many.
import { api } from "../../shared/api.js";
import { byId, say } from "../../shared/dom.js";
import { writePlace } from "../../shared/forms.js";
import { createMap, positionNear, sectorLayer } from "../../shared/map.js";
import { counted } from "../../shared/words.js";
import { page, store } from "../state/store.js";
import { announce, failureOf, inTurn } from "./undo.js";

const VALUES = ["lat", "lon", "heading_deg", "height_m", "taken_at"];
const dialog = byId("correct");
const form = dialog?.querySelector("form");
let map, sectors, camera, ids, before, isSaving;

export function openCorrection(photos) {
  ids = photos.map(({ id }) => id);
  form.reset();
  say("correct-error", "");
  byId("correct-title").textContent = `Correct ${photos.length === 1 ? photos[0].file : counted(photos.length, "photo")}`;
  if (photos.length === 1) {
    const [photo] = photos;
    for (const name of VALUES.slice(0, -1)) form[name].value = photo[name] == null ? "" : Number(photo[name].toFixed(6));
    form.taken_at.value = photo.taken_at?.slice(0, 19) ?? "";
  }
  byId("correct-unplace").hidden = photos.every((photo) => photo.lat == null);
  before = Object.fromEntries(VALUES.map((name) => [name, form[name].value]));
  dialog.showModal();
  if (!map) setUp();
  map.invalidateSize();
  map.fitBounds(sectors.draw(store.coverage), { animate: false });
  showCamera();
}

function setUp() {
  map = createMap(byId("correct-map"));
  sectors = sectorLayer(map);
  camera = L.marker([0, 0], { icon: L.divIcon({ className: "halo", iconSize: [20, 20] }), interactive: false, keyboard: false });
  map.on("click", ({ latlng }) => {
    writePlace(form, latlng);
    showCamera();
  });
  form.addEventListener("input", showCamera);
  // The two ways to set the time exclude each other.
  form.shift.addEventListener("input", () => (form.taken_at.value = before.taken_at));
  form.taken_at.addEventListener("input", () => (form.shift.value = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(changes(), "Corrected");
  });
  byId("correct-cancel").addEventListener("click", () => dialog.close());
  byId("correct-unplace").addEventListener("click", () => save({ unknown: ["lat", "lon"] }, "Removed the position of"));
  byId("correct-reset").addEventListener("click", () => {
    save({ ...Object.fromEntries(VALUES.map((name) => [name, null])), clock_shift_seconds: 0 }, "Removed the corrections of");
  });
}

function showCamera() {
  if (!form.lat.value || !form.lon.value) return camera.remove();
  camera.setLatLng(positionNear(form.lat.valueAsNumber, form.lon.valueAsNumber, store.coverage.lon)).addTo(map);
}

/** A field that was emptied says that the value is unknown. */
function changes() {
  const isChanged = (name) => form[name].value !== before[name];
  const isMoved = isChanged("lat") || isChanged("lon");
  const changed = VALUES.filter((name) => (["lat", "lon"].includes(name) ? isMoved : isChanged(name)));
  const unknown = changed.filter((name) => !form[name].value);
  const values = Object.fromEntries(changed.filter((name) => form[name].value).map((name) => [name, form[name].value]));
  if (unknown.length) values.unknown = unknown;
  if (form.shift.value) values.clock_shift_seconds = form.shift.valueAsNumber * Number(form.unit.value);
  return values;
}

const send = (body) => api(`${page.api}corrections/`, { method: "POST", body });

/** Since the correction, some of the photos may have gone to another task, or been withdrawn. */
async function sendUndo({ ids: all, ...values }) {
  const here = all.filter((id) => store.photos.has(id));
  const { notes } = here.length ? await send({ ids: here, ...values }) : { notes: [] };
  for (const id of all.filter((each) => !store.photos.has(each))) {
    await api(`/api/v1/photos/${id}/`, { method: "PATCH", body: values }).catch((error) => {
      if (error.status !== 404) throw error;
      notes.push({ text: "Deleted since, or no longer yours to correct", ids: [id] });
    });
  }
  return { notes };
}

async function save(values, verb) {
  if (!Object.keys(values).length) return dialog.close();
  if (isSaving) return;
  isSaving = true;
  const body = { ids, ...values };
  try {
    await inTurn(async () => {
      const report = await send(body);
      dialog.close();
      await announce(verb, report, body.ids.length, sendUndo);
    });
  } catch (error) {
    say("correct-error", failureOf(error));
    byId("correct-error").scrollIntoView({ block: "nearest" });
  } finally {
    isSaving = false;
  }
}
