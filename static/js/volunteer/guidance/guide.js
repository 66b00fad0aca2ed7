// Shows the route: the target, the instruction and the map.
import { byId, say, setText } from "../../shared/dom.js";
import { briefingOf, followBriefing } from "../briefing.js";
import { loadPart } from "../parts.js";
import { onChange } from "../photos.js";
import { page } from "../session.js";
import { distance, fill, gettext, shortened } from "../text.js";
import { instructionFor, showInstruction } from "./instruction.js";
import { keepOutAreas, warnOfKeepOut } from "./keep-out.js";
import { createLiveMap } from "./live-map.js";
import {
  askIfMoved,
  askSoon,
  barriersBefore,
  cornersTo,
  currentTarget,
  isPhotographed,
  keepAsking,
  offerAgain,
  route,
  unguidedTarget,
  waypoint,
} from "./route.js";
import { currentFix, facingDeg, needsLevelling, sensors, startSensors } from "./sensors.js";
import { prepareSkipping } from "./skipping.js";
import { offerTarget, prepareTargets } from "./targets.js";
import { wayLeft } from "./way.js";

const DRAW_MS = 50;
const VAGUE_FIX_M = 30;

let drawMap = null;
let showReference = null;
let isDrawPlanned = false;

function textWithNoWaypoint(fix) {
  const { guidance, refusal } = route;
  if (refusal) return refusal;
  const unguided = unguidedTarget();
  if (unguided) return fill(gettext("Photograph %(title)s from where it is safe"), { title: shortened(unguided.title) });
  if (sensors.position === "searching") return gettext("Finding your position…");
  if (fix && guidance?.route.length) {
    return gettext("That was the last spot for now. More may follow when there is signal");
  }
  return guidance?.message ?? page.coverage?.summary ?? "";
}

function sensorNote(fix, facing) {
  const { guidance, refusal } = route;
  if (refusal) return "";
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
  if (!route.guidance?.coverage) return page.coverage;
  const { coverage, band, coming, task } = route.guidance;
  const isComing = (each) =>
    each.band === band &&
    ["missing", "weak"].includes(each.state) &&
    (coming.includes(each.sector) || isPhotographed({ task, sector: each.sector }));
  const sectors = coverage.sectors.map((each) => (isComing(each) ? { ...each, state: "coming" } : each));
  return { ...coverage, sectors };
}

function trueFacingDeg() {
  const magneticDeg = facingDeg();
  return magneticDeg === null ? null : (magneticDeg + (route.guidance?.declination_deg ?? 0)) % 360;
}

function drawTarget(target, fix) {
  byId("target").hidden = Boolean(page.task) || !target;
  byId("choose-target").hidden = !fix;
  byId("camera-target").hidden = Boolean(page.task) || !fix;
  setText(byId("target-title"), target?.title ?? "");
  const description = route.guidance?.descriptions?.[target?.id] ?? "";
  for (const each of document.querySelectorAll(".target-description")) setText(each, description);
}

/** Loaded as soon as any target nearby has a reference, while there is still signal. */
async function prepareReferences() {
  if (showReference) return;
  ({ showReference } = await loadPart("reference"));
  redraw();
}

function draw() {
  isDrawPlanned = false;
  const { guidance, refusal } = route;
  const fix = currentFix();
  const facing = trueFacingDeg();
  const coverage = coverageNow();
  const spot = fix && waypoint();
  const way = spot && wayLeft(fix, cornersTo(spot), spot, barriersBefore(spot));
  const target = currentTarget();
  const briefing = briefingOf(target?.id);
  const standing = { fix, spot, way, facingDeg: facing, facing: briefing.facing ?? `${Math.round(spot?.heading_deg)}°` };
  showInstruction(spot ? instructionFor(standing) : { text: textWithNoWaypoint(fix) });
  warnOfKeepOut(fix);
  showReference?.(briefing.reference_url);
  // A station is still shown when its view is covered or being checked.
  const stateNote = spot && ["complete", "checking"].includes(guidance.status) && guidance.message;
  const note = [stateNote, guidance?.note, sensorNote(fix, facing)].filter(Boolean).join(" · ");
  setText(byId("guide-note"), note);
  setText(byId("camera-sensors"), note);
  drawTarget(target, fix);
  // With no signal the route runs on to other tasks than the one that the server last named.
  say("coverage-summary", (page.task || target?.id === guidance?.task) && coverage?.summary);
  byId("app").classList.toggle("refused", Boolean(refusal));
  byId("locate").hidden = sensors.position !== "off";
  byId("unreachable").hidden = !spot;
  byId("offer-again").hidden = guidance?.status !== "unreachable";
  if (!byId("map").clientWidth) return; // A hidden map would still fetch tiles.
  drawMap ??= createLiveMap(byId("map"), offerTarget);
  const surroundings = { keepOut: keepOutAreas(), around: route.around, target: spot?.target ?? unguidedTarget() };
  drawMap({ coverage, bounds: page.bounds, fix, facingDeg: facing, waypoint: spot, way, ...surroundings });
}

function redraw() {
  if (!isDrawPlanned) setTimeout(draw, DRAW_MS);
  isDrawPlanned = true;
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
    askIfMoved();
    redraw();
  };
  route.onChange = redraw;
  followBriefing(({ hasReferences }) => {
    if (hasReferences) prepareReferences();
    redraw();
  });
  askWhenAPhotoHasNews();
  prepareSkipping();
  prepareTargets();
  byId("locate").onclick = startSensors;
  byId("offer-again").onclick = offerAgain;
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
