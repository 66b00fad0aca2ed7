// Tasks on a map: rings while few are in view, and dots on a canvas when there are many.
import { byId, el } from "../shared/dom.js";
import { createMap, positionNear } from "../shared/map.js";
import { palette } from "../shared/paint.js";
import { taskName } from "./campaign.js";
import { ringOf } from "./progress.js";

const MAX_RINGS = 150;
const PIN_PX = matchMedia("(max-width: 56rem)").matches ? 24 : 36;
const DOT_COLOURS = { covered: "covered", started: "weak", empty: "missing" };

export function taskMap({ onClick } = {}) {
  const map = createMap(byId("map"), { preferCanvas: true });
  const highlight = L.circleMarker([0, 0], { renderer: L.svg(), radius: 22, className: "highlight", interactive: false });
  const colour = palette();
  let markers = new Map();
  let tasks = [];
  const position = (place) => positionNear(place.lat, place.lon, tasks[0]?.lon ?? place.lon);

  function pin(task) {
    const className = `task-pin ${task.closed ? "closed" : ""} ${task.priority === 3 ? "urgent" : ""}`;
    const icon = L.divIcon({ html: ringOf(task), className, iconSize: [PIN_PX, PIN_PX] });
    return L.marker(position(task), { icon, keyboard: false, riseOnHover: true });
  }

  function dot(task) {
    const color = colour(DOT_COLOURS[task.progress] ?? "accent");
    const fillOpacity = { empty: 0, started: 0.4 }[task.progress] ?? 0.9;
    return L.circleMarker(position(task), { radius: 5, weight: 2, color, fillOpacity });
  }

  // Markers that have not changed are kept, so that a live update closes no tooltip.
  function draw() {
    const view = map.getBounds().pad(0.1);
    const seen = tasks.filter((task) => view.contains(position(task)));
    const earlier = markers;
    markers = new Map();
    for (const task of seen) {
      const make = task.rings && seen.length <= MAX_RINGS ? pin : dot;
      const key = make.name + JSON.stringify(task);
      markers.set(key, earlier.get(key) ?? add(make(task), task));
      earlier.delete(key);
    }
    for (const marker of earlier.values()) marker.remove();
  }

  function add(marker, task) {
    marker.bindTooltip(() => el("span", {}, el("strong", {}, taskName(task)), el("br"), task.summary));
    return marker.on("click", () => onClick?.(task)).addTo(map);
  }

  map.on("moveend", draw);
  return {
    map,
    position,
    show(shown) {
      tasks = shown;
      draw();
    },
    fit(places = tasks) {
      if (places.length) map.fitBounds(places.map(position), { padding: [PIN_PX, PIN_PX], maxZoom: 18, animate: false });
    },
    highlight: (place) => (place ? highlight.setLatLng(position(place)).addTo(map) : highlight.remove()),
  };
}
