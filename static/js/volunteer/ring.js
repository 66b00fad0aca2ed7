// The live ring: the sectors on a map, with the volunteer and the spot that they are sent to.
import { createMap, positionNear, sectorLayer } from "../map.js";
import { gettext } from "./text.js";
import { headingIcon, wayTo } from "./way.js";

const STATES = {
  covered: gettext("Covered"),
  weak: gettext("Needs a better photo"),
  missing: gettext("Missing"),
  coming: gettext("Being checked"),
};
const FRAMED_WITHIN_M = 3000;
const HANDS_OFF_MS = 15_000;

export function createRing(container) {
  const map = createMap(container, { zoomControl: false, zoomSnap: 0.25 });
  const sectors = sectorLayer(map, { describe: (sector) => `${sector.name}: ${STATES[sector.state]}` });
  const still = { interactive: false };
  const me = L.marker([0, 0], { ...still, icon: headingIcon("me"), keyboard: false });
  const accuracy = L.circle([0, 0], { ...still, radius: 0, className: "accuracy" });
  const spot = L.circleMarker([0, 0], { ...still, radius: 14, className: "waypoint" });
  const way = L.polyline([], { ...still, className: "way" });
  let [drawn, ringBounds, framed, touchedAt] = [null, null, null, 0];
  for (const name of ["pointerdown", "wheel"])
    container.addEventListener(name, () => (touchedAt = Date.now()));

  /** Moves the map only when something has left it, or it has room to come much closer. */
  function frame(points) {
    if (!container.clientHeight || Date.now() - touchedAt < HANDS_OFF_MS) return;
    map.invalidateSize();
    const bounds = points.reduce((all, point) => all.extend(point), L.latLngBounds([]));
    const padding = { paddingTopLeft: [24, 52], paddingBottomRight: [24, 32] };
    const hasRoom = map.getBoundsZoom(bounds, false, [48, 84]) >= map.getZoom() + 1;
    if (framed !== drawn?.target || hasRoom || !map.getBounds().pad(-0.03).contains(bounds)) {
      map.fitBounds(bounds, { ...padding, maxZoom: 21, animate: false });
      framed = drawn?.target;
    }
  }

  return function draw({ coverage, bounds, fix, facingDeg, waypoint }) {
    const looks = JSON.stringify(coverage?.sectors.map((each) => [each.state, each.outline[0]]));
    if (coverage && looks !== drawn?.looks) {
      ringBounds = sectors.draw(coverage);
      drawn = { looks, target: `${coverage.lat} ${coverage.lon}` };
    }
    const near = ({ lat, lon }) => positionNear(lat, lon, coverage?.lon ?? lon);
    const layers = [
      [me, fix],
      [accuracy, fix],
      [spot, waypoint],
      [way, fix && waypoint],
    ];
    if (fix) {
      me.setLatLng(near(fix)).options.icon.point(facingDeg);
      accuracy.setLatLng(near(fix)).setRadius(fix.accuracy_m);
    }
    if (waypoint) spot.setLatLng(near(waypoint));
    if (fix && waypoint) way.setLatLngs([near(fix), near(waypoint)]);
    for (const [layer, isShown] of layers) isShown ? layer.addTo(map) : layer.remove();
    const isNear = fix && coverage && wayTo(fix, coverage).metres < FRAMED_WITHIN_M;
    const points = [
      coverage ? ringBounds : bounds && L.latLngBounds(bounds),
      isNear && near(fix),
      waypoint && near(waypoint),
    ];
    if (points[0]) frame(points.filter(Boolean));
  };
}
