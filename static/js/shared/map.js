// The base map, and a task's target and sectors as the server lays them out.
import { el } from "./dom.js";

/** `container` comes from the template parts/map.html, and holds the settings' LEAFLET_CONFIG. */
export function createMap(container, options = {}) {
  // With an extent, the map could not be moved across the antimeridian.
  const djoptions = { ...JSON.parse(container.dataset.config), extent: null };
  const map = new L.Map.DjangoMap(container, { djoptions, zoomSnap: 0.5, ...options });
  const notice = L.control({ position: "bottomright" });
  notice.onAdd = () => el("div", { class: "tile-notice" }, container.dataset.tilesFailed);
  map.eachLayer((tiles) => tiles.on({ tileerror: () => notice.addTo(map), tileload: () => notice.remove() }));
  new ResizeObserver(() => map.invalidateSize()).observe(container);
  return map;
}

/** The copy of a position that lies nearest to `nearLon`, for tasks on the antimeridian. */
export function positionNear(lat, lon, nearLon) {
  return [lat, lon + 360 * Math.round((nearLon - lon) / 360)];
}

/** Draws the answer of `coverage/` or `layout/`; `draw` returns the bounds of the sectors. */
export function sectorLayer(map, { describe, onClick } = {}) {
  const renderer = L.svg();
  const group = L.layerGroup().addTo(map);
  const draw = (layout) => {
    group.clearLayers();
    const target = [layout.lat, layout.lon];
    const still = { renderer, interactive: false };
    if (layout.radius_m) L.circle(target, { ...still, radius: layout.radius_m, className: "radius" }).addTo(group);
    for (const sector of layout.sectors) {
      const className = `sector ${sector.state ?? ""}`;
      const interactive = Boolean(describe || onClick);
      const shape = L.polygon(sector.outline, { renderer, className, interactive, smoothFactor: 0 });
      if (describe) shape.bindTooltip(el("span", {}, describe(sector)), { sticky: true });
      if (onClick) shape.on("click", () => onClick(sector));
      shape.addTo(group);
    }
    L.circleMarker(target, { ...still, radius: 7, className: "target" }).addTo(group);
    return L.latLngBounds(layout.sectors.flatMap((sector) => sector.outline));
  };
  return { draw, clear: () => group.clearLayers() };
}
