// Keeps the screen on while photos travel, since a locked phone stops sending.
import { link } from "./link.js";

const PATIENCE_MS = 120_000; // With no signal for longer, the battery matters more.
let lock = null;
let isAsking = false;
let wantedUntil = 0;

export const isKeptAwake = () => Boolean(lock && !lock.released);

async function matchLock() {
  const isWanted = () => Date.now() < wantedUntil;
  if (isWanted() && !isKeptAwake() && !isAsking && !document.hidden) {
    isAsking = true;
    lock = await navigator.wakeLock?.request("screen").catch(() => null); // Refused on a low battery.
    isAsking = false;
  }
  if (!isWanted() && isKeptAwake()) lock.release();
}

export function stayAwake(hasWork) {
  if (!hasWork) wantedUntil = 0;
  else if (!link.isDown) wantedUntil = Date.now() + PATIENCE_MS;
  return matchLock();
}

// A hidden page loses its lock, and Safari may grant one only during a tap.
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, matchLock);
