// Opens the volunteer's page from the copy that it kept, when the network is dead or too slow.
// The network comes first. A page from the copy takes its files from there too, so that they match.

const PATIENCE_MS = 4000;
const openedFromCopy = new Set();

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const isPartOfPage =
    event.request.method === "GET" && origin === location.origin && !pathname.startsWith("/api/");
  if (isPartOfPage && pathname.startsWith("/basemaps/")) event.respondWith(tile(event.request));
  else if (isPartOfPage) event.respondWith(answer(event));
});

const tooSlow = () => new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));

/** A tile never changes, so a kept one comes first. When one fails, the map draws a coarser one. */
async function tile(request) {
  const copy = await caches.match(request, { ignoreVary: true });
  return copy ?? (await Promise.race([fetch(request), tooSlow()])) ?? Response.error();
}

async function answer({ request, clientId, resultingClientId }) {
  const isPage = request.mode === "navigate";
  const copy = await caches.match(request, {
    cacheName: registration.scope,
    ignoreVary: true,
    ignoreSearch: isPage,
  });
  if (!copy) return fetch(request);
  if (!isPage && openedFromCopy.has(clientId)) return copy;
  const fresh = await Promise.race([fetch(request).catch(() => null), tooSlow()]);
  // After an upgrade the server no longer has the files of a page that is still open.
  if (fresh && (isPage ? fresh.status < 500 : fresh.ok)) return fresh;
  if (isPage) openedFromCopy.add(resultingClientId);
  return copy;
}
