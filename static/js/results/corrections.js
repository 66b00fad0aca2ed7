// Setting the position, direction, height or time of one photo or many.
import { api } from "../api.js";
import { createMap, positionNear, sectorLayer } from "../map.js";
import { page, refresh, store } from "./store.js";
import { toast } from "./toast.js";
import { counted } from "./words.js";

const VALUES = ["lat", "lon", "heading_deg", "height_m", "taken_at"];
const dialog = document.getElementById("correct");
const form = dialog?.querySelector("form");
const problem = document.getElementById("correct-error");
let map, sectors, camera, ids, before;

export function openCorrection(photos) {
  ids = photos.map(({ id }) => id);
  form.reset();
  problem.hidden = true;
  document.getElementById("correct-title").textContent = `Correct ${photos.length === 1 ? photos[0].file : counted(photos.length, "photo")}`;
  if (photos.length === 1) {
    const [photo] = photos;
    for (const name of VALUES.slice(0, -1)) form[name].value = photo[name] == null ? "" : Number(photo[name].toFixed(6));
    form.taken_at.value = photo.taken_at?.slice(0, 19) ?? "";
  }
  before = Object.fromEntries(VALUES.map((name) => [name, form[name].value]));
  dialog.showModal();
  if (!map) setUp();
  map.invalidateSize();
  map.fitBounds(sectors.draw(store.coverage), { animate: false });
  showCamera();
}

function setUp() {
  map = createMap(document.getElementById("correct-map"));
  sectors = sectorLayer(map);
  camera = L.marker([0, 0], { icon: L.divIcon({ className: "halo", iconSize: [20, 20] }), interactive: false, keyboard: false });
  map.on("click", ({ latlng }) => {
    form.lat.value = latlng.lat.toFixed(6);
    form.lon.value = latlng.wrap().lng.toFixed(6);
    showCamera();
  });
  form.addEventListener("input", showCamera);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(changes());
  });
  document.getElementById("correct-cancel").addEventListener("click", () => dialog.close());
  document.getElementById("correct-reset").addEventListener("click", () => {
    save({ ...Object.fromEntries(VALUES.map((name) => [name, null])), clock_shift_seconds: 0 });
  });
}

function showCamera() {
  if (!form.lat.value || !form.lon.value) return camera.remove();
  camera.setLatLng(positionNear(form.lat.valueAsNumber, form.lon.valueAsNumber, store.coverage.lon)).addTo(map);
}

function changes() {
  const changed = VALUES.filter((name) => form[name].value !== before[name]);
  if (changed.includes("lat") || changed.includes("lon")) changed.push("lat", "lon");
  const values = Object.fromEntries(changed.map((name) => [name, form[name].value || null]));
  if (form.shift.value) values.clock_shift_seconds = form.shift.valueAsNumber * Number(form.unit.value);
  return values;
}

async function save(values) {
  if (!Object.keys(values).length) return dialog.close();
  try {
    await api(`${page.api}corrections/`, { method: "POST", body: { ids, ...values } });
  } catch (error) {
    problem.textContent = error.status ? error.message : "There is no connection, so nothing was saved.";
    problem.hidden = false;
    return;
  }
  dialog.close();
  await refresh({ eager: true });
  toast(`Saved for ${counted(ids.length, "photo")}.`);
}
