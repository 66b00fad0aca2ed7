// Warns of the areas that the requester has closed. The page holds them, so it needs no signal.
import { api } from "../../shared/api.js";
import { setText } from "../../shared/dom.js";
import { deadline } from "../sending/link.js";
import { page, recall, remember } from "../session.js";
import { distance, fill, gettext } from "../text.js";
import { linesOf, metresToLines, offsetOf, wayTo } from "./way.js";

const WARNING_M = 10;
const MOST_DOUBT_M = 20; // A vague position widens the warning, by this much at most.
const FLAT_WITHIN_M = 1e6; // Offsets to farther places wrap round the earth.
const BUZZ_MS = [300, 100, 300];
let warned = { fix: null, areas: null, isInside: false };
let lastNearby = null;

const merged = (...lists) => [...new Map(lists.flat().map((area) => [area.id, area])).values()];
// The page may be an old copy. Until the server says which still stand, all are warned of.
let areas = merged(page.keepOut, recall().keepOut ?? []);

export const keepOutAreas = () => areas;

function keep(latest) {
  areas = latest;
  remember({ keepOut: areas });
}

/** Guidance names only those `nearby`. When they change, all are fetched, for wherever the signal ends. */
export async function learnKeepOut(nearby) {
  if (JSON.stringify(nearby) === lastNearby || !(nearby.length || areas.length)) return;
  keep(merged(areas, nearby));
  try {
    keep(await api(`${page.apiUrl}keep-out/`, { signal: deadline() }));
    lastNearby = JSON.stringify(nearby);
  } catch {
    // The next answer from guidance brings another try.
  }
}

/** Whether a line due east from `place` crosses the rings an odd number of times. */
function isWithin(place, rings) {
  const crossings = rings.flatMap((ring) => {
    const offsets = ring.map((corner) => offsetOf(place, corner));
    return offsets.slice(1).filter(([east, north], at) => {
      const [fromEast, fromNorth] = offsets[at];
      return north > 0 !== fromNorth > 0 && fromEast + ((east - fromEast) * fromNorth) / (fromNorth - north) > 0;
    });
  });
  return crossings.length % 2 === 1;
}

/** The nearest area that is worth a warning, with its `metres`, which are 0 inside it. */
export function areaAt(fix, among) {
  const measured = among.map(({ label, shape }) => {
    const rings = linesOf(shape);
    if (wayTo(fix, rings[0][0]).metres > FLAT_WITHIN_M) return { metres: Infinity };
    return { label, metres: isWithin(fix, rings) ? 0 : metresToLines(fix, rings) };
  });
  const reach = WARNING_M + Math.min(fix.accuracy_m, MOST_DOUBT_M);
  return measured.filter((area) => area.metres <= reach).sort((a, b) => a.metres - b.metres)[0];
}

function warningFor({ label, metres }) {
  const text = metres
    ? fill(gettext("Keep-out area %(distance)s away"), { distance: distance(Math.max(metres, 1)) })
    : gettext("You are in a keep-out area. Leave it now");
  return [text, label].filter(Boolean).join(" · ");
}

/** On every view, and over the camera. */
export function warnOfKeepOut(fix) {
  // While the position is being found again, the last warning stands.
  if (!fix || (fix === warned.fix && areas === warned.areas)) return;
  const area = areaAt(fix, areas);
  const isInside = area?.metres === 0;
  for (const place of document.querySelectorAll(".keep-out-warning")) {
    place.classList.toggle("inside", isInside);
    setText(place, area ? warningFor(area) : "");
  }
  if (isInside && !warned.isInside) navigator.vibrate?.(BUZZ_MS);
  warned = { fix, areas, isInside };
}
