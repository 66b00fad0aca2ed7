// A campaign's targets near a place, and the sheet in which a volunteer chooses one.
import { api } from "../../shared/api.js";
import { byId, el, reconcile } from "../../shared/dom.js";
import { deadline, isRefusal, problemText } from "../sending/link.js";
import { page } from "../session.js";
import { openSheet } from "../sheets.js";
import { distance, gettext } from "../text.js";
import { chooseTarget, route } from "./route.js";
import { currentFix } from "./sensors.js";
import { linesOf, metresToLines, wayTo } from "./way.js";

const MOST_OFFERED = 12;
export const BESIDE_M = 30;
const WHAT_NEXT = gettext("What will you photograph?");
const TO_PHOTOGRAPH = { onChoice: chooseTarget, isOffered: (target) => target.needs_photos };
let opening = 0; // Counts the times that the sheet was opened, so that a late list cannot land in the wrong one.

/** To a footprint's nearest wall or a line's nearest point. */
function metresTo(place, target) {
  if (!target.shape) return wayTo(place, target).metres;
  return metresToLines(place, linesOf(target.shape));
}

/** Nearest first, each with its `metres`. */
export function byDistance(targets, place) {
  return targets.map((each) => ({ ...each, metres: metresTo(place, each) })).sort((a, b) => a.metres - b.metres);
}

/** The id of the kept target that someone at `place` stands beside, unless another is about as near. */
export function targetBeside(place) {
  if (place.lat == null) return undefined;
  const [nearest, next] = byDistance(route.around, place);
  const hasRival = next?.metres < 2 * nearest?.metres + place.accuracy_m;
  return nearest?.metres < BESIDE_M && !hasRival ? nearest.id : undefined;
}

/**
 * With no signal, those that the page has kept.
 * The place is rounded to about 100 m, since a URL may end up in a log.
 */
export async function targetsNear(place) {
  const query = new URLSearchParams({ lat: place.lat.toFixed(3), lon: place.lon.toFixed(3) });
  try {
    return byDistance((await api(`${page.apiUrl}guidance/?${query}`, { signal: deadline() })).nearby, place);
  } catch (error) {
    if (isRefusal(error) || !route.around.length) throw error;
    return byDistance(route.around, place);
  }
}

/** Lists `targets` in the sheet. `onChoice` gets a task's id and its target, or nothing for "Choose for me". */
function list(targets, { onChoice, isOffered }) {
  const choose = (target) => {
    byId("targets").close();
    onChoice(target?.id, target);
  };
  const choice = (target) => {
    const state = target.needs_photos ? target.summary : gettext("Needs no photo from you now");
    const words = el("span", {}, el("strong", {}, target.title), el("small", { class: "muted" }, state));
    const away = target.metres === undefined ? null : distance(target.metres);
    return el("button", { type: "button", disabled: !isOffered(target), onclick: () => choose(target) }, words, away);
  };
  reconcile(byId("target-list"), targets.slice(0, MOST_OFFERED), (target) => `${opening} ${target.id} ${target.summary}`, choice);
  byId("any-target").onclick = () => choose(undefined);
}

function open(title, targets, asking) {
  opening += 1;
  byId("targets-title").textContent = title;
  list(targets, asking);
  openSheet(byId("targets"));
}

/** Those that the page has kept show at once, since on weak signal the server's list may take long. */
export async function askForTarget(place, title, asking) {
  open(title, byDistance(route.around, place), asking);
  const asked = opening;
  if (!route.around.length) byId("target-list").append(el("p", { class: "muted" }, gettext("Loading…")));
  try {
    const targets = await targetsNear(place);
    if (asked === opening) list(targets, asking);
  } catch (error) {
    byId("target-list").replaceChildren(el("p", { class: "notice bad", role: "alert" }, problemText(error)));
  }
}

/** For one that was tapped on the map. */
export function offerTarget(target) {
  open(WHAT_NEXT, currentFix() ? byDistance([target], currentFix()) : [target], TO_PHOTOGRAPH);
}

export function prepareTargets() {
  for (const id of ["choose-target", "camera-target"]) {
    byId(id).onclick = () => currentFix() && askForTarget(currentFix(), WHAT_NEXT, TO_PHOTOGRAPH);
  }
}
