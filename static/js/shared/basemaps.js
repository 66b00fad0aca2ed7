// Shows the background that a person chose, or else the first that covers the view and loads.
import { el, menuOptions, svg } from "./dom.js";
import { tileLayer } from "./tile-layers.js";

const CHOICE = "basemap";

/** A browser may deny its storage; the choice then lasts only as long as the page. */
function remembered(id) {
  try {
    if (id) localStorage.setItem(CHOICE, id);
    return localStorage.getItem(CHOICE);
  } catch {
    return id;
  }
}

function control(position, element) {
  L.DomEvent.disableClickPropagation(element);
  return Object.assign(L.control({ position }), { onAdd: () => element });
}

/** From the server's west, south, east and north. */
export const boundsOf = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east]);

export function addBasemaps(map, { layers, switchLabel, tilesFailed }) {
  const offered = JSON.parse(layers).map((each) => ({ ...each, tiles: tileLayer(each), isFailing: false }));
  const notice = control("bottomright", el("div", { class: "tile-notice" }, tilesFailed));
  const menu = el("select", { "aria-label": switchLabel, title: switchLabel }, menuOptions(offered.map(({ id, name }) => [id, name])));
  let chosen = remembered();
  // Imagery has a pane of its own, which dark mode does not invert.
  map.createPane("imagery");

  const isInView = ({ bounds }) => !bounds || boundsOf(bounds).intersects(map.wrapLatLngBounds(map.getBounds()));
  /** Seen from far out, a map of one town is no map of the view. */
  const fillsView = ({ bounds }) => !bounds || (boundsOf(bounds).contains(map.getCenter().wrap()) && map.getZoom() >= map.getBoundsZoom(boundsOf(bounds)) - 2);

  function update() {
    const usable = offered.filter((each) => isInView(each) && map.getZoom() >= each.min_zoom);
    const rank = (each) => (each.isFailing ? 3 : each.id === chosen ? 0 : fillsView(each) ? 1 : 2);
    const [top, ...others] = usable.sort((a, b) => rank(a) - rank(b));
    // Uploaded and WMS imagery often covers a patch only, so a street map lies under it.
    const under = top.is_imagery && top.kind !== "xyz" && others.find((each) => !each.is_imagery && !each.isFailing);
    for (const each of offered) {
      if (each === top || each === under) each.tiles.addTo(map);
      else each.tiles.remove();
    }
    menu.value = top.id;
    if (top.isFailing || usable.some((each) => each.id === chosen && each.isFailing)) notice.addTo(map);
    else notice.remove();
  }

  function tryAgain() {
    for (const each of offered) each.isFailing = false;
    update();
  }

  // A layer fails when a whole view brings no tile. One missing tile is only a gap.
  for (const each of offered) {
    let hasTiles = false;
    let hasErrors = false;
    each.tiles.on({
      loading: () => (hasErrors = false),
      add: () => (hasTiles = false),
      tileload: () => (hasTiles = true),
      tileerror: () => (hasErrors = true),
      load() {
        const isFailing = hasErrors && !hasTiles;
        if (isFailing === each.isFailing) return;
        each.isFailing = isFailing;
        setTimeout(update); // Leaflet is still busy with this layer.
      },
    });
    map.on("zoomstart", () => (hasTiles = false));
  }

  menu.addEventListener("change", () => {
    chosen = remembered(menu.value);
    const layer = offered.find(({ id }) => id === chosen);
    if (!isInView(layer) || map.getZoom() < layer.min_zoom) map.fitBounds(boundsOf(layer.bounds ?? [-180, -80, 180, 80]), { animate: false });
    tryAgain();
  });
  const icon = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: "M12 4l9 5.5-9 5.5-9-5.5zM3 14.5l9 5.5 9-5.5" }));
  if (offered.length > 1) control("bottomleft", el("div", { class: "leaflet-bar basemap-switch" }, icon, menu)).addTo(map);
  addEventListener("online", tryAgain);
  map.on("moveend", update);
  // Not at once, so that a page can set its view before any tile is fetched.
  queueMicrotask(update);
}
