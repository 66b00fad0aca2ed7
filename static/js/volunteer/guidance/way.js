// The way from one place to another, and the marker that shows a direction.
import { el } from "../../shared/dom.js";

const EARTH_RADIUS_M = 6_371_000;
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
