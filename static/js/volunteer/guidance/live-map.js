// The map that guides: the sectors, the volunteer and the spot that they are sent to.
import { createMap, positionNear, sectorLayer } from "../../shared/map.js";
import { gettext } from "../text.js";
import { headingIcon, wayTo } from "./way.js";

const STATES = {
  covered: gettext("Covered"),
  weak: gettext("Needs a better photo"),
  missing: gettext("Missing"),
  coming: gettext("Being checked"),
};
const FRAMED_WITHIN_M = 3000;
const HANDS_OFF_MS = 15_000;

export function createLiveMap(container) {
  const map = createMap(container, { zoomControl: false, zoomSnap: 0.25 });
  const sectors = sectorLayer(map, { describe: (sector) => `${sector.name}: ${STATES[sector.state]}` });
  const still = { interactive: false };
  const me = L.marker([0, 0], { ...still, icon: headingIcon("me"), keyboard: false });
  const accuracy = L.circle([0, 0], { ...still, radius: 0, className: "accuracy" });
  const spot = L.circleMarker([0, 0], { ...still, radius: 14, className: "waypoint" });
  const way = L.polyline([], { ...still, className: "way" });
  let drawnSectors = null; // As text, to tell when they have changed.
  let ringBounds = null;
  let framedTarget = null;
  let touchedAt = 0;
  for (const type of ["pointerdown", "wheel"]) container.addEventListener(type, () => (touchedAt = Date.now()));

  function show(layer, isShown) {
    if (isShown) layer.addTo(map);
    else layer.remove();
  }

  /** Moves the map only for a new target, when something has left it, or to come much closer. */
  function frame(places, target) {
    if (!container.clientHeight || Date.now() - touchedAt < HANDS_OFF_MS) return;
    map.invalidateSize();
    const bounds = places.reduce((all, place) => all.extend(place), L.latLngBounds([]));
    const hasRoom = map.getBoundsZoom(bounds, false, [48, 84]) >= map.getZoom() + 1;
    if (target === framedTarget && !hasRoom && map.getBounds().pad(-0.03).contains(bounds)) return;
    map.fitBounds(bounds, { paddingTopLeft: [24, 52], paddingBottomRight: [24, 32], maxZoom: 21, animate: false });
    framedTarget = target;
  }

  /** `bounds` are a campaign's, for as long as no task's `coverage` is known. */
  return function draw({ coverage, bounds, fix, facingDeg, waypoint }) {
    const looks = JSON.stringify(coverage?.sectors.map((each) => [each.state, each.outline[0]]));
    if (coverage && looks !== drawnSectors) {
      ringBounds = sectors.draw(coverage);
      drawnSectors = looks;
    }
    const near = ({ lat, lon }) => positionNear(lat, lon, coverage?.lon ?? lon);
    if (fix) {
      me.setLatLng(near(fix)).options.icon.point(facingDeg);
      accuracy.setLatLng(near(fix)).setRadius(fix.accuracy_m);
    }
    if (waypoint) {
      spot.setLatLng(near(waypoint));
      way.setLatLngs([near(fix), near(waypoint)]);
    }
    for (const layer of [me, accuracy]) show(layer, fix);
    for (const layer of [spot, way]) show(layer, waypoint);
    if (!coverage && !bounds) return;
    const places = [coverage ? ringBounds : L.latLngBounds(bounds)];
    if (fix && coverage && wayTo(fix, coverage).metres < FRAMED_WITHIN_M) places.push(near(fix));
    if (waypoint) places.push(near(waypoint));
    frame(places, `${coverage?.lat} ${coverage?.lon}`);
  };
}
