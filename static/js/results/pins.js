// A pin for each pick. With few picks it is a picture, set off on a stalk so that it hides nothing.
import { el } from "../dom.js";
import { thumbnail } from "./tiles.js";
import { tint } from "./words.js";

const MOST_PICTURES = 16;
const MOST_PINS = 100;
const PICTURE_PX = 52;
const STALKS_PX = [50, 78, 106];
const TURNS = [0, 0.6, -0.6, 1.2, -1.2, 2, -2, Math.PI];
const PLACES = STALKS_PX.flatMap((length) => TURNS.map((turn) => ({ length, turn })));

export const PIN_REACH_PX = STALKS_PX[0] + PICTURE_PX / 2;

/** Returns a function that draws the given picks around the target. */
export function pinLayer(map, { positionOf, onClick }) {
  const group = L.layerGroup().addTo(map);
  let drawn, centre;
  let pins = [];

  /** Each picture goes away from the target, or to the nearest place that is still free. */
  function spread() {
    const taken = [];
    const feet = pins.map((marker) => map.project(marker.getLatLng()));
    const gap = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
    pins.forEach((marker, index) => {
      const away = feet[index].subtract(map.project(centre));
      const options = PLACES.map(({ length, turn }) => {
        const angle = Math.atan2(away.y, away.x) + turn;
        return { length, angle, at: feet[index].add([length * Math.cos(angle), length * Math.sin(angle)]) };
      });
      const isFree = ({ at }) => taken.every((each) => gap(each, at) > PICTURE_PX + 4) && feet.every((foot) => gap(foot, at) > PICTURE_PX / 2 + 4);
      const { length, angle, at } = options.find(isFree) ?? options[0];
      taken.push(at);
      marker.getElement().style.setProperty("--stalk", `${length}px`);
      marker.getElement().style.setProperty("--angle", `${angle}rad`);
    });
  }

  map.on("zoomend", spread);
  return (picks, target) => {
    const state = [target, ...picks.map((pick) => [pick.id, pick.rank, pick.cluster, pick.lat, pick.lon])].join();
    if (state === drawn) return;
    [drawn, centre] = [state, target];
    group.clearLayers();
    const pictured = picks.length <= MOST_PICTURES;
    const all = (picks.length <= MOST_PINS ? picks : []).map((pick) => {
      const html = el("span", { "data-photo": pick.id }, pictured && thumbnail(pick), el("b", {}, `${pick.rank}`));
      const icon = L.divIcon({ className: `pin ${pictured ? "pictured" : ""} ${tint(pick.cluster)}`, html, iconSize: [0, 0] });
      return L.marker(positionOf(pick), { icon, keyboard: false, riseOnHover: true }).on("click", () => onClick(pick)).addTo(group);
    });
    pins = pictured ? all : [];
    spread();
  };
}
