// The phone's position, and the direction that its back camera faces.
import { localTime, pause } from "../clock.js";
import { degreesFromNorth, RADIANS } from "./way.js";

const FRESH_FIX_MS = 10_000;
const OLDEST_FIX_MS = 120_000;
const SHUTTER_WAIT_MS = 3000;
const WALKING_M_PER_S = 1.2;
const PERMISSION_DENIED = 1;
const FLAT_PITCH_DEG = 60;

/** `position` is "off", "searching", "found" or "denied". */
export const sensors = { position: "off", onChange() {} };
let fix = null;
let angles = null; // Alpha, beta and gamma, in radians.
let watch;

function takeFix({ coords }) {
  const { latitude: lat, longitude: lon, accuracy, altitude } = coords;
  fix = { lat, lon, accuracy_m: accuracy, altitude_m: altitude, at: Date.now() };
  sensors.position = "found";
  sensors.onChange();
}

function loseFix(position) {
  fix = null;
  sensors.position = position;
  sensors.onChange();
}

function takeAngles(event) {
  let alpha = event.absolute ? event.alpha : null;
  if (event.webkitCompassAccuracy >= 0 && event.webkitCompassHeading !== undefined) {
    // Safari gives the heading of the phone's top edge, which alpha opposes when it lies face down.
    alpha = (Math.abs(event.beta) > 135 ? 180 : 360) - event.webkitCompassHeading;
  } else if (!event.absolute && event.webkitCompassHeading === undefined) {
    return; // Relative angles, which Chrome sends beside the absolute ones.
  }
  angles = alpha === null ? null : [alpha, event.beta, event.gamma].map((each) => each * RADIANS);
  sensors.onChange();
}

/** A new watch reports at once, while an old one stays silent for as long as nothing moves. */
function watchAfresh() {
  const failed = (error) => {
    if (error.code !== PERMISSION_DENIED) return; // The watch goes on after any other error.
    loseFix("denied");
  };
  if (watch) navigator.geolocation.clearWatch(watch);
  watch = navigator.geolocation.watchPosition(takeFix, failed, { enableHighAccuracy: true });
}

/** Safari grants the compass only during a tap. Safe to repeat. */
export function startSensors() {
  window.DeviceOrientationEvent?.requestPermission?.().catch(() => {});
  if (isWatching()) return;
  addEventListener("deviceorientationabsolute", takeAngles);
  addEventListener("deviceorientation", takeAngles);
  loseFix("searching");
  watchAfresh();
}

function isWatching() {
  return sensors.position === "searching" || sensors.position === "found";
}

// What was measured before the phone went into a pocket is wrong by now.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || !isWatching()) return;
  loseFix("searching");
  watchAfresh();
});

export function currentFix() {
  return fix;
}

/** The direction of one of the phone's own axes (W3C Device Orientation, appendix A). */
function inTheWorld([x, y, z]) {
  const [ca, cb, cg] = angles.map(Math.cos);
  const [sa, sb, sg] = angles.map(Math.sin);
  const east = x * (ca * cg - sa * sb * sg) - y * sa * cb + z * (ca * sg + sa * sb * cg);
  const north = x * (sa * cg + ca * sb * sg) + y * ca * cb + z * (sa * sg - ca * sb * cg);
  const up = -x * cb * sg + y * sb + z * cb * cg;
  return {
    headingDeg: degreesFromNorth(east, north),
    pitchDeg: Math.asin(Math.max(-1, Math.min(1, up))) / RADIANS,
  };
}

/** Where the volunteer faces: along the camera, or the screen's top when the phone lies flat. */
export function facingDeg() {
  if (!angles) return null;
  const camera = inTheWorld([0, 0, -1]);
  if (camera.pitchDeg > -FLAT_PITCH_DEG) return camera.headingDeg;
  const turn = (screen.orientation?.angle ?? 0) * RADIANS;
  return inTheWorld([Math.sin(turn), Math.cos(turn), 0]).headingDeg;
}

/** An old fix still counts, as vaguely as they could have walked since. */
async function freshFix() {
  const ageMs = () => Date.now() - (fix?.at ?? 0);
  const giveUpAt = Date.now() + SHUTTER_WAIT_MS;
  if (isWatching() && ageMs() > FRESH_FIX_MS) watchAfresh();
  while (isWatching() && ageMs() > FRESH_FIX_MS && Date.now() < giveUpAt) {
    await pause(100);
  }
  if (ageMs() > OLDEST_FIX_MS) return {};
  const { lat, lon, accuracy_m, altitude_m } = fix;
  const walked = ageMs() > FRESH_FIX_MS ? (WALKING_M_PER_S * ageMs()) / 1000 : 0;
  return { lat, lon, accuracy_m: accuracy_m + walked, altitude_m };
}

/** What the API takes as `browser`. Phones' compasses are magnetic; the server corrects that. */
export async function readingNow() {
  const camera = angles && inTheWorld([0, 0, -1]);
  const reading = {
    taken_at: localTime(new Date()),
    magnetic_heading_deg: camera?.headingDeg,
    pitch_deg: camera?.pitchDeg,
  };
  return { ...reading, ...(await freshFix()) };
}
