// The phone's position, and the direction that its back camera faces.
import { localTime, pause } from "../clock.js";
import { Compass } from "./compass.js";

const FRESH_FIX_MS = 10_000;
const OLDEST_FIX_MS = 120_000;
const SHUTTER_WAIT_MS = 3000;
const WALKING_M_PER_S = 1.2;
const PERMISSION_DENIED = 1;

/** `position` is "off", "searching", "found" or "denied". */
export const sensors = { position: "off", onChange() {} };
let fix = null;
let compass = new Compass();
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
  compass.takeEvent(event);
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

// What was measured before the phone went into a pocket is wrong by now, and Safari's alpha starts afresh.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || !isWatching()) return;
  compass = new Compass();
  loseFix("searching");
  watchAfresh();
});

export function currentFix() {
  return fix;
}

export const needsLevelling = () => compass.needsLevelling;

/** Magnetic, or null with no compass. iOS has `screen.orientation` only from 16.4. */
export const facingDeg = () => compass.facingDeg(window.orientation ?? screen.orientation?.angle ?? 0);

/** An old fix still counts, but its error grows by the distance that they could have walked since. */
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
  const { headingDeg, pitchDeg } = compass.camera;
  const reading = {
    taken_at: localTime(new Date()),
    magnetic_heading_deg: headingDeg ?? undefined,
    pitch_deg: pitchDeg ?? undefined,
  };
  return { ...reading, ...(await freshFix()) };
}
