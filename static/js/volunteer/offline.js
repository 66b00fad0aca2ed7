// Keeps a copy of this page for the service worker to open. Everything else works without one.
import { byId } from "../shared/dom.js";
import { page } from "./session.js";

export async function keepForOffline() {
  const own = document.querySelectorAll(
    "script[src], link[rel=stylesheet], link[rel=modulepreload], link[rel=icon]",
  );
  const urls = new Set([location.pathname, ...[...own].map((each) => each.src || each.href)]);
  try {
    const { scope } = await navigator.serviceWorker.register(page.worker, { scope: location.pathname });
    await (await caches.open(scope)).addAll([...urls]);
    await navigator.serviceWorker.ready;
    byId("app").dataset.offlineReady = "yes";
  } catch {
    // Plain HTTP, a self-signed certificate or no signal: the queue is safe all the same.
  }
}

/** The copies hold the volunteer's name, and the notes where they were sent. */
export async function forgetPages() {
  try {
    localStorage.clear();
    for (const name of await caches.keys()) await caches.delete(name);
  } catch {
    // What the browser denies, it has not stored.
  }
}
