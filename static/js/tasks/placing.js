// The tools that put a task's place in its form: a point, a building, an outline, a line or a station.
import { abortAfter, api } from "../shared/api.js";
import { byId, setText } from "../shared/dom.js";
import { writePlace } from "../shared/forms.js";
import { handleIcon, shapeEditor } from "./drawing.js";

const SHAPE_OF_TOOL = { building: "Polygon", outline: "Polygon", line: "LineString" };
const HINTS = {
  point: "Click the map to place the target.",
  building: "Click a building to take its outline. Elsewhere, a click places a point.",
  stand: "Click where people should stand.",
  face: "Now click what they should face.",
  station: "Drag the spot to move it, or click to face another way.",
};
// Farther out, a click says "somewhere here", and the map moves in for a better one.
const LEAST_ZOOM = 15;
const AIM_PX = 70;
const LOOKUP_MS = 15_000;

/** `onChange` is called whenever the form's place has changed. */
export function placeTools(map, form, onChange) {
  const tools = byId("tools");
  const facing = byId("facing");
  const pin = L.marker([0, 0], { icon: handleIcon("pin"), draggable: true, keyboard: false });
  const aim = L.marker([0, 0], { icon: handleIcon("aim"), draggable: true, keyboard: false });
  const sight = L.polyline([], { className: "drawn sight", interactive: false });
  const editor = shapeEditor(map, { onChange: setShape, onFinish: refresh });
  // Trying another tool loses nothing: each kind's last shape comes back with its tool.
  const earlier = {};
  let changes = 0;
  let isRough = false; // The pin was placed from far out.
  let lookedUpTitle = "";

  const read = (name) => JSON.parse(form[name].value || "null");
  const tool = () => tools.querySelector(":checked").value;
  const draws = () => ["outline", "line"].includes(tool());
  const typeOf = (shape) => shape.type.replace("Multi", "");

  function position() {
    const [lat, lon] = [form.lat, form.lon].map((box) => Number(box.value || NaN));
    return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? L.latLng(lat, lon) : null;
  }

  /** Makes the map's handles and the form's boxes agree with the tool. */
  function refresh() {
    const [shape, station, at] = [read("shape"), read("station"), position()];
    const isStation = tool() === "station";
    const isDrawn = draws();
    byId("coordinates").hidden = Boolean(shape) || isDrawn;
    byId("facing-field").hidden = facing.disabled = !isStation;
    form.angle_interval_deg.closest(".field").hidden = Boolean(shape) || isDrawn || isStation;
    byId("again").hidden = !(shape && isDrawn && byId("draw-buttons").hidden);
    const spot = station ? L.latLng(station.lat, station.lon) : at;
    if (spot && !shape && !isDrawn) pin.setLatLng(spot).addTo(map);
    else pin.remove();
    if (station) {
      const radians = (station.heading_deg * Math.PI) / 180;
      aim.setLatLng(map.unproject(map.project(spot).add([AIM_PX * Math.sin(radians), -AIM_PX * Math.cos(radians)]))).addTo(map);
      sight.setLatLngs([spot, aim.getLatLng()]).addTo(map);
    } else for (const each of [aim, sight]) each.remove();
    const step = isStation ? (station && "station") || (at ? "face" : "stand") : tool();
    setText(byId("hint"), editor.hint() || HINTS[step]);
  }

  function changed(how) {
    changes += 1;
    const at = position();
    const isAimed = tool() === "station" && at && facing.value !== "" && facing.validity.valid;
    form.station.value = isAimed ? JSON.stringify({ lat: at.lat, lon: at.lng, heading_deg: Number(facing.value) }) : "";
    refresh();
    onChange(how);
  }

  function setShape(shape, how) {
    form.shape.value = shape ? JSON.stringify(shape) : "";
    changed(how);
  }

  function setPoint(latlng, how) {
    writePlace(form, latlng);
    editor.show(null);
    setShape(null, how);
  }

  function face(latlng) {
    const way = map.project(latlng.wrap(), 20).subtract(map.project(position(), 20));
    facing.value = Math.round(360 + (Math.atan2(way.x, -way.y) * 180) / Math.PI) % 360;
    changed();
  }

  /** The point stands in until the outline arrives, so that the task can be published at once. */
  async function takeBuilding(latlng) {
    const asked = changes;
    const query = new URLSearchParams({ lat: latlng.lat, lon: latlng.wrap().lng });
    const found = await api(`/api/v1/building/?${query}`, { signal: abortAfter(LOOKUP_MS) }).catch(() => null);
    if (asked !== changes) return;
    if (found && form.title.value === lookedUpTitle) form.title.value = lookedUpTitle = found.name;
    if (!found?.shape) return setText(byId("hint"), found ? "The map has no building there, so the target is a point." : "The building could not be looked up, so the target is a point.");
    editor.show(found.shape);
    setShape(found.shape, { fit: "closer" });
  }

  function choose() {
    const left = read("shape");
    if (left) earlier[typeOf(left)] = left;
    const type = SHAPE_OF_TOOL[tool()];
    const shape = earlier[type] ?? null;
    facing.disabled = false;
    if (draws() && !shape) return editor.start(type);
    editor.show(shape);
    setShape(shape);
  }

  map.on("click", ({ latlng }) => {
    if (draws()) return;
    const isFarOut = map.getZoom() < LEAST_ZOOM;
    if (tool() === "station" && position() && !isFarOut && !isRough) return face(latlng);
    isRough = isFarOut;
    setPoint(latlng);
    if (isFarOut) map.setView(latlng.wrap(), map.getZoom() + 4);
    else if (tool() === "building") takeBuilding(latlng);
  });
  map.on("zoomend", refresh);
  pin.on("dragend", () => setPoint(pin.getLatLng()));
  aim.on("dragend", () => face(aim.getLatLng()));
  tools.addEventListener("change", choose);
  facing.addEventListener("input", () => changed());
  byId("again").addEventListener("click", () => {
    delete earlier[SHAPE_OF_TOOL[tool()]];
    editor.start(SHAPE_OF_TOOL[tool()]);
  });

  // Or a half-drawn shape would be saved as the point that it was meant to replace.
  form.addEventListener("submit", (event) => {
    if (!draws() || read("shape") || event.submitter?.formNoValidate) return;
    event.preventDefault();
    setText(byId("hint"), "Draw it on the map first, or choose Point.");
    tools.querySelector(":checked").focus();
  });

  const [shape, station] = [read("shape"), read("station")];
  const opening = station ? "station" : shape ? { Polygon: "outline", LineString: "line" }[typeOf(shape)] : form.lat.value && "point";
  tools.querySelector(opening ? `[value=${opening}]` : "input").checked = true;
  facing.value = station?.heading_deg ?? "";
  editor.show(shape);
  refresh();

  return {
    read,
    isPlaced: () => Boolean(read("shape") || (!draws() && (form.lat.value || form.lon.value))),
    /** After the coordinates were typed. */
    follow: changed,
    /** A tool that draws only goes there; the others put the target there. */
    goTo(latlng) {
      if (read("shape") || draws()) map.setView(latlng, 18);
      else setPoint(latlng, { fit: "ring" });
    },
  };
}
