// Asks the server where to stand, and keeps its route up to date, with signal or without.
import { api } from "../../shared/api.js";
import { pause } from "../clock.js";
import { photos } from "../photos.js";
import { updateReport } from "../reports/outbox.js";
import { deadline, isRefusal, isSlow, refusalText } from "../sending/link.js";
import { join, page, recall, remember } from "../session.js";
import { gettext } from "../text.js";
import { reachOf } from "./instruction.js";
import { keepOutAreas, learnKeepOut } from "./keep-out.js";
import { currentFix, sensors } from "./sensors.js";
import { linesOf, wayTo } from "./way.js";

const ASK_MS = 10_000;
const LEAST_GAP_MS = 700;
const MOVED_M = 15;
const NEW_NEIGHBOURS_M = 30;

/**
 * `guidance` is the server's latest answer, and `refusal` its reason for giving none.
 * `around` are a campaign's targets near where the volunteer last had signal.
 */
export const route = { guidance: recall().guidance, around: recall().around ?? [], refusal: null, onChange() {} };
// The sides, as {task, sector, bearing_deg}, that they have dealt with and the server has yet to hear of.
// A null bearing stands for the whole place. Those that are photographed also have the photo's `id`.
let { unreachable = [], reachable = [], photographed = [] } = recall();
let chosen = recall().chosen; // The task that they asked for.
let newPlace = null; // The report of a place that is not on the list, while they photograph it.
let lastShotAt = null;
let wantsOfferAgain = false;
let askedFrom = null;
let listedFrom = null;
let dueAt = 0;

export const sideOf = ({ task, sector, bearing_deg }) => ({ task, sector, bearing_deg });
const covers = (side, spot) => side.task === spot.task && (side.bearing_deg === null || side.sector === spot.sector);
const isAmong = (sides, spot) => sides.some((side) => covers(side, spot));

export const isPhotographed = (side) => isAmong(photographed, side);

const spots = () => route.guidance?.route ?? [];
const spotsLeft = () => spots().filter((spot) => !isAmong([...unreachable, ...photographed], spot));
const isAtChosen = (spot) => spot.task === chosen;

/** The target that they chose, while no spot at it is left: with no signal, it stays that way. */
export function unguidedTarget() {
  if (newPlace) return { title: newPlace.title || gettext("New place"), lat: newPlace.body.lat, lon: newPlace.body.lon };
  const left = spotsLeft();
  if (left.length ? left.some(isAtChosen) : route.guidance?.task === chosen) return undefined;
  return route.around.find((target) => target.id === chosen);
}

export function waypoint() {
  if (unguidedTarget()) return undefined;
  return spotsLeft().find(isAtChosen) ?? spotsLeft()[0];
}

/** Once the chosen target's last spot is dealt with, the route leads on, and later shots are not for that target. */
function endChoiceAfter(side) {
  const left = spotsLeft();
  if (isAtChosen(side) && left.length && !left.some(isAtChosen)) chosen = undefined;
}

/** The target that the page names, as {id, title}, or nothing. */
export function currentTarget() {
  const [spot, { guidance }] = [waypoint(), route];
  if (page.task) return page.task;
  if (spot) return { id: spot.task, title: spot.target.title };
  return unguidedTarget() ?? (guidance?.task ? { id: guidance.task, title: guidance.title } : undefined);
}

/** The route's corners as far as `spot`, or none on open ground. Each spot's way starts at the one before it. */
export function cornersTo(spot) {
  const upToIt = spots().slice(0, spots().indexOf(spot) + 1);
  const hasObstacles = upToIt.some(({ target, way }) => target.shape || (way && way.length !== 2));
  return hasObstacles ? upToIt.flatMap(({ way }) => way) : [];
}

/** If the way to `spot` passes one that they skipped or chose to leave: the lines that a short cut must not cross. */
export function barriersBefore(spot) {
  if (spots().slice(0, spots().indexOf(spot)).every(isPhotographed)) return undefined;
  const known = [...route.around, ...spots().map(({ target }) => target), ...keepOutAreas()];
  return known.flatMap(({ shape }) => (shape ? linesOf(shape) : []));
}

function save() {
  remember({ guidance: route.guidance, around: route.around, unreachable, reachable, photographed, chosen });
  route.onChange();
}

export function askSoon() {
  dueAt = 0;
}

export function askIfMoved() {
  const fix = currentFix();
  if (fix && (!askedFrom || wayTo(askedFrom, fix).metres > MOVED_M)) askSoon();
}

/**
 * Marks the side as photographed, signal or not. Returns the `task` that the photo is for, if the volunteer has
 * `chosen` one or stands where they were sent. Otherwise the server goes by position and direction alone.
 */
export function notePhoto(id, place) {
  if (newPlace) {
    const shots = [...newPlace.body.photos, id].slice(0, page.limits.photos);
    updateReport(newPlace, { body: { ...newPlace.body, photos: shots }, sentAt: null });
    return {};
  }
  const asked = chosen;
  const task = taskShotAt(id, place);
  return task && task === asked ? { task, chosen: true } : { task };
}

function taskShotAt(id, place) {
  const next = waypoint();
  if (unguidedTarget()) return chosen;
  if (place.lat == null) return next?.task;
  const metresTo = (spot) => wayTo(place, spot).metres;
  const sameTask = spots().filter((spot) => spot.task === next?.task);
  const nearest = [...sameTask, lastShotAt].filter(Boolean).sort((a, b) => metresTo(a) - metresTo(b));
  // Neighbours' spots overlap, so the one on the screen comes first.
  const isToldToShoot = next && metresTo(next) <= reachOf(next);
  const spot = isToldToShoot ? next : nearest.find((each) => metresTo(each) < 2 * reachOf(each));
  if (!spot) return chosen ?? (next && metresTo(next) < place.accuracy_m ? next.task : undefined);
  lastShotAt = spot;
  photographed = [...photographed, { id, ...sideOf(spot) }];
  endChoiceAfter(spot);
  save();
  return spot.task;
}

export const isAtNewPlace = () => Boolean(newPlace);

/** With null, the route goes on. */
export function photographInstead(report) {
  newPlace = report;
  route.onChange();
}

export function reportUnreachable(side) {
  unreachable = [...unreachable, side];
  endChoiceAfter(side);
  askSoon();
  save();
}

/** The report may have reached the server already, so the server hears of this too. */
export function takeBack(side) {
  unreachable = unreachable.filter((each) => !covers(side, each));
  reachable = [...reachable, side];
  askSoon();
  save();
}

export function offerAgain() {
  wantsOfferAgain = true;
  askSoon();
}

/** With no `task`, the server chooses. Its `target` is kept, in case the signal goes before the server answers. */
export function chooseTarget(task, target) {
  chosen = task;
  if (target && !route.around.some(({ id }) => id === task)) route.around = [...route.around, target];
  lastShotAt = null;
  askSoon();
  save();
}

async function ask() {
  await join();
  askedFrom = currentFix();
  const { lat, lon } = askedFrom ?? {};
  const isElsewhere = askedFrom && (!listedFrom || wayTo(listedFrom, askedFrom).metres > NEW_NEIGHBOURS_M);
  const around = Boolean(!page.task && isElsewhere);
  const body = { lat, lon, task: chosen, around, unreachable, reachable, offer_again: wantsOfferAgain };
  const isStillQueued = (photo) => photo && !photo.row && photo.nextPart;
  const heardOf = photographed.filter(({ id }) => !isStillQueued(photos.get(id)));
  const asking = { method: "POST", body, signal: deadline() };
  const { around: targets, ...answer } = await api(`${page.apiUrl}guidance/`, asking);
  if (around) [route.around, listedFrom] = [targets, askedFrom];
  // A route from before a reload is better than none while the position is being found again.
  const isEarly = answer.status === "no_position" && sensors.position === "searching" && route.guidance?.route.length;
  if (!isEarly) route.guidance = answer;
  route.refusal = null;
  unreachable = unreachable.filter((side) => !body.unreachable.includes(side));
  reachable = reachable.filter((side) => !body.reachable.includes(side));
  photographed = photographed.filter((side) => !heardOf.includes(side));
  if (chosen === body.task && answer.task !== chosen) chosen = undefined; // It needs nothing more.
  if (body.offer_again) wantsOfferAgain = false;
  learnKeepOut(answer.keep_out);
}

/** The last route stands until there is signal again, but not once they are blocked or the task has gone. */
function noteRefusal(error) {
  if (!isRefusal(error) || ![403, 404].includes(error.status)) return;
  Object.assign(route, { guidance: null, around: [], refusal: refusalText(error) });
}

export async function keepAsking() {
  for (;;) {
    if (Date.now() >= dueAt && !document.hidden) {
      dueAt = Date.now() + (isSlow() ? 3 * ASK_MS : ASK_MS);
      await ask().catch(noteRefusal);
      save();
    }
    const isWalking = currentFix() || sensors.position === "searching";
    await pause(isWalking ? LEAST_GAP_MS : 3 * LEAST_GAP_MS);
  }
}
