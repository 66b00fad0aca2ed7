// Draws the task's radius and sectors while the requester types or clicks.
import { api } from "../shared/api.js";
import { byId, pageData, revealControls } from "../shared/dom.js";
import { writePlace } from "../shared/forms.js";
import { createMap, sectorLayer } from "../shared/map.js";

const SHAPING_FIELDS = [
  "lat", "lon", "radius_m", "min_distance_m", "standoff_m",
  "angle_interval_deg", "min_height_m", "max_height_m", "height_bands",
];
const form = byId("task-form");
const note = byId("place-note");
const map = createMap(byId("map"));
const sectors = sectorLayer(map);
let request;

/** `tidy` puts the place that the server read, perhaps from a link, back in the two boxes. */
async function redraw({ fit, tidy }) {
  request?.abort();
  byId("id_lat_error")?.remove();
  if (!form.lat.value && !form.lon.value) return;
  request = new AbortController();
  const given = SHAPING_FIELDS.map((name) => [name, form[name].value]).filter(([, value]) => value);
  try {
    const layout = await api(`/api/v1/layout/?${new URLSearchParams(given)}`, { signal: request.signal });
    if (tidy) [form.lat.value, form.lon.value] = [layout.lat, layout.lon].map((degrees) => Number(degrees.toFixed(7)));
    const ring = sectors.draw(layout);
    const whole = layout.radius_m ? L.latLng(layout.lat, layout.lon).toBounds(2 * layout.radius_m) : ring;
    if (fit) map.fitBounds(fit === "radius" ? whole : ring.pad(0.6), { animate: false });
    note.textContent = `${layout.sectors.filter((each) => each.band === 0).length} sides to cover.`;
    byId("zone").textContent = layout.timezone;
  } catch (error) {
    if (error.name === "AbortError") return;
    const [name] = Object.keys(error.body ?? {});
    const label = form[name]?.labels?.[0]?.textContent;
    note.textContent = error.status === 400 ? [label, error.message].filter(Boolean).join(": ") : "The preview could not be drawn.";
  }
}

function place(latlng, fit) {
  writePlace(form, latlng);
  redraw({ fit });
}

map.on("click", (event) => {
  place(event.latlng, false);
  // Far out, a click says "somewhere here", so move in for a better one.
  map.setView(event.latlng.wrap(), map.getZoom() < 15 ? map.getZoom() + 4 : map.getZoom());
});

form.addEventListener("input", ({ target, inputType }) => {
  if (!SHAPING_FIELDS.includes(target.name)) return;
  redraw({ fit: target.name === "radius_m" ? "radius" : "ring", tidy: inputType === "insertFromPaste" });
});

for (const box of [form.lat, form.lon]) box.addEventListener("paste", () => box.select());
byId("locate").addEventListener("click", () => map.locate({ enableHighAccuracy: true }));
map.on("locationfound", (event) => place(event.latlng, "ring"));
map.on("locationerror", () => (note.textContent = "Your position is not available. Click the map instead."));

// The next place is likely to lie near the last one.
if (pageData("near")) map.setView(pageData("near"), 15, { animate: false });
revealControls();
if (!form.lat.hasAttribute("aria-invalid")) redraw({ fit: "ring" });
