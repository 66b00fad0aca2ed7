// Draws one outline or line, a click for each corner, and then lets Leaflet.draw move its corners.
// Leaflet.draw's own drawing tool adds a corner wherever a finger starts to pan, so it is not used.
import { byId } from "../shared/dom.js";
import { geoJsonLayer } from "../shared/map.js";

const LEAST_CORNERS = { Polygon: 3, LineString: 2 };
// More handles than this would hide the shape, and slow the page.
const MAX_HANDLES = 300;
// Farther out, a click says "somewhere here", and the map moves in for a better one.
const LEAST_ZOOM = 11;

export const handleIcon = (name = "") => L.divIcon({ className: `handle ${name}`, iconSize: [28, 28] });

const toPosition = (latlng) => [latlng.wrap().lng, latlng.lat].map((degrees) => Number(degrees.toFixed(7)));

/** `onChange` gets the GeoJSON geometry, or null while it has too few corners. `onFinish` follows the last click. */
export function shapeEditor(map, { onChange, onFinish }) {
  const group = L.layerGroup().addTo(map);
  const style = { className: "drawn", interactive: false, renderer: L.svg() };
  let type = null; // While corners are being added.
  let corners = [];
  let advice = ""; // On the finished shape.

  function geometry() {
    if (corners.length < LEAST_CORNERS[type]) return null;
    const positions = corners.map(toPosition);
    return { type, coordinates: type === "Polygon" ? [[...positions, positions[0]]] : positions };
  }

  function reset() {
    group.clearLayers();
    byId("draw-buttons").hidden = !type;
    byId("finish").disabled = !geometry();
    map.doubleClickZoom[type ? "disable" : "enable"]();
  }

  function sketch() {
    reset();
    (type === "Polygon" ? L.polygon : L.polyline)(corners, style).addTo(group);
    for (const corner of corners) L.marker(corner, { icon: handleIcon(), keyboard: false }).on("click", finish).addTo(group);
    onChange(geometry());
  }

  function show(shape) {
    [type, corners, advice] = [null, [], ""];
    reset();
    if (!shape) return;
    const isEditable = shape.type in LEAST_CORNERS && shape.coordinates.flat(2).length / 2 <= MAX_HANDLES;
    advice = isEditable ? "Drag a corner to move it, or click it to remove it." : "This shape has too many corners or parts to edit here.";
    const drawn = geoJsonLayer(shape, style).addTo(group);
    if (isEditable) drawn.eachLayer((layer) => edit(layer, shape.type));
  }

  function edit(layer, kind) {
    const closed = (ring) => [...ring, ring[0]].map(toPosition);
    layer.editing.enable();
    layer.on("edit", () => onChange({ type: kind, coordinates: layer.getLatLngs().map(kind === "Polygon" ? closed : toPosition) }));
  }

  function finish() {
    const shape = geometry();
    if (!shape) return;
    show(shape);
    onFinish();
  }

  byId("finish").addEventListener("click", finish);
  byId("undo").addEventListener("click", () => {
    corners.pop();
    sketch();
  });
  // Leaflet.draw's handles claim to be buttons, but no key moves them.
  map.on("layeradd", ({ layer }) => {
    const handle = layer.getElement?.();
    if (handle?.matches(".leaflet-editing-icon")) for (const name of ["role", "tabindex"]) handle.removeAttribute(name);
  });
  map.on("click", ({ latlng }) => {
    if (!type) return;
    if (map.getZoom() < LEAST_ZOOM) return void map.setView(latlng.wrap(), map.getZoom() + 4);
    corners.push(latlng);
    sketch();
  });

  return {
    show,
    start(newType) {
      [type, corners] = [newType, []];
      sketch();
    },
    /** What to do next, or nothing when there is no shape. */
    hint() {
      if (type) return corners.length < LEAST_CORNERS[type] ? "Click each corner in turn." : "Click more corners, or finish.";
      return advice;
    },
  };
}
