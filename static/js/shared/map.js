// The base map, and a task's target and sectors as the server lays them out.
import { addBasemaps } from "./basemaps.js";
import { el } from "./dom.js";

/** `container` comes from the template parts/map.html, and holds the settings' LEAFLET_CONFIG. */
export function createMap(container, options = {}) {
  // With an extent, the map could not be moved across the antimeridian.
  const djoptions = { ...JSON.parse(container.dataset.config), extent: null, layers: [] };
  const map = new L.Map.DjangoMap(container, { djoptions, zoomSnap: 0.5, ...options });
  addBasemaps(map, container.dataset);
  new ResizeObserver(() => map.invalidateSize()).observe(container);
  return map;
}

/** The copy of a position that lies nearest to `nearLon`, for tasks on the antimeridian. */
export function positionNear(lat, lon, nearLon) {
  return [lat, lon + 360 * Math.round((nearLon - lon) / 360)];
}

/** Keeps a shape in one piece across the antimeridian, near `nearLon` or else its first corner. */
export function geoJsonLayer(shape, options, nearLon = shape.coordinates.flat(3)[0]) {
  return L.geoJSON(shape, { ...options, coordsToLatLng: ([lon, lat]) => L.latLng(positionNear(lat, lon, nearLon)) });
}

/** A place's shape, or a ring for a point, on the copy of the world that is nearest to `nearLon`. */
export function outlineOf({ shape, lat, lon }, { nearLon, ...options }) {
  return shape ? geoJsonLayer(shape, options, nearLon) : L.circleMarker(positionNear(lat, lon, nearLon), { radius: 10, ...options });
}

/** Draws the answer of `coverage/` or `layout/`; `draw` returns the bounds of the sectors. */
export function sectorLayer(map, { describe, onClick } = {}) {
  const renderer = L.svg();
  const group = L.layerGroup().addTo(map);
  // A shape's radius counts from its edge, so no circle shows it.
  const draw = (layout) => {
    group.clearLayers();
    const { lat, lon } = layout.station ?? layout;
    const target = [lat, lon];
    const still = { renderer, interactive: false };
    if (layout.radius_m && !layout.shape) L.circle(target, { ...still, radius: layout.radius_m, className: "radius" }).addTo(group);
    if (layout.shape) geoJsonLayer(layout.shape, { ...still, className: "target-shape" }, layout.lon).addTo(group);
    for (const sector of layout.sectors) {
      const className = `sector ${sector.state ?? ""}`;
      const interactive = Boolean(describe || onClick);
      const shape = L.polygon(sector.outline, { renderer, className, interactive, smoothFactor: 0 });
      if (describe) shape.bindTooltip(el("span", {}, describe(sector)), { sticky: true });
      if (onClick) shape.on("click", () => onClick(sector));
      shape.addTo(group);
    }
    if (!layout.shape) L.circleMarker(target, { ...still, radius: 7, className: "target" }).addTo(group);
    return L.latLngBounds(layout.sectors.flatMap((sector) => sector.outline));
  };
  return { draw, clear: () => group.clearLayers() };
}
