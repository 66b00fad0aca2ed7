// Asks the server where to stand, and keeps its route up to date, with signal or without.
import { api } from "../../shared/api.js";
import { pause } from "../clock.js";
import { photos } from "../photos.js";
import { deadline, isRefusal, isSlow, refusalText } from "../sending/link.js";
import { join, page, recall, remember } from "../session.js";
import { reachOf } from "./instruction.js";
import { currentFix, sensors } from "./sensors.js";
import { wayTo } from "./way.js";

const ASK_MS = 10_000;
const LEAST_GAP_MS = 700;
const MOVED_M = 15;

/** `guidance` is the server's latest answer, and `refusal` its reason for giving none. */
export const route = { guidance: recall().guidance, refusal: null, onChange() {} };
// The sides, as {task, bearing_deg}, that they have dealt with and the server has yet to hear of.
// A null bearing stands for the whole place. Those that are photographed also have the photo's `id`.
let { unreachable = [], reachable = [], photographed = [] } = recall();
let chosen = recall().chosen; // The task that they asked for.
let lastShotAt = null;
let wantsOfferAgain = false;
let askedFrom = null;
let dueAt = 0;

export const sideOf = ({ task, bearing_deg }) => ({ task, bearing_deg });
const covers = (side, { task, bearing_deg }) => side.task === task && (side.bearing_deg ?? bearing_deg) === bearing_deg;
const isAmong = (sides, spot) => sides.some((side) => covers(side, spot));

export const isPhotographed = (side) => isAmong(photographed, side);

export function waypoint() {
  return route.guidance?.route.find((spot) => !isAmong([...unreachable, ...photographed], spot));
}

function save() {
  remember({ guidance: route.guidance, unreachable, reachable, photographed, chosen });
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
 * Marks the side as photographed, signal or not. Returns the task that the photo is for, if the volunteer chose
 * one or stands where they were sent. Otherwise the server goes by position and direction alone.
 */
export function notePhoto(id, place) {
  const next = waypoint();
  if (place.lat == null) return next?.task;
  const metresTo = (spot) => wayTo(place, spot).metres;
  const sameTask = route.guidance?.route.filter((spot) => spot.task === next?.task) ?? [];
  const spots = [...sameTask, lastShotAt].filter(Boolean).sort((a, b) => metresTo(a) - metresTo(b));
  // Neighbours' spots overlap, so the one on the screen comes first.
  const isToldToShoot = next && metresTo(next) <= reachOf(next);
  const spot = isToldToShoot ? next : spots.find((each) => metresTo(each) < 2 * reachOf(each));
  if (!spot) return chosen ?? (next && metresTo(next) < place.accuracy_m ? next.task : undefined);
  lastShotAt = spot;
  photographed = [...photographed, { id, ...sideOf(spot) }];
  save();
  return spot.task;
}

export function reportUnreachable(side) {
  unreachable = [...unreachable, side];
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

/** With no `task`, the server chooses. */
export function chooseTarget(task) {
  chosen = task;
  lastShotAt = null;
  askSoon();
  save();
}

async function ask() {
  await join();
  askedFrom = currentFix();
  const { lat, lon } = askedFrom ?? {};
  const body = { lat, lon, task: chosen, unreachable, reachable, offer_again: wantsOfferAgain };
  const isStillQueued = (photo) => photo && !photo.row && photo.nextPart;
  const heardOf = photographed.filter(({ id }) => !isStillQueued(photos.get(id)));
  const answer = await api(`${page.apiUrl}guidance/`, { method: "POST", body, signal: deadline() });
  // A route from before a reload is better than none while the position is being found again.
  const isEarly = answer.status === "no_position" && sensors.position === "searching" && route.guidance?.route.length;
  if (!isEarly) route.guidance = answer;
  route.refusal = null;
  unreachable = unreachable.filter((side) => !body.unreachable.includes(side));
  reachable = reachable.filter((side) => !body.reachable.includes(side));
  photographed = photographed.filter((side) => !heardOf.includes(side));
  if (chosen === body.task && answer.task !== chosen) chosen = undefined; // It needs nothing more.
  if (body.offer_again) wantsOfferAgain = false;
}

/** The last route stands until there is signal again, but not once they are blocked or the task has gone. */
function noteRefusal(error) {
  if (!isRefusal(error) || ![403, 404].includes(error.status)) return;
  Object.assign(route, { guidance: null, refusal: refusalText(error) });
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
