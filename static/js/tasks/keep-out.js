// Draws, reshapes, names and deletes keep-out areas. What could not be saved stays on the map, to try again.
import { attempt, campaign as scope } from "../campaigns/campaign.js";
import { api } from "../shared/api.js";
import { boundsOf } from "../shared/basemaps.js";
import { byId, el, reconcile, revealControls, say, setText } from "../shared/dom.js";
import { newId } from "../shared/ids.js";
import { createMap, geoJsonLayer, outlineOf } from "../shared/map.js";
import { palette } from "../shared/paint.js";
import { shapeEditor } from "./drawing.js";

const LIST = `${scope.api}keep-out/`;
const map = createMap(byId("map"), { preferCanvas: true });
const others = L.featureGroup().addTo(map);
const renderer = L.svg();
let areas = []; // `unsaved` holds the changes to an area that the server does not yet have.
let current = null; // The area with handles, or the one being drawn.
let isLoaded = false;
let saving = Promise.resolve();

const isDrawing = () => current && !areas.includes(current);
const editor = shapeEditor(map, {
  onChange(shape) {
    if (isDrawing()) current.shape = shape;
    else change(current, { shape });
    setText(byId("hint"), editor.hint());
  },
  onFinish() {
    areas.push(current);
    change(current, { shape: current.shape });
  },
});

function change(area, values) {
  Object.assign(area, values);
  area.unsaved = { ...area.unsaved, ...values };
  show();
  save();
}

/** Saves take turns, so that an older shape never lands on top of a newer one. */
function inTurn(action, what) {
  saving = saving.then(async () => {
    const hasWorked = await attempt(action, what);
    byId("retry").hidden = hasWorked && isLoaded && !areas.some((each) => each.unsaved);
    show();
  });
}

function save() {
  inTurn(async () => {
    // The one in hand goes first, so that another which is refused does not hold it up.
    for (const area of new Set([current, ...areas].filter((each) => each?.unsaved))) {
      const sent = area.unsaved;
      if (area.isNew) {
        // A repeat is answered with what the first try stored, so the changes are sent after it too.
        await api(LIST, { method: "POST", body: { id: area.id, shape: area.shape } });
        area.isNew = false;
      }
      await api(`${LIST}${area.id}/`, { method: "PATCH", body: sent });
      if (area.unsaved === sent) area.unsaved = null;
    }
  }, "An area is not saved.");
}

function remove(area) {
  if (!confirm("Delete this area? Volunteers may then be sent there.")) return;
  inTurn(async () => {
    await api(`${LIST}${area.id}/`, { method: "DELETE" }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    await api(LIST); // A 404 may also mean that the reader has lost access, which this tells.
    areas = areas.filter((each) => each !== area);
    if (current === area) select(null);
  }, "The area was not deleted.");
}

function select(area) {
  current = area;
  editor.show(area?.shape);
  show();
}

function row(area) {
  const onfocus = () => {
    if (current === area || isDrawing()) return;
    select(area);
    map.fitBounds(geoJsonLayer(area.shape).getBounds().pad(0.5), { maxZoom: 19 });
  };
  const onchange = ({ target }) => change(area, { label: target.value });
  return el(
    "li",
    {},
    el("input", { value: area.label, maxlength: 100, placeholder: "Why, such as “Unstable wall”", "aria-label": "The area's name", onfocus, onchange }),
    el("span", { class: "badge warn" }, "Not saved"),
    el("button", { type: "button", class: "compact danger", onclick: () => remove(area) }, "Delete"),
  );
}

function show() {
  reconcile(byId("areas"), areas, ({ id }) => id, row).forEach((item, at) => {
    item.setAttribute("aria-current", areas[at] === current);
    item.querySelector(".badge").hidden = !areas[at].unsaved;
  });
  others.clearLayers();
  for (const area of areas.filter((each) => each !== current)) {
    const layer = geoJsonLayer(area.shape, { renderer, className: "area", interactive: !isDrawing() });
    layer.on("click", () => select(area)).addTo(others);
  }
  if (isLoaded) say("none", areas.length ? "" : "There are none yet.");
  byId("add").disabled = !isLoaded;
  setText(byId("add"), isDrawing() ? "Stop drawing" : "Draw an area");
  setText(byId("hint"), editor.hint() || (areas.length ? "Click an area to change its shape." : ""));
}

function load() {
  inTurn(async () => {
    areas = await api(LIST);
    isLoaded = true;
    show();
    const all = others.getBounds().extend(targets.getBounds());
    if (all.isValid()) map.fitBounds(all.pad(0.2), { maxZoom: 18, animate: false });
  }, "The areas could not be loaded.");
}

const look = { color: palette()("accent"), weight: 2, radius: 5, interactive: false, nearLon: scope.targets[0]?.lon };
const targets = L.featureGroup(scope.targets.map((target) => outlineOf(target, look)));
if (scope.targets.length) map.fitBounds(targets.getBounds().pad(0.2), { maxZoom: 18, animate: false });
else if (scope.opening) map.fitBounds(boundsOf(scope.opening), { animate: false });
targets.addTo(map);

byId("add").addEventListener("click", () => {
  if (isDrawing()) return select(null);
  current = { id: newId(), label: "", isNew: true };
  editor.start("Polygon");
  show();
  byId("hint").scrollIntoView({ block: "nearest" });
});
byId("retry").addEventListener("click", () => (isLoaded ? save() : load()));
addEventListener("beforeunload", (event) => {
  if ((isDrawing() && current.shape) || areas.some((each) => each.unsaved)) event.preventDefault();
});
revealControls();
show();
load();
