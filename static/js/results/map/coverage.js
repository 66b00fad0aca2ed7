// A task's sides: shaded on the map, as a small plan, and in words.
import { byId, el, svg } from "../../shared/dom.js";
import { sectorLayer } from "../../shared/map.js";
import { drawRing } from "../../shared/ring.js";
import { counted } from "../../shared/words.js";
import { capital, isOpen, sideKey, sideState } from "../words.js";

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

  return (coverage, { unreachable = [], noSpot = [], chosen } = {}) => {
    const state = JSON.stringify([coverage, unreachable, noSpot, chosen]);
    if (state === drawn) return bounds;
    drawn = state;
    const { sectors } = coverage;
    const blocked = new Map([
      ...unreachable.map((each) => [each.sector, `${counted(each.volunteers, "volunteer")} could not get there`]),
      ...noSpot.map((sector) => [sector, "no place to stand"]),
    ]);
    describe = (sector) =>
      [
        `${capital(sector.full_name)}: ${sideState(sector)}`,
        sector.photos && counted(sector.photos, "photo"),
        blocked.get(sector.sector),
      ].filter(Boolean).join(", ");
    bounds = layer.draw(coverage).pad(coverage.kind === "view" ? 1 : 0);
    fitLabels();

    outlines.clearLayers();
    const needed = sectors.filter((sector) => !sector.why_not_needed);
    const standOut = needed.length <= MOST_LABELS && needed.some(({ state }) => state !== needed[0].state);
    // The two hands of a line lie too close together for a label each.
    const labelled = needed.filter((sector) => isOpen(sector) && (coverage.kind !== "stretch" || blocked.has(sector.sector)));
    for (const sector of standOut ? labelled : []) {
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
    const unsent = needed.some((sector) => isOpen(sector) && noSpot.includes(sector.sector));
    const why = unsent && "With no place to stand, nobody is sent";
    byId("gaps").textContent = [coverage.gaps, noAccess(coverage, blocked), why].filter(Boolean).join(". ");
    return bounds;
  };
}

/** An outline runs along its outer edge and back along its inner one. */
function middle(outline) {
  if (outline.length === 4) return L.latLngBounds(outline).getCenter();
  const at = Math.floor(outline.length / 4);
  return L.latLngBounds(outline[at], outline.at(-1 - at)).getCenter();
}

function noAccess({ sectors, kind }, blocked) {
  const shut = sectors.filter((sector) => isOpen(sector) && blocked.has(sector.sector));
  const names = new Set(shut.map((sector) => (kind === "sector" ? sector.name : sector.full_name)));
  return shut.length ? `No access ${kind === "sector" ? "from" : "to"} the ${[...names].join(", ")}` : "";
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
