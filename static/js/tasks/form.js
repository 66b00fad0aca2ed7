// Draws the task's radius and sides while the requester types, clicks or draws.
import { api } from "../shared/api.js";
import { boundsOf } from "../shared/basemaps.js";
import { byId, pageData, revealControls } from "../shared/dom.js";
import { createMap, geoJsonLayer, sectorLayer } from "../shared/map.js";
import { offerSearch } from "./place-search.js";
import { placeTools } from "./placing.js";

const SHAPING_FIELDS = [
  "lat", "lon", "radius_m", "min_distance_m", "standoff_m",
  "angle_interval_deg", "min_height_m", "max_height_m", "height_bands",
];
const form = byId("task-form");
const note = byId("place-note");
const invitation = note.textContent;
const suggestedBudget = Number(form.budget.defaultValue);
const map = createMap(byId("map"), { worldCopyJump: true });
const sectors = sectorLayer(map);
let request;

/** The suggested number of photos grows with the walls, until the requester types their own. */
function suggestBudget({ shape, sectors: all }) {
  if (!("suggestsBudget" in form.dataset) || form.budget.value !== form.budget.defaultValue) return;
  form.budget.value = form.budget.defaultValue = Math.max(suggestedBudget, shape ? all.length : 0);
}

/** Party walls and switched-off sides are known only for the sides as they were saved. */
function markNotNeeded({ shape, sectors: all }) {
  const saved = pageData("saved-sides");
  if (!saved || saved.count !== all.length || `${saved.shape?.coordinates}` !== `${shape?.coordinates}`) return;
  for (const side of all) if (saved.notNeeded.includes(side.sector)) side.state = "not_needed";
}

function describe({ kind, sectors: all }) {
  if (kind === "view") return "One view, from this spot.";
  const sides = all.filter((each) => each.band === 0);
  const needed = sides.filter((each) => each.state !== "not_needed").length;
  const count = needed < sides.length ? `${needed} of ${sides.length}` : needed;
  return `${count} ${{ wall: "walls", stretch: "stretches" }[kind] ?? "sides"} to cover.`;
}

function frame(layout, ring, fit) {
  const bounds = fit === "radius" && layout.radius_m && !layout.shape ? L.latLng(layout.lat, layout.lon).toBounds(2 * layout.radius_m) : ring.pad(0.6);
  if (fit !== "closer" || map.getBoundsZoom(bounds) > map.getZoom() + 1) map.fitBounds(bounds, { animate: false, maxZoom: 20 });
}

/** `tidy` puts the place that the server read, perhaps from a link, back in the two boxes. */
async function redraw({ fit, tidy } = {}) {
  request?.abort();
  byId("place-errors").replaceChildren();
  const body = Object.fromEntries(SHAPING_FIELDS.map((name) => [name, form[name].value]).filter(([, value]) => value));
  Object.assign(body, { shape: tools.read("shape"), station: tools.read("station") });
  if (!tools.isPlaced()) {
    sectors.clear();
    note.textContent = invitation;
    return;
  }
  request = new AbortController();
  try {
    const layout = await api("/api/v1/layout/", { method: "POST", body, signal: request.signal });
    // A shape's label point stays behind as the pin, if the requester goes back to a point.
    if (tidy || body.shape) [form.lat.value, form.lon.value] = [layout.lat, layout.lon].map((degrees) => Number(degrees.toFixed(7)));
    if (tidy) return tools.follow({ fit });
    markNotNeeded(layout);
    const ring = sectors.draw(layout);
    if (fit) frame(layout, ring, fit);
    note.textContent = describe(layout);
    suggestBudget(layout);
    byId("zone").textContent = layout.timezone;
  } catch (error) {
    if (error.name === "AbortError") return;
    if (body.shape) sectors.clear();
    const [name] = Object.keys(error.body ?? {});
    const label = name === "shape" ? "The shape" : form[name]?.labels?.[0]?.textContent;
    note.textContent = error.status === 400 ? [label, error.message].filter(Boolean).join(": ") : "The preview could not be drawn.";
  }
}

const tools = placeTools(map, form, redraw);

form.addEventListener("input", ({ target, inputType }) => {
  if (!SHAPING_FIELDS.includes(target.name)) return;
  const how = { fit: target.name === "radius_m" ? "radius" : "ring", tidy: inputType === "insertFromPaste" };
  if (target === form.lat || target === form.lon) tools.follow(how);
  else redraw({ fit: how.fit });
});

// A station is for repeat photos, so a new one is a time series unless the requester has said otherwise.
let hasChosenPurpose = !("isFresh" in form.dataset) || form.purpose.value !== "survey";
form.budget.addEventListener("input", () => delete form.dataset.suggestsBudget);
form.purpose.addEventListener("input", () => (hasChosenPurpose = true));
byId("tools").addEventListener("change", ({ target }) => {
  if (hasChosenPurpose) return;
  form.purpose.value = target.value === "station" ? "time-series" : "survey";
  if (target.value !== "station" && !form.budget.value) form.budget.value = form.budget.defaultValue;
  form.purpose.dispatchEvent(new Event("change"));
});

for (const box of [form.lat, form.lon]) box.addEventListener("paste", () => box.select());
byId("locate").addEventListener("click", () => map.locate({ enableHighAccuracy: true }));
map.on("locationfound", (event) => tools.goTo(event.latlng));
map.on("locationerror", () => (note.textContent = "Your position is not available. Click the map instead."));
if (byId("place-search")) offerSearch(map, byId("place-search"));

const drawn = tools.read("shape");
if (drawn) map.fitBounds(geoJsonLayer(drawn).getBounds().pad(0.6), { animate: false, maxZoom: 20 });
else if (pageData("opening")) map.fitBounds(boundsOf(pageData("opening")), { animate: false });
revealControls();
if (!byId("place-errors").textContent) redraw({ fit: "ring" });
