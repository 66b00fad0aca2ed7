// Asks the server where to stand, and follows its route, with signal or without.
import { api } from "../../api.js";
import { pause } from "../clock.js";
import { byId, setText } from "../elements.js";
import { onChange, photos } from "../photos.js";
import { deadline, isSlow } from "../sending/link.js";
import { join, page, recall, remember } from "../session.js";
import { distance, fill, gettext } from "../text.js";
import { instructionFor, reachOf, showInstruction } from "./instruction.js";
import { createRing } from "./ring.js";
import { currentFix, facingDeg, needsLevelling, sensors, startSensors } from "./sensors.js";
import { wayTo } from "./way.js";

const ASK_MS = 10_000;
const LEAST_GAP_MS = 700;
const DRAW_MS = 50;
const MOVED_M = 15;
const VAGUE_FIX_M = 30;

let guidance = recall().guidance; // The server's latest answer.
// The sides, as {task, bearing_deg}, that they have dealt with and the server has yet to hear of.
let unreachable = recall().unreachable ?? [];
let photographed = recall().photographed ?? []; // These also have the photo's `id`.
let wantsOfferAgain = false;
let askedFrom = null;
let dueAt = 0;
let drawRing = null;
let isDrawPlanned = false;

const sideOf = ({ task, bearing_deg }) => ({ task, bearing_deg });
const isAmong = (sides, { task, bearing_deg }) =>
  sides.some((side) => side.task === task && side.bearing_deg === bearing_deg);

function waypoint() {
  return guidance?.route.find((spot) => !isAmong([...unreachable, ...photographed], spot));
}

/** Moves on at once, signal or not. Returns the task that they were guided to. */
export function notePhoto(id, place) {
  if (!guidance || place.lat == null) return waypoint()?.task;
  const metresTo = (spot) => wayTo(place, spot).metres;
  const close = guidance.route.filter((spot) => metresTo(spot) < 2 * reachOf(spot));
  const [nearest] = close.sort((a, b) => metresTo(a) - metresTo(b));
  if (!nearest) return waypoint()?.task;
  photographed = [...photographed, { id, ...sideOf(nearest) }];
  remember({ photographed });
  redraw();
  return nearest.task;
}

async function ask() {
  await join();
  askedFrom = currentFix();
  const body = { lat: askedFrom?.lat, lon: askedFrom?.lon, unreachable, offer_again: wantsOfferAgain };
  const isStillQueued = (photo) => photo && !photo.row && !photo.aside;
  const heardOf = photographed.filter(({ id }) => !isStillQueued(photos.get(id)));
  const answer = await api(`${page.apiUrl}guidance/`, { method: "POST", body, signal: deadline() });
  // A route from before a reload is better than none while the position is being found again.
  const isEarly = answer.status === "no_position" && sensors.position === "searching" && guidance?.route.length;
  if (!isEarly) guidance = answer;
  unreachable = unreachable.filter((side) => !body.unreachable.includes(side));
  photographed = photographed.filter((side) => !heardOf.includes(side));
  if (body.offer_again) wantsOfferAgain = false;
  remember({ guidance, unreachable, photographed });
}

function askSoon() {
  dueAt = 0;
}

async function keepAsking() {
  for (;;) {
    if (Date.now() >= dueAt && !document.hidden) {
      dueAt = Date.now() + (isSlow() ? 3 * ASK_MS : ASK_MS);
      await ask().catch(() => {}); // The last route stands until there is signal again.
      redraw();
    }
    const isWalking = currentFix() || sensors.position === "searching";
    await pause(isWalking ? LEAST_GAP_MS : 3 * LEAST_GAP_MS);
  }
}

function textWithNoWaypoint(fix) {
  if (sensors.position === "searching") return gettext("Finding your position…");
  if (fix && guidance?.route.length) {
    return gettext("That was the last spot for now. More may follow when there is signal");
  }
  return guidance?.message ?? page.coverage?.summary ?? "";
}

function sensorNote(fix, facing) {
  if (sensors.position === "denied") return gettext("Location is off, so you will place each photo on the map.");
  if (sensors.position === "searching" && guidance?.status === "no_position") return guidance.message;
  if (needsLevelling()) return gettext("Hold the phone flat for a moment, to set its compass.");
  if (fix?.accuracy_m > VAGUE_FIX_M) {
    return fill(gettext("Your position is known only to %(distance)s."), { distance: distance(fix.accuracy_m) });
  }
  return fix && facing === null ? gettext("No compass: up is north.") : "";
}

/** With the state "coming" for sectors whose photo is on its way. */
function coverageNow() {
  if (!guidance?.coverage) return page.coverage;
  const { coverage, band, coming, task } = guidance;
  const isComing = (each) =>
    each.band === band &&
    each.state !== "covered" &&
    (coming.includes(each.sector) || isAmong(photographed, { task, bearing_deg: each.bearing_deg }));
  const sectors = coverage.sectors.map((each) => (isComing(each) ? { ...each, state: "coming" } : each));
  return { ...coverage, sectors };
}

function trueFacingDeg() {
  const magneticDeg = facingDeg();
  return magneticDeg === null ? null : (magneticDeg + (guidance?.declination_deg ?? 0)) % 360;
}

function draw() {
  isDrawPlanned = false;
  const fix = currentFix();
  const facing = trueFacingDeg();
  const coverage = coverageNow();
  const spot = fix && waypoint();
  showInstruction(spot ? instructionFor(fix, spot, facing) : { text: textWithNoWaypoint(fix) });
  const note = [guidance?.note, sensorNote(fix, facing)].filter(Boolean).join(" · ");
  setText(byId("guide-note"), note);
  setText(byId("camera-sensors"), note);
  const isCampaign = !page.coverage;
  const summary = [isCampaign && guidance?.title, coverage?.summary].filter(Boolean).join(": ");
  Object.assign(byId("coverage-summary"), { hidden: !summary, textContent: summary });
  byId("locate").hidden = sensors.position !== "off";
  byId("unreachable").hidden = !spot;
  byId("offer-again").hidden = guidance?.status !== "unreachable";
  if (!byId("map").clientWidth) return; // A hidden map would still fetch tiles.
  drawRing ??= createRing(byId("map"));
  drawRing({ coverage, bounds: page.bounds, fix, facingDeg: facing, waypoint: spot });
}

function redraw() {
  if (!isDrawPlanned) setTimeout(draw, DRAW_MS);
  isDrawPlanned = true;
}

function reportUnreachable() {
  const spot = waypoint();
  if (spot) unreachable = [...unreachable, sideOf(spot)];
  remember({ unreachable });
  askSoon();
  draw();
}

function askWhenAPhotoHasNews() {
  const lastNews = new WeakMap();
  onChange((photo) => {
    if (!photo?.row) return;
    const news = `${photo.row.outcome} ${photo.row.lat}`;
    if (news !== lastNews.get(photo)) askSoon();
    lastNews.set(photo, news);
  });
}

export function startGuide() {
  sensors.onChange = () => {
    const fix = currentFix();
    if (fix && (!askedFrom || wayTo(askedFrom, fix).metres > MOVED_M)) askSoon();
    redraw();
  };
  askWhenAPhotoHasNews();
  byId("locate").onclick = startSensors;
  byId("unreachable").onclick = reportUnreachable;
  byId("offer-again").onclick = () => {
    wantsOfferAgain = true;
    askSoon();
  };
  // Someone who comes back has given their permission already.
  if (byId("app").dataset.agreed) {
    navigator.permissions?.query({ name: "geolocation" }).then(({ state }) => {
      if (state === "granted") startSensors();
    });
  }
  new ResizeObserver(redraw).observe(byId("map"));
  addEventListener("online", askSoon);
  keepAsking();
}
