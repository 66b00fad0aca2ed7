// A pin for each pick. With few picks it is a picture, set off on a stalk so that it hides nothing.
import { el } from "../../shared/dom.js";
import { thumbnail } from "../photos/tiles.js";
import { tint } from "../words.js";

const MOST_PICTURES = 16;
const MOST_PINS = 100;
const CLEAR_PX = 5;
const STALKS = [1, 1.5, 2]; // In pictures' widths.
const TURNS = [0, 0.6, -0.6, 1.2, -1.2, 2, -2, Math.PI];
const PLACES = STALKS.flatMap((stalk) => TURNS.map((turn) => ({ stalk, turn })));
const KEPT_IN_SIGHT = ".side-label span, .overview, .legend, .leaflet-control";

const square = (centre, half) => L.bounds(centre.subtract([half, half]), centre.add([half, half]));

export function pinLayer(map, { positionOf, onClick }) {
  const group = L.layerGroup().addTo(map);
  const container = map.getContainer();
  const picturePx = () => parseFloat(getComputedStyle(container).getPropertyValue("--pin"));
  let drawn, centre;
  let pins = [];

  function boxesInSight() {
    const { x, y } = container.getBoundingClientRect();
    const rectangles = [...container.parentElement.querySelectorAll(KEPT_IN_SIGHT)].map((each) => each.getBoundingClientRect());
    return rectangles.map((each) => L.bounds([each.left - x, each.top - y], [each.right - x, each.bottom - y]));
  }

  /** Each picture goes away from the target, or to the nearest place where it hides least. */
  function spread() {
    const [size, frame] = [picturePx(), L.bounds([0, 0], map.getSize())];
    const feet = pins.map((marker) => map.latLngToContainerPoint(marker.getLatLng()));
    const taken = [...boxesInSight(), ...feet.map((foot) => square(foot, 1))];
    pins.forEach((marker, index) => {
      const away = feet[index].subtract(map.latLngToContainerPoint(centre));
      const options = PLACES.map(({ stalk, turn }) => {
        const [length, angle] = [stalk * size, Math.atan2(away.y, away.x) + turn];
        const at = feet[index].add([length * Math.cos(angle), length * Math.sin(angle)]);
        const room = square(at, size / 2 + CLEAR_PX);
        const isCutOff = frame.contains(feet[index]) && !frame.contains(room);
        return { length, angle, at, clashes: taken.filter((box) => box.overlaps(room)).length + isCutOff };
      });
      const { length, angle, at } = options.reduce((best, each) => (each.clashes < best.clashes ? each : best));
      taken.push(square(at, size / 2));
      marker.getElement().style.setProperty("--stalk", `${length}px`);
      marker.getElement().style.setProperty("--angle", `${angle}rad`);
    });
  }

  function draw(picks, target) {
    const state = [target, ...picks.map((pick) => [pick.id, pick.rank, pick.cluster, pick.lat, pick.lon])].join();
    if (state !== drawn) replace(picks);
    [drawn, centre] = [state, target];
    spread();
  }

  function replace(picks) {
    group.clearLayers();
    const pictured = picks.length <= MOST_PICTURES;
    const all = (picks.length <= MOST_PINS ? picks : []).map((pick) => {
      const html = el("span", { "data-photo": pick.id }, pictured && thumbnail(pick), el("b", {}, `${pick.rank}`));
      const icon = L.divIcon({ className: `pin ${pictured ? "pictured" : ""} ${tint(pick.cluster)}`, html, iconSize: [0, 0] });
      return L.marker(positionOf(pick), { icon, keyboard: false, riseOnHover: true }).on("click", () => onClick(pick)).addTo(group);
    });
    pins = pictured ? all : [];
  }

  map.on("zoomend", spread);
  return { draw, spread, reachPx: () => 1.5 * picturePx() };
}
