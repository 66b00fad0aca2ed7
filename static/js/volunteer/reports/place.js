// The form for a place that is not on a campaign's list, and the photos that go with it.
import { byId } from "../../shared/dom.js";
import { writePlace } from "../../shared/forms.js";
import { createMap, outlineOf, positionNear } from "../../shared/map.js";
import { toast } from "../../shared/toast.js";
import { photographInstead, route } from "../guidance/route.js";
import { currentFix } from "../guidance/sensors.js";
import { headingIcon } from "../guidance/way.js";
import { page } from "../session.js";
import { onSheetSubmit, openSheet } from "../sheets.js";
import { gettext } from "../text.js";
import { keepTyped } from "./drafts.js";
import { leaveFor } from "./menu.js";
import { addReport } from "./outbox.js";

const CLOSE_ZOOM = 18;
const dialog = byId("place");
const form = dialog.querySelector("form");
let map, pin, listed;

const typedPlace = () => ({ lat: form.lat.valueAsNumber, lon: form.lon.valueAsNumber });

function drawPin() {
  const { lat, lon } = typedPlace();
  if (Number.isNaN(lat + lon)) pin.remove();
  else pin.setLatLng(positionNear(lat, lon, map.getCenter().lng)).addTo(map);
}

function place(latlng) {
  writePlace(form, latlng);
  drawPin();
}

/** Only once it is needed, since a map fetches tiles. */
function prepareMap() {
  map = createMap(byId("place-map"));
  listed = L.layerGroup().addTo(map);
  pin = L.marker([0, 0], { icon: headingIcon("pin"), draggable: true, keyboard: false });
  pin.on("dragend", () => place(pin.getLatLng()));
  map.on("click", ({ latlng }) => place(latlng));
  form.oninput = drawPin;
}

function openPlace() {
  const fix = currentFix();
  openSheet(dialog);
  if (!map) prepareMap();
  map.invalidateSize();
  listed.clearLayers();
  for (const target of route.around) {
    listed.addLayer(outlineOf(target, { className: "neighbour", interactive: false, nearLon: fix?.lon ?? target.lon }));
  }
  if (fix) map.setView(fix, CLOSE_ZOOM, { animate: false });
  else if (page.bounds) map.fitBounds(page.bounds, { animate: false, maxZoom: CLOSE_ZOOM });
  if (fix) place(L.latLng(fix));
  else drawPin();
}

/** Until the camera is closed, its shots are of this place and not of the route's target. */
export function photographPlace(report) {
  leaveFor(() => byId("take-photo").click());
  if (!byId("camera").open) return; // The phone's camera app has it, and those photos are sorted as any others.
  photographInstead(report);
  byId("camera").addEventListener("close", () => photographInstead(null), { once: true });
}

async function send(wantsPhoto) {
  const [title, said] = [form.elements.title.value.trim(), form.note.value.trim()];
  const body = { title, note: said, photos: [], ...typedPlace() };
  const report = await addReport({ kind: "place", title, said, url: `${page.apiUrl}proposals/`, body });
  if (wantsPhoto) photographPlace(report);
  else toast({ text: gettext("Thank you. The team decides whether to add it to the list.") });
}

for (const name of ["title", "note"]) keepTyped(form.elements[name], `place ${name}`);
byId("open-place").onclick = () => leaveFor(openPlace);
byId("open-place").disabled = false;
onSheetSubmit(dialog, ({ submitter }) => void send(submitter?.value === "photo"));
