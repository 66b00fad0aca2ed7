// Public tasks on a map and in a list, nearest to the reader or to the dot that they tap.
import { api } from "../shared/api.js";
import { byId, el, pageData, revealControls } from "../shared/dom.js";
import { createMap } from "../shared/map.js";
import { palette } from "../shared/paint.js";
import { number } from "../shared/words.js";
import { wayTo } from "./guidance/way.js";
import { prepareLanguageSwitch } from "./language.js";
import { problemText } from "./sending/link.js";
import { distance, fill, gettext, ngettext } from "./text.js";

const TYPING_MS = 250;
const map = createMap(byId("map"), { preferCanvas: true, worldCopyJump: true });
const label = L.tooltip({ direction: "top", offset: [0, -8] });
const hereMarker = L.circleMarker([0, 0], { renderer: L.svg(), className: "here", radius: 8, interactive: false });
let here = null; // The reader's position.
let origin = null; // What the list is nearest to.
let request = null;
let typingTimer;

function card(task) {
  const ring = new DOMParser().parseFromString(task.ring_svg, "text/html").querySelector("svg");
  const badges = [
    task.has_ended && el("span", { class: "badge" }, gettext("Ended")),
    task.is_urgent && el("span", { class: "badge bad" }, gettext("Urgent")),
    task.is_simulated && el("span", { class: "badge" }, gettext("Simulated")),
  ];
  const words = [
    el("strong", {}, task.title),
    el("p", { class: "small" }, task.summary, " ", badges),
    el("p", { class: "small muted about" }, task.description),
  ];
  const away = here && el("span", { class: "away" }, distance(wayTo(here, task).metres));
  const point = () => pointAt(task);
  const attributes = { class: "task card", href: task.contribute_url, onmouseenter: point, onfocus: point };
  return el("li", {}, el("a", attributes, ring, el("div", {}, words), away));
}

function pointAt(task) {
  label.setLatLng([task.lat, task.lon]).setContent(el("span", {}, task.title)).addTo(map);
}

function orderText(count) {
  const tasks = fill(ngettext("%(count)s task", "%(count)s tasks", count), { count: number(count) });
  if (!origin) return `${tasks} · ${gettext("newest first")}`;
  return `${tasks} · ${origin === here ? gettext("nearest first") : gettext("nearest to the dot that you chose")}`;
}

/** Returns the tasks that it has shown. */
async function load(url, { isMore }) {
  request?.abort();
  request = new AbortController();
  byId("retry").hidden = true;
  byId("more").hidden = true;
  try {
    const { count, next, results } = await api(url, { signal: request.signal });
    if (!isMore) byId("tasks").replaceChildren();
    byId("tasks").append(...results.map(card));
    byId("order").textContent = count ? orderText(count) : "";
    byId("none").hidden = count > 0;
    Object.assign(byId("more"), { hidden: !next, onclick: () => load(next, { isMore: true }) });
    return results;
  } catch (error) {
    if (error.name === "AbortError") return [];
    byId("order").textContent = problemText(error);
    Object.assign(byId("retry"), { hidden: false, onclick: () => load(url, { isMore }) });
    return [];
  }
}

function search() {
  clearTimeout(typingTimer);
  // The reader's own position is rounded to about 100 m, since a URL may end up in a log.
  const digits = origin === here ? 3 : 5;
  const place = origin ? { lat: origin.lat.toFixed(digits), lon: origin.lon.toFixed(digits) } : {};
  return load(`/api/v1/explore/?${new URLSearchParams({ q: byId("search").value, ...place })}`, { isMore: false });
}

function frame(places) {
  if (places.length) map.fitBounds(places, { padding: [30, 30], maxZoom: 16, animate: false });
}

async function showNearest({ coords }) {
  here = { lat: coords.latitude, lon: coords.longitude };
  origin = here;
  hereMarker.setLatLng([here.lat, here.lon]).addTo(map);
  const nearest = (await search()).slice(0, 3);
  frame([here, ...nearest].map(({ lat, lon }) => [lat, lon]));
}

function locate() {
  const failed = () => {
    byId("order").textContent = gettext("Your position is not available. Tap a dot on the map instead.");
  };
  navigator.geolocation.getCurrentPosition(showNearest, failed, { maximumAge: 60_000, timeout: 20_000 });
}

async function chooseDot({ target }) {
  const { lat, lng: lon } = target.getLatLng();
  origin = { lat, lon };
  const [nearest] = await search();
  if (nearest) pointAt(nearest);
}

function drawDots(places) {
  const colour = palette();
  const style = {
    renderer: L.canvas({ tolerance: 8 }),
    radius: 7,
    weight: 2,
    color: colour("surface"),
    fillColor: colour("accent"),
    fillOpacity: 1,
  };
  for (const place of places) L.circleMarker(place, style).on("click", chooseDot).addTo(map);
  frame(places);
}

drawDots(pageData("places"));
search();
byId("near-me").onclick = locate;
byId("search").oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(search, TYPING_MS);
};
prepareLanguageSwitch((text) => (byId("order").textContent = text));
revealControls();
navigator.permissions?.query({ name: "geolocation" }).then(({ state }) => {
  if (state === "granted") locate();
});
