// On the map: a 3D set's weak links, and the preview model from above.
import { positionNear } from "../../shared/map.js";
import { map } from "../map/photo-map.js";
import { store } from "../state/store.js";
import { setView } from "../state/view.js";

const links = L.layerGroup().addTo(map);
const renderer = L.svg();
const plan = L.layerGroup().addTo(map);
let planDrawn;

const near = ({ lat, lon }) => positionNear(lat, lon, store.coverage.lon);

export function drawGaps(gaps) {
  links.clearLayers();
  for (const gap of gaps.filter((each) => each.lat != null)) {
    const [first, second] = gap.between.map((id) => store.photos.get(id));
    const way = [first, gap, second].filter((each) => each?.lat != null).map(near);
    L.polyline(way, { renderer, className: "weak-link", interactive: false }).addTo(links);
    const icon = L.divIcon({ className: "one-more", html: "+1", iconSize: [28, 28] });
    L.marker(near(gap), { icon, title: "One more photo here", zIndexOffset: 500 }).on("click", () => setView({ tab: "model" })).addTo(links);
  }
}

/** With no preview, or one that GPS could not place, it clears the map. */
export function drawPlan(preview) {
  const url = preview?.bounds && preview.plan_url;
  if (url === planDrawn) return;
  planDrawn = url;
  plan.clearLayers();
  if (url) L.imageOverlay(url, preview.bounds.map(([lat, lon]) => near({ lat, lon })), { pane: "tilePane", zIndex: 100 }).addTo(plan);
}

export function showGap(gap) {
  setView({ tab: "map" });
  map.invalidateSize();
  map.panTo(near(gap), { animate: false });
}
