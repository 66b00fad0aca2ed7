// The map that guides: the sides, the volunteer, their way to the spot, other targets and keep-out areas.
import { el } from "../../shared/dom.js";
import { createMap, outlineOf, positionNear, sectorLayer } from "../../shared/map.js";
import { gettext } from "../text.js";
import { headingIcon, wayTo } from "./way.js";

const STATES = {
  covered: gettext("Covered"),
  weak: gettext("Needs a better photo"),
  missing: gettext("Missing"),
  coming: gettext("Being checked"),
  not_needed: gettext("Not needed"),
};
const FRAMED_WITHIN_M = 3000;
const HANDS_OFF_MS = 15_000;

const widthOf = (layer) => (layer.getBounds ? layer.getBounds().getEast() - layer.getBounds().getWest() : 0);

/** Returns a function that puts `build(item)` on the map for each of a list, again only when the list differs. */
function listLayer(map, build) {
  const group = L.featureGroup().addTo(map);
  let drawn = null;
  return (items) => {
    const looks = JSON.stringify(items);
    if (looks === drawn) return;
    drawn = looks;
    group.clearLayers();
    // The widest goes lowest, so that a site does not take the taps on its buildings.
    const layers = items.map((item) => build(item).addTo(group));
    for (const layer of layers.sort((a, b) => widthOf(a) - widthOf(b))) layer.bringToBack();
  };
}

/** `onTarget` is called with one of the targets around, when it is tapped. */
export function createLiveMap(container, onTarget) {
  const map = createMap(container, { zoomControl: false, zoomSnap: 0.25 });
  const sectors = sectorLayer(map, { describe: (sector) => `${sector.full_name ?? sector.name}: ${STATES[sector.state]}` });
  const still = { interactive: false };
  const me = L.marker([0, 0], { ...still, icon: headingIcon("me"), keyboard: false });
  const accuracy = L.circle([0, 0], { ...still, radius: 0, className: "accuracy" });
  const spot = L.circleMarker([0, 0], { ...still, radius: 14, className: "waypoint" });
  const way = L.polyline([], { ...still, className: "way" });
  const aim = L.polyline([], { ...still, className: "aim" });
  let nearLon = 0;
  const drawKeepOut = listLayer(map, (area) =>
    outlineOf(area, { className: "keep-out", nearLon }).bindTooltip(el("span", {}, area.label || gettext("Keep out"))),
  );
  const drawAround = listLayer(map, (target) => {
    const className = `neighbour ${target.needs_photos ? "" : "done"}`;
    return outlineOf(target, { className, nearLon }).on("click", () => onTarget(target));
  });
  const drawAimedAt = listLayer(map, (target) => outlineOf(target, { ...still, className: "aimed-at", nearLon }));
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

  /** `bounds` are a campaign's, for as long as no task's `coverage` is known. `target` may be another than its. */
  return function draw({ coverage, bounds, fix, facingDeg, waypoint, way: wayLeft, keepOut, around, target }) {
    const looks = JSON.stringify(coverage?.sectors.map((each) => [each.state, each.outline[0]]));
    if (coverage && looks !== drawnSectors) {
      ringBounds = sectors.draw(coverage);
      drawnSectors = looks;
    }
    nearLon = coverage?.lon ?? fix?.lon ?? bounds?.[0][1] ?? 0;
    const near = ({ lat, lon }) => positionNear(lat, lon, nearLon);
    const isElsewhere = target && (target.lat !== coverage?.lat || target.lon !== coverage?.lon);
    drawKeepOut(keepOut);
    drawAimedAt(isElsewhere ? [target] : []);
    drawAround(around);
    if (fix) {
      me.setLatLng(near(fix)).options.icon.point(facingDeg);
      accuracy.setLatLng(near(fix)).setRadius(fix.accuracy_m);
    }
    if (waypoint) {
      spot.setLatLng(near(waypoint));
      way.setLatLngs(wayLeft.corners.map(near));
      aim.setLatLngs(waypoint.face ? [near(waypoint), near(waypoint.face)] : []);
    }
    for (const layer of [me, accuracy]) show(layer, fix);
    for (const layer of [spot, way, aim]) show(layer, waypoint);
    if (!coverage && !bounds) return;
    const places = [isElsewhere ? near(target) : coverage ? ringBounds : L.latLngBounds(bounds)];
    if (fix && coverage && wayTo(fix, coverage).metres < FRAMED_WITHIN_M) {
      places.push(...(wayLeft?.corners ?? [fix]).map(near));
    }
    if (waypoint) places.push(near(waypoint));
    frame(places, `${coverage?.lat} ${coverage?.lon}`);
  };
}
