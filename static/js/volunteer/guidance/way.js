// The way from one place to another, straight or through corners, and the marker that shows a direction.
import { el } from "../../shared/dom.js";

const EARTH_RADIUS_M = 6_371_000;
const SAME_STREET_M = 1;
const AT_CORNER_M = 3;
const ON_THE_WAY_M = 10; // GPS wanders this far in a street.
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

/** For each leg of a line through `corners`: how far `place` is from it, and at what share of its length. */
function nearestOnLegs(place, corners) {
  const offsets = corners.map((corner) => offsetOf(place, corner));
  return offsets.slice(1).map(([east, north], at) => {
    const [fromEast, fromNorth] = offsets[at];
    const [runEast, runNorth] = [east - fromEast, north - fromNorth];
    const along = -(fromEast * runEast + fromNorth * runNorth) / (runEast ** 2 + runNorth ** 2 || 1);
    const share = Math.min(1, Math.max(0, along));
    return { share, metres: Math.hypot(fromEast + share * runEast, fromNorth + share * runNorth) };
  });
}

/** To the nearest point of any of the `lines`. */
export function metresToLines(place, lines) {
  const legs = lines.flatMap((corners) => nearestOnLegs(place, corners));
  return legs.reduce((least, leg) => Math.min(least, leg.metres), Infinity);
}

/** The `corners` from their point that is nearest to `place`. Cutting to the next one might cross a building. */
function rejoined(place, corners) {
  const legs = nearestOnLegs(place, corners);
  const gap = metresToLines(place, [corners]);
  // A way may go out and come back along one street. The later leg saves the walk.
  const at = legs.findLastIndex((leg) => leg.metres <= gap + SAME_STREET_M);
  const [from, to, { share }] = [corners[at], corners[at + 1], legs[at]];
  const nearest = { lat: from.lat + share * (to.lat - from.lat), lon: from.lon + share * shortestTurn(from.lon, to.lon) };
  return [nearest, ...corners.slice(at + 1)];
}

const sideOfLine = ([x1, y1], [x2, y2], [x, y]) => Math.sign((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1));
const legsCross = (a, b, c, d) => sideOfLine(a, b, c) !== sideOfLine(a, b, d) && sideOfLine(c, d, a) !== sideOfLine(c, d, b);

/** From each corner, straight on to the last one that can be reached without crossing any of the `barriers`. */
function cutShort(corners, barriers) {
  const [points, ...lines] = [corners, ...barriers].map((line) => line.map((each) => offsetOf(corners[0], each)));
  const isClear = (from, to) => !lines.some((line) => line.some((end, at) => at && legsCross(from, to, line[at - 1], end)));
  const kept = [0];
  for (let at = 0; at < points.length - 1; kept.push(at)) {
    at = points.findLastIndex((point, later) => later === at + 1 || isClear(points[at], point));
  }
  return kept.map((at) => corners[at]);
}

/**
 * What is left of the server's way, for someone who has walked on since it was worked out: the `corners`
 * to draw, the one to head for `next`, and the `metres` to the spot. With `barriers`, it takes short cuts.
 */
export function wayLeft(place, corners, spot, barriers) {
  const planned = corners.length < 2 ? [spot] : rejoined(place, corners);
  const ahead = barriers ? cutShort(planned, barriers) : planned;
  const isBehindThem = (corner, at) => wayTo(place, corner).metres <= (at ? AT_CORNER_M : ON_THE_WAY_M);
  const line = [place, ...ahead, spot];
  return {
    corners: corners.length === 1 ? [place] : [place, ...ahead], // One corner means that no way is known.
    next: ahead.find((corner, at) => !isBehindThem(corner, at)) ?? spot,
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
