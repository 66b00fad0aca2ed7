// The map: sectors, every photo, and a pin on each pick. It follows the filters and the pointer.
import { byId, el, svg } from "../../shared/dom.js";
import { createMap, positionNear } from "../../shared/map.js";
import { darkMode } from "../../shared/paint.js";
import { coverageView } from "./coverage.js";
import { Dots } from "./dots.js";
import { coverageOnShow } from "../state/history.js";
import { showCard } from "./hover-card.js";
import { pinLayer } from "./pins.js";
import { allPhotos, emit, on, page, store } from "../state/store.js";
import { currentPicks, setView, shown, toggleFilter, view } from "../state/view.js";
import { sideKey } from "../words.js";

const MARGIN_PX = 16;

const container = byId("map");
export const map = createMap(container, { zoomSnap: 0.1 }).setView(page.target, 18);
const dots = new Dots().addTo(map);
const halo = L.marker([0, 0], { icon: L.divIcon({ className: "halo", iconSize: [26, 26] }), interactive: false, keyboard: false });
const drawCoverage = coverageView(map, { onChoose: chooseSide });
let ring, hovered, pointed;
let isSteered = false;

const positionOf = (photo) => positionNear(photo.lat, photo.lon, store.coverage.lon);
const pins = pinLayer(map, { positionOf, onClick: (pick) => setView({ photo: pick.id }) });

export function drawEdges(edges) {
  dots.update({ edges });
}

export function showOnMap(photo) {
  isSteered = true;
  map.invalidateSize();
  map.setView(positionOf(photo), Math.max(map.getZoom(), 19), { animate: false });
  emit("focus", photo);
}

function chooseSide(sector) {
  if (!pointed) toggleFilter("sector", sideKey(sector));
}

function draw() {
  if (!store.coverage) return;
  ring = drawCoverage(coverageOnShow(), { unreachable: store.unreachable, noSpot: store.noSpot, chosen: view.sector });
  const photos = allPhotos().filter((photo) => photo.lat != null);
  dots.update({ photos, shown: shown.set, picks: store.picks, nearLon: store.coverage.lon });
  pins.draw(currentPicks().filter((pick) => pick.lat != null && shown.set.has(pick)), [store.coverage.lat, store.coverage.lon]);
}

/** Frames the sectors and the usable photos; a photo from far away does not pull the map out. */
function fit() {
  if (!ring || !container.clientWidth) return;
  const usable = dots.scene.photos.filter((photo) => photo.is_usable);
  const overview = document.querySelector(".overview");
  const isBeside = container.clientWidth - overview.offsetWidth > container.clientHeight * 0.8;
  // A ring leaves the corners of its bounds empty, so it can tuck in under the card.
  const corner = L.point(isBeside ? [overview.offsetWidth * (store.coverage.shape ? 1 : 0.7), 0] : [0, overview.offsetHeight]);
  const options = { paddingTopLeft: corner.add([MARGIN_PX, MARGIN_PX]), paddingBottomRight: [MARGIN_PX, MARGIN_PX], animate: false };
  const bounds = L.latLngBounds([ring.getSouthWest(), ring.getNorthEast(), ...usable.map(positionOf)]);
  map.invalidateSize({ pan: false });
  // The pins' size is in pixels, so their room is known only once there is a zoom to go by.
  const zoom = map.getBoundsZoom(bounds, false, options.paddingTopLeft.add(options.paddingBottomRight));
  const reachPx = pins.reachPx();
  for (const pick of usable.filter((photo) => photo.rank)) {
    const foot = map.project(positionOf(pick), zoom);
    for (const reach of [-reachPx, reachPx]) bounds.extend(map.unproject(foot.add([reach, reach]), zoom));
  }
  map.fitBounds(bounds, options);
  pins.spread();
}

function hover(photo) {
  if (photo === hovered) return;
  hovered = photo;
  container.classList.toggle("pointing", Boolean(photo));
  emit("focus", photo);
}

/** Marks the photo under the pointer, which may be on the map, in the strip or in the grid. */
function highlight(photo) {
  const isPlaced = photo?.lat != null;
  if (isPlaced) halo.setLatLng(positionOf(photo)).addTo(map);
  else halo.remove();
  showCard(photo, isPlaced ? map.latLngToContainerPoint(positionOf(photo)) : map.getSize());
}

const fitControl = L.control({ position: "topright" });
fitControl.onAdd = () => {
  const onclick = () => {
    isSteered = false;
    fit();
  };
  const corners = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: "M1 5V1h4M11 1h4v4M15 11v4h-4M5 15H1v-4" }));
  const button = el("button", { class: "fit", title: "Show the whole task", "aria-label": "Show the whole task", onclick }, corners);
  L.DomEvent.disableClickPropagation(button);
  return button;
};
map.zoomControl.setPosition("topright");
fitControl.addTo(map);

container.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || event.buttons) return;
  const pin = event.target.closest("[data-photo]");
  hover(pin ? store.photos.get(pin.dataset.photo) : dots.photoAt(map.mouseEventToContainerPoint(event)));
});
container.addEventListener("pointerleave", () => hover(null));
// Ahead of Leaflet's handlers, so that a click on a photo is not also one on the sector beneath.
container.addEventListener("click", (event) => {
  pointed = dots.photoAt(map.mouseEventToContainerPoint(event));
  setTimeout(() => (pointed = null));
}, true);
map.on("click", () => pointed && setView({ photo: pointed.id }));
for (const name of ["pointerdown", "wheel", "keydown"]) {
  container.addEventListener(name, () => (isSteered = true), { passive: true, capture: true });
}
map.on("dragstart zoomstart", () => emit("focus", (hovered = null)));
map.on("resize", () => isSteered || fit());
new ResizeObserver(() => isSteered || fit()).observe(document.querySelector(".overview"));
darkMode.addEventListener("change", () => dots.redraw());
on("data view history", draw);
on("data", () => isSteered || fit());
on("focus", highlight);
on("photo", () => emit("focus", (hovered = null)));
