// Keeps a copy of this page for the service worker to open. Everything else works without one.
import { byId } from "../shared/dom.js";
import { pause } from "./clock.js";
import { page } from "./session.js";

const RETRY_MS = 60_000;

/** The worker looks in the cache that is named for its scope. */
const pageCache = () => caches.open(location.origin + location.pathname);

/** Tries until there is signal for all of them. Resolves to false if this browser cannot store them. */
export async function keepFiles(urls) {
  if (!window.caches) return false;
  for (;;) {
    try {
      await (await pageCache()).addAll(urls);
      return true;
    } catch (error) {
      if (error instanceof DOMException) return false;
      await pause(RETRY_MS);
    }
  }
}

/** Each version has its files in a folder of its own. */
async function dropEarlierVersions() {
  const [own, all] = ["../../", "../../../"].map((path) => new URL(path, import.meta.url).href);
  const cache = await pageCache();
  for (const { url } of await cache.keys()) {
    if (url.startsWith(all) && !url.startsWith(own)) await cache.delete(url, { ignoreVary: true });
  }
}

/** Resolves to whether the page can now be opened with no signal. */
export async function keepForOffline() {
  const own = document.querySelectorAll(
    "script[src], link[rel=stylesheet], link[rel=modulepreload], link[rel=icon]",
  );
  const urls = new Set([location.pathname, ...[...own].map((each) => each.src || each.href)]);
  try {
    await navigator.serviceWorker.register(page.worker, { scope: location.pathname });
    if (!(await keepFiles([...urls]))) return false;
    await dropEarlierVersions();
    await navigator.serviceWorker.ready;
  } catch {
    return false; // Plain HTTP, a self-signed certificate or no signal: the queue is safe all the same.
  }
  byId("app").dataset.offlineReady = "yes";
  return true;
}

/** Opens one of this page's further caches, less whatever is not among the `wanted` paths. */
export async function cacheOf(name, wanted) {
  const cache = await caches.open(`${name}:${page.apiUrl}`);
  const urls = new Set(wanted.map((path) => new URL(path, location.href).href));
  for (const request of await cache.keys()) {
    if (!urls.has(request.url)) await cache.delete(request);
  }
  return cache;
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
