// Asks the server where to stand, and turns its waypoint into one instruction.
import { api } from "../api.js";
import { deadline, isSlow } from "./link.js";
import { onChange, photos } from "./photos.js";
import { createRing } from "./ring.js";
import { currentFix, facingDeg, sensors, startSensors } from "./sensors.js";
import { ensure, notes, page } from "./session.js";
import { distance, fill, gettext, setText } from "./text.js";
import { wayTo } from "./way.js";

const ASK_MS = 10_000;
const LEAST_GAP_MS = 700;
const MOVED_M = 15;
const FACING_DEG = 35;
const CLOSE_ENOUGH_M = 4; // No phone knows its place better than this.
const VAGUE_FIX_M = 30;
const part = (id) => document.getElementById(id);
const keyOf = ({ task, bearing_deg }) => `${task} ${bearing_deg}`;

let { guidance, unreachable = [], passed = [] } = notes();
let [drawRing, askedFrom, isDrawing, offerAgain] = [];
let dueAt = 0;

/** The first waypoint that they have not dealt with since the server last heard from them. */
function waypoint() {
  const done = new Set([...unreachable.map(keyOf), ...passed.map((each) => each.key)]);
  return guidance?.route.find((each) => !done.has(keyOf(each)));
}

/** Moves on at once, signal or not. Returns the task that they were guided to, if they are at it. */
export function notePhoto(id, at) {
  if (!guidance) return undefined;
  if (at.lat == null) return waypoint()?.task;
  const metres = (spot) => wayTo(at, spot).metres;
  const [nearest] = guidance.route
    .filter((spot) => metres(spot) < 2 * reachOf(spot))
    .sort((a, b) => metres(a) - metres(b));
  if (nearest) notes({ passed: (passed = [...passed, { id, key: keyOf(nearest) }]) });
  redraw();
  return (nearest ?? waypoint())?.task;
}

function reachOf(spot) {
  return Math.max(spot.within_m, CLOSE_ENOUGH_M);
}

async function ask() {
  await ensure();
  const fix = currentFix();
  const reported = unreachable;
  const heardOf = passed.filter(({ id }) => !photos.has(id) || photos.get(id).row || photos.get(id).aside);
  const body = { lat: fix?.lat, lon: fix?.lon, unreachable: reported, offer_again: offerAgain };
  askedFrom = fix;
  const answer = await api(`${page.apiUrl}guidance/`, { method: "POST", body, signal: deadline() });
  // A route from before a reload is better than none while the position is being found again.
  guidance =
    answer.status === "no_position" && sensors.position === "searching" && guidance?.route.length
      ? guidance
      : answer;
  unreachable = unreachable.filter((each) => !reported.includes(each));
  passed = passed.filter((each) => !heardOf.includes(each));
  offerAgain &&= !body.offer_again;
  notes({ guidance, unreachable, passed });
}

function askSoon() {
  dueAt = 0;
}

async function keepAsking() {
  for (;;) {
    if (Date.now() >= dueAt && !document.hidden) {
      dueAt = Date.now() + ASK_MS * (isSlow() ? 3 : 1);
      await ask().catch(() => {}); // The last route stands until there is signal again.
      redraw();
    }
    await new Promise((resolve) =>
      setTimeout(resolve, LEAST_GAP_MS * (currentFix() || sensors.position === "searching" ? 1 : 3)),
    );
  }
}

function instruction(fix, spot, facing) {
  if (!fix || !spot) {
    if (sensors.position === "searching" && !fix) return { text: gettext("Finding your position…") };
    if (fix && guidance?.route.length)
      return { text: gettext("That was the last spot for now. More may follow when there is signal") };
    return { text: guidance?.message ?? page.coverage?.summary ?? "" };
  }
  const [way, values] = [wayTo(fix, spot), { side: spot.side, title: spot.target.title }];
  if (way.metres > reachOf(spot)) {
    const text = gettext("Walk %(distance)s to the %(side)s side and face %(title)s");
    return {
      sign: "go",
      turnDeg: way.bearingDeg - (facing ?? 0),
      text: fill(text, { ...values, distance: distance(way.metres) }),
    };
  }
  const turnDeg = ((wayTo(fix, spot.target).bearingDeg - facing + 900) % 360) - 180;
  if (facing !== null && Math.abs(turnDeg) > FACING_DEG) {
    const text =
      turnDeg > 0 ? gettext("Turn right to face %(title)s") : gettext("Turn left to face %(title)s");
    return { sign: "go", turnDeg, text: fill(text, values) };
  }
  return {
    sign: "there",
    text: fill(gettext("You are on the %(side)s side. Take a photo of %(title)s"), values),
  };
}

function sensorNote(fix, facing) {
  if (sensors.position === "denied")
    return gettext("Location is off, so you will place each photo on the map.");
  if (fix?.accuracy_m > VAGUE_FIX_M)
    return fill(gettext("Your position is known only to %(distance)s."), {
      distance: distance(fix.accuracy_m),
    });
  return fix && facing === null ? gettext("No compass: up is north.") : "";
}

function coverageNow() {
  const coverage = guidance?.coverage ?? page.coverage;
  if (!guidance?.coverage) return coverage;
  const isPassed = ({ bearing_deg }) =>
    passed.some(({ key }) => key === keyOf({ task: guidance.task, bearing_deg }));
  const isComing = (each) =>
    each.band === guidance.band &&
    each.state !== "covered" &&
    (guidance.coming.includes(each.sector) || isPassed(each));
  return {
    ...coverage,
    sectors: coverage.sectors.map((each) => (isComing(each) ? { ...each, state: "coming" } : each)),
  };
}

function draw() {
  isDrawing = false;
  const [fix, magnetic, coverage] = [currentFix(), facingDeg(), coverageNow()];
  const facing = magnetic === null ? null : (magnetic + (guidance?.declination_deg ?? 0)) % 360;
  const spot = fix && waypoint();
  const { sign, turnDeg = 0, text } = instruction(fix, spot, facing);
  for (const box of document.querySelectorAll(".instruction")) {
    sign ? (box.dataset.sign = sign) : delete box.dataset.sign;
    box.querySelector(".arrow").style.transform = `rotate(${turnDeg}deg)`;
    setText(box.querySelector(".say"), text);
  }
  const note = guidance?.note || sensorNote(fix, facing);
  setText(part("guide-note"), note);
  setText(part("camera-sensors"), note);
  const summary = [!page.coverage && guidance?.title, coverage?.summary].filter(Boolean).join(": ");
  Object.assign(part("coverage-summary"), { hidden: !summary, textContent: summary });
  part("locate").hidden = sensors.position !== "off";
  part("unreachable").hidden = !spot;
  part("offer-again").hidden = guidance?.status !== "unreachable";
  // A hidden map would still fetch tiles.
  if (part("map").clientWidth)
    (drawRing ??= createRing(part("map")))({
      coverage,
      bounds: page.bounds,
      fix,
      facingDeg: facing,
      waypoint: spot,
    });
}

function redraw() {
  if (!isDrawing) setTimeout(draw, 50);
  isDrawing = true;
}

export function startGuide() {
  sensors.onChange = () => {
    const fix = currentFix();
    if (fix && (!askedFrom || wayTo(askedFrom, fix).metres > MOVED_M)) askSoon();
    redraw();
  };
  onChange((photo) => {
    const news = photo?.row && `${photo.row.outcome} ${photo.row.lat}`;
    if (news && news !== photo.guidedOn) askSoon();
    if (news) photo.guidedOn = news;
  });
  part("locate").onclick = startSensors;
  part("unreachable").onclick = () => {
    const { task, bearing_deg } = waypoint();
    notes({ unreachable: (unreachable = [...unreachable, { task, bearing_deg }]) });
    askSoon();
    draw();
  };
  part("offer-again").onclick = () => {
    offerAgain = true;
    askSoon();
  };
  // Someone who comes back has given their permission already.
  const isBack = Boolean(part("app").dataset.agreed);
  navigator.permissions
    ?.query({ name: "geolocation" })
    .then(({ state }) => isBack && state === "granted" && startSensors());
  new ResizeObserver(redraw).observe(part("map"));
  addEventListener("online", askSoon);
  keepAsking();
}
