// A task's sectors: shaded on the map, as a small ring, and in words.
import { byId, el, svg } from "../../shared/dom.js";
import { sectorLayer } from "../../shared/map.js";
import { drawRing } from "../../shared/ring.js";
import { counted } from "../../shared/words.js";
import { capital, sideKey } from "../words.js";

const STATES = { covered: "covered", weak: "needs a better photo", missing: "missing" };
const MOST_LABELS = 16;
const LABELLED_RING_PX = 220;

/** Returns a function that draws a coverage and gives the bounds of its sectors. */
export function coverageView(map, { onChoose } = {}) {
  const outlines = L.layerGroup().addTo(map);
  const renderer = L.svg();
  let drawn, bounds, describe;
  const layer = sectorLayer(map, { describe: (sector) => describe(sector), onClick: onChoose });
  // On a small ring the labels would cover each other and the photos.
  const fitLabels = () => {
    if (!bounds) return;
    const width = map.project(bounds.getNorthEast()).x - map.project(bounds.getSouthWest()).x;
    map.getContainer().classList.toggle("small-ring", width < LABELLED_RING_PX);
  };
  map.on("zoomend", fitLabels);

  return (coverage, { unreachable = [], chosen } = {}) => {
    const state = JSON.stringify([coverage, unreachable, chosen]);
    if (state === drawn) return bounds;
    drawn = state;
    const { sectors } = coverage;
    const blocked = new Map(unreachable.map((each) => [each.sector, each.volunteers]));
    describe = (sector) =>
      [
        `${capital(sector.full_name)}: ${STATES[sector.state]}`,
        sector.photos && counted(sector.photos, "photo"),
        blocked.has(sector.sector) && `${counted(blocked.get(sector.sector), "volunteer")} could not get there`,
      ].filter(Boolean).join(", ");
    bounds = layer.draw(coverage);
    fitLabels();

    outlines.clearLayers();
    const open = sectors.filter((sector) => sector.state !== "covered");
    for (const sector of sectors.length <= MOST_LABELS && sectors.some(({ state }) => state !== sectors[0].state) ? open : []) {
      const text = blocked.has(sector.sector) ? "No access" : capital(sector.state);
      const icon = L.divIcon({ className: `side-label ${sector.state}`, html: el("span", {}, text), iconSize: [0, 0] });
      L.marker(middle(sector.outline), { icon, interactive: false, keyboard: false, zIndexOffset: -1000 }).addTo(outlines);
    }
    for (const sector of sectors.filter((each) => sideKey(each) === chosen)) {
      L.polygon(sector.outline, { renderer, className: "chosen-side", interactive: false }).addTo(outlines);
    }
    showRing(coverage, { describe, chosen, onChoose });
    byId("summary").textContent = coverage.headline;
    map.getContainer().classList.toggle("sideless", coverage.sideless);
    byId("gaps").textContent = [coverage.gaps, noAccess(sectors, blocked)].filter(Boolean).join(". ");
    return bounds;
  };
}

/** An outline runs along its outer arc and back along its inner one. */
function middle(outline) {
  const at = Math.floor(outline.length / 4);
  return L.latLngBounds(outline[at], outline.at(-1 - at)).getCenter();
}

function noAccess(sectors, blocked) {
  const shut = sectors.filter((sector) => sector.state !== "covered" && blocked.has(sector.sector));
  return shut.length ? `No access from the ${[...new Set(shut.map((sector) => sector.name))].join(", ")}` : "";
}

/** With `onChoose`, each side is a button. The one that had the focus keeps it. */
function showRing({ sectors, sideless }, { describe, chosen, onChoose }) {
  const focused = [...byId("ring").children].indexOf(document.activeElement);
  const slices = drawRing(byId("ring"), sectors, sideless).children;
  for (const [at, sector] of sectors.entries()) {
    const slice = slices[at];
    slice.append(svg("title", {}, describe(sector)));
    if (!onChoose) continue;
    Object.assign(slice, { role: "button", tabIndex: 0, ariaPressed: `${sideKey(sector) === chosen}` });
    slice.addEventListener("click", () => onChoose(sector));
    slice.addEventListener("keydown", ({ key }) => ["Enter", " "].includes(key) && onChoose(sector));
  }
  slices[focused]?.focus();
}
