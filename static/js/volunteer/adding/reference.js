// Lays a station's reference picture over the viewfinder, and keeps it for when there is no signal.
import { byId } from "../../shared/dom.js";
import { followBriefing, referenceUrls } from "../briefing.js";
import { cacheOf } from "../offline.js";
import { deadline } from "../sending/link.js";

const MOST_KEPT = 12; // The briefing names the targets on the route first.
const RETRY_MS = 10_000;
const picture = byId("reference");
const video = byId("camera").querySelector("video");
const strength = byId("reference-strength");
const pictures = new Map(); // From a reference's address to that of its copy in memory.
let shownUrl = null;
let retryTimer;
let keeping = Promise.resolve();

const isWide = (width, height) => width > height;

function draw() {
  const copy = pictures.get(shownUrl);
  for (const each of [picture, byId("reference-tools")]) each.hidden = !copy;
  if (copy && picture.src !== copy) picture.src = copy;
  picture.style.opacity = strength.value;
  const isCrosswise = isWide(picture.naturalWidth, picture.naturalHeight) !== isWide(video.videoWidth, video.videoHeight);
  byId("reference-turn").hidden = !(picture.naturalWidth && video.videoWidth && isCrosswise);
}

async function load(url, cache) {
  const kept = await cache?.match(url, { ignoreVary: true });
  const response = kept ?? (await fetch(url, { signal: deadline(200_000) }));
  if (!response.ok) throw new Error(`${url} did not load.`);
  if (!kept) await cache?.put(url, response.clone()).catch(() => {}); // With storage full, it lasts as long as the page.
  pictures.set(url, URL.createObjectURL(await response.blob()));
  draw();
}

/** A reference that was replaced or withdrawn leaves the device. */
async function keepAll() {
  const urls = [...new Set([shownUrl, ...referenceUrls()].filter((url) => referenceUrls().includes(url)))].slice(0, MOST_KEPT);
  const cache = await cacheOf("references", referenceUrls()).catch(() => null);
  for (const url of urls.filter((each) => !pictures.has(each))) {
    await load(url, cache).catch(() => {
      clearTimeout(retryTimer);
      retryTimer = setTimeout(keepSoon, RETRY_MS);
    });
  }
}

function keepSoon() {
  keeping = keeping.then(keepAll);
}

/** With no `url`, the viewfinder is clear. */
export function showReference(url) {
  if (url === shownUrl) return;
  shownUrl = url;
  draw();
  keepSoon();
}

strength.oninput = draw;
picture.onload = draw;
video.onresize = draw;
followBriefing(keepSoon);
