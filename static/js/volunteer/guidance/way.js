// The way from one place to another, straight or through corners, and the marker that shows a direction.
import { el } from "../../shared/dom.js";

const EARTH_RADIUS_M = 6_371_000;
const SAME_STREET_M = 1;
const AT_CORNER_M = 3;
export const RADIANS = Math.PI / 180;

export function degreesFromNorth(east, north) {
  return (Math.atan2(east, north) / RADIANS + 360) % 360;
}

/** From −180, to the left, to 180. */
export function shortestTurn(fromDeg, toDeg) {
  return ((toDeg - fromDeg + 900) % 360) - 180;
}

/** Along the great circle, between two {lat, lon} places. */
export function wayTo(from, to) {
  const [lat1, lat2, turn] = [from.lat, to.lat, to.lon - from.lon].map((each) => each * RADIANS);
  const east = Math.sin(turn) * Math.cos(lat2);
  const north = Math.cos(lat1) * Math.sin(lat2) - Math.sin(lat1) * Math.cos(lat2) * Math.cos(turn);
  const up = Math.sin(lat1) * Math.sin(lat2) + Math.cos(lat1) * Math.cos(lat2) * Math.cos(turn);
  return {
    bearingDeg: degreesFromNorth(east, north),
    metres: EARTH_RADIUS_M * Math.atan2(Math.hypot(east, north), up),
  };
}

/** Metres east and north of `from`. */
export function offsetOf(from, to) {
  const { bearingDeg, metres } = wayTo(from, to);
  return [metres * Math.sin(bearingDeg * RADIANS), metres * Math.cos(bearingDeg * RADIANS)];
}

/** The rings or lines of a GeoJSON geometry, as lists of {lat, lon}. */
export function linesOf({ type, coordinates }) {
  const lines = [coordinates].flat({ LineString: 0, MultiPolygon: 2 }[type] ?? 1);
  return lines.map((line) => line.map(([lon, lat]) => ({ lat, lon })));
}

/** For each leg of a line through `corners`, how far `place` is from it. */
export function metresToLegs(place, corners) {
  const offsets = corners.map((corner) => offsetOf(place, corner));
  return offsets.slice(1).map(([east, north], at) => {
    const [fromEast, fromNorth] = offsets[at];
    const [runEast, runNorth] = [east - fromEast, north - fromNorth];
    const share = -(fromEast * runEast + fromNorth * runNorth) / (runEast ** 2 + runNorth ** 2 || 1);
    const along = Math.min(1, Math.max(0, share));
    return Math.hypot(fromEast + along * runEast, fromNorth + along * runNorth);
  });
}

/**
 * What is left of the server's way, for someone who has walked on since it was worked out: the `corners`
 * to draw, the one to head for `next`, and the `metres` to the spot.
 */
export function wayLeft(place, corners, spot) {
  const gaps = metresToLegs(place, corners);
  // A way may go out and come back along one street. The later leg saves the walk.
  const leg = gaps.findLastIndex((gap) => gap <= Math.min(...gaps) + SAME_STREET_M);
  const ahead = leg < 0 ? [spot] : corners.slice(leg + 1);
  const line = [place, ...ahead, spot];
  return {
    corners: [place, ...ahead],
    next: ahead.find((corner) => wayTo(place, corner).metres > AT_CORNER_M) ?? spot,
    metres: line.slice(1).reduce((sum, corner, at) => sum + wayTo(line[at], corner).metres, 0),
  };
}

/** A dot with a cone of view. `point(null)` hides the cone. */
export function headingIcon(kind) {
  const cone = el("span", { class: "cone", hidden: true });
  const icon = L.divIcon({
    className: `spot ${kind}`,
    iconSize: [28, 28],
    html: el("span", {}, cone, el("span", { class: "dot" })),
  });
  icon.point = (degrees) => {
    cone.hidden = degrees === null;
    cone.style.transform = `rotate(${degrees}deg)`;
  };
  return icon;
}
