// Tasks on a map: dots, footprints and lines, with each one's sides while few are in view.
import { byId, el } from "../shared/dom.js";
import { createMap, positionNear } from "../shared/map.js";
import { darkMode, palette } from "../shared/paint.js";
import { taskName } from "./campaign.js";
import { loadDrawings, ringOf, sidesOf } from "./progress.js";
import { cornersOf, markOf, taskTiles } from "./task-tiles.js";

const MAX_RINGS = 150;
const WALLS_FROM_ZOOM = 18;
const PIN_PX = matchMedia("(max-width: 56rem)").matches ? 24 : 36;
const STAGE_COLOURS = { covered: "covered", started: "weak", empty: "missing", not_needed: "muted" };

const isUrgent = (task) => Boolean(task.flags?.includes("urgent"));

/** A task with a `group`, as in `{ words, colour, blank }`, takes its colour. Others show their coverage. */
export function taskMap({ onClick } = {}) {
  const map = createMap(byId("map"), { preferCanvas: true });
  const renderer = L.svg();
  const highlight = L.circleMarker([0, 0], { renderer, radius: 22, className: "highlight", interactive: false });
  const tiles = taskTiles(map);
  const tooltip = L.tooltip({ direction: "top", offset: [0, -10] });
  let details = new Map();
  let tasks = [];
  let painted;
  const position = (place) => positionNear(place.lat, place.lon, tasks[0]?.lon ?? place.lon);
  const describe = (task) => el("span", {}, el("strong", {}, taskName(task)), el("br"), task.group?.words ?? task.summary);

  function pin(task) {
    const className = `task-pin ${task.closed ? "closed" : ""} ${task.priority === 3 || isUrgent(task) ? "urgent" : ""}`;
    const icon = L.divIcon({ html: ringOf(task), className, iconSize: [PIN_PX, PIN_PX] });
    const marker = L.marker(position(task), { icon, keyboard: false, riseOnHover: true });
    return marker.bindTooltip(() => describe(task)).on("click", () => onClick?.(task));
  }

  function walls(task) {
    const moved = (outline) => outline.map(([lat, lon]) => position({ lat, lon }));
    const strip = ({ state, outline }) => L.polygon(moved(outline), { renderer, className: `sector ${state}`, interactive: false });
    return L.layerGroup(sidesOf(task).map(strip));
  }

  // Those that have not changed are kept, so that a live update closes no tooltip.
  function drawSides() {
    const view = map.getBounds().pad(0.1);
    const seen = tasks.filter((task) => task.rings && !task.group && view.contains(position(task)));
    const isNear = map.getZoom() >= WALLS_FROM_ZOOM;
    const detailed = seen.length <= MAX_RINGS ? seen.filter((task) => !task.shape || isNear) : [];
    const earlier = details;
    details = new Map();
    for (const task of detailed) {
      const key = JSON.stringify([task, sidesOf(task)]);
      details.set(key, earlier.get(key) ?? (task.shape ? walls : pin)(task).addTo(map));
      earlier.delete(key);
    }
    for (const layer of earlier.values()) layer.remove();
    loadDrawings(detailed).then((isNew) => isNew && drawSides());
  }

  function drawMarks() {
    const colour = palette();
    const lookOf = (task) => ({
      // The server's grey for no answer would be lost among the basemap's own buildings.
      colour: task.group?.blank ? colour("ink") : task.group?.colour ?? colour(STAGE_COLOURS[task.progress] ?? "accent"),
      isHollow: task.group?.blank ?? !["covered", "started"].includes(task.progress),
      isUrgent: isUrgent(task),
    });
    const marks = tasks.map((task) => markOf(task, lookOf(task)));
    // Most polls change nothing that the tiles show.
    const picture = marks.map(({ left, top, right, bottom, look }) => [left, top, right, bottom, look.colour, look.isHollow, look.isUrgent]).join();
    tiles.show(marks, picture !== painted);
    painted = picture;
  }

  function point({ latlng, originalEvent }) {
    const isFree = !originalEvent.buttons && !originalEvent.target.closest(".leaflet-marker-icon, .leaflet-control");
    const task = isFree && tiles.at(latlng);
    map.getContainer().classList.toggle("over-a-task", Boolean(task && onClick));
    if (task) tooltip.setLatLng(latlng).setContent(describe(task)).addTo(map);
    else tooltip.remove();
  }

  map.on({ moveend: drawSides, mousemove: point, "mouseout movestart": () => tooltip.remove() });
  map.on("click", ({ latlng }) => {
    const task = tiles.at(latlng);
    if (task) onClick?.(task);
  });
  darkMode.addEventListener("change", drawMarks);
  return {
    map,
    position,
    show(shown) {
      tasks = shown;
      drawMarks();
      drawSides();
    },
    fit(places = tasks) {
      const corners = places.flatMap(cornersOf).map(position);
      const maxZoom = places.some((place) => place.shape) ? 20 : 18;
      if (corners.length) map.fitBounds(corners, { padding: [PIN_PX, PIN_PX], maxZoom, animate: false });
    },
    highlight: (place) => (place ? highlight.setLatLng(position(place)).addTo(map) : highlight.remove()),
  };
}
