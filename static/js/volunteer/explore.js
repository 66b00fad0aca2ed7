// Public tasks on a map and in a list, nearest to the reader or to the dot that they tap.
import { api } from "../api.js";
import { el, pageData } from "../dom.js";
import { createMap } from "../map.js";
import { distance, fill, gettext, ngettext, number } from "./text.js";
import { wayTo } from "./way.js";

const TYPING_MS = 250;
const part = (id) => document.getElementById(id);
const map = createMap(part("map"), { preferCanvas: true, worldCopyJump: true });
const label = L.tooltip({ direction: "top", offset: [0, -8] });
let [here, origin, loading, typing] = [];

function card(task) {
  const ring = new DOMParser().parseFromString(task.ring_svg, "text/html").querySelector("svg");
  const badges = [
    task.has_ended && el("span", { class: "badge" }, gettext("Ended")),
    task.is_urgent && el("span", { class: "badge bad" }, gettext("Urgent")),
    task.is_simulated && el("span", { class: "badge" }, gettext("Simulated")),
  ];
  const words = el(
    "div",
    {},
    el("strong", {}, task.title),
    el("p", { class: "small" }, task.summary, " ", badges),
    el("p", { class: "small muted about" }, task.description),
  );
  const away = here && el("span", { class: "away" }, distance(wayTo(here, task).metres));
  const point = () => pointAt(task);
  return el(
    "li",
    {},
    el(
      "a",
      { class: "task card", href: task.contribute_url, onmouseenter: point, onfocus: point },
      ring,
      words,
      away,
    ),
  );
}

function pointAt(task) {
  label
    .setLatLng([task.lat, task.lon])
    .setContent(el("span", {}, task.title))
    .addTo(map);
}

function orderText(count) {
  const tasks = fill(ngettext("%(count)s task", "%(count)s tasks", count), { count: number(count) });
  if (!origin) return `${tasks} · ${gettext("newest first")}`;
  return `${tasks} · ${origin === here ? gettext("nearest first") : gettext("nearest to the dot that you chose")}`;
}

async function load(url, isMore = false) {
  loading?.abort();
  loading = new AbortController();
  part("retry").hidden = part("more").hidden = true;
  try {
    const { count, next, results } = await api(url, { signal: loading.signal });
    part("tasks")[isMore ? "append" : "replaceChildren"](...results.map(card));
    part("order").textContent = count ? orderText(count) : "";
    part("none").hidden = count > 0;
    Object.assign(part("more"), { hidden: !next, onclick: () => load(next, true) });
    return results;
  } catch (error) {
    if (error.name === "AbortError") return [];
    part("order").textContent = gettext("No signal. Try again when it is back.");
    Object.assign(part("retry"), { hidden: false, onclick: () => load(url, isMore) });
    return [];
  }
}

function search() {
  clearTimeout(typing);
  // The reader's own position is rounded to about 100 m, since a URL may end up in a log.
  const digits = origin === here ? 3 : 5;
  const place = origin ? { lat: origin.lat.toFixed(digits), lon: origin.lon.toFixed(digits) } : {};
  return load(`/api/v1/explore/?${new URLSearchParams({ q: part("search").value, ...place })}`);
}

function frame(places) {
  if (places.length) map.fitBounds(places, { padding: [30, 30], maxZoom: 16, animate: false });
}

const hereMarker = L.circleMarker([0, 0], {
  renderer: L.svg(),
  className: "here",
  radius: 8,
  interactive: false,
});

function locate() {
  const found = async ({ coords }) => {
    origin = here = { lat: coords.latitude, lon: coords.longitude };
    hereMarker.setLatLng([here.lat, here.lon]).addTo(map);
    frame([here, ...(await search()).slice(0, 3)].map(({ lat, lon }) => [lat, lon]));
  };
  const failed = () =>
    (part("order").textContent = gettext("Your position is not available. Tap a dot on the map instead."));
  navigator.geolocation.getCurrentPosition(found, failed, { maximumAge: 60_000, timeout: 20_000 });
}

const places = pageData("places");
const colours = getComputedStyle(document.body);
const dot = {
  radius: 7,
  weight: 2,
  color: colours.getPropertyValue("--surface"),
  fillColor: colours.getPropertyValue("--accent"),
  fillOpacity: 1,
};
const renderer = L.canvas({ tolerance: 8 });
for (const [lat, lon] of places) {
  const choose = async () => {
    origin = { lat, lon };
    (await search()).slice(0, 1).forEach(pointAt);
  };
  L.circleMarker([lat, lon], { ...dot, renderer })
    .on("click", choose)
    .addTo(map);
}
frame(places);
search();
part("near-me").onclick = locate;
part("near-me").disabled = false;
part("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MS);
};
navigator.permissions?.query({ name: "geolocation" }).then(({ state }) => state === "granted" && locate());
