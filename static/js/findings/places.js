// Places that volunteers reported, for an editor to accept or decline.
import { api } from "../shared/api.js";
import { boundsOf } from "../shared/basemaps.js";
import { byId, el, pageData, reconcile, revealControls, say } from "../shared/dom.js";
import { createMap } from "../shared/map.js";
import { counted } from "../shared/words.js";
import { attempt, campaign } from "../campaigns/campaign.js";
import { byline, findingBody, photoUrl } from "./statements.js";

const REFRESH_MS = 15_000;
const PIN_PX = 22;
const PHOTOS_SHOWN = 6;
const map = createMap(byId("map"));
/** By the place's id. A pin holds any position that the editor has given. */
const pins = new Map();
let chosen;
let latest;

async function refresh() {
  const asked = (latest = api(`${campaign.api}proposals/?state=${byId("state").value}&page_size=1000`));
  const { results } = await asked;
  if (asked !== latest) return;
  const places = results.sort((a, b) => b.urgent - a.urgent);
  const hadNone = !pins.size;
  for (const [id, pin] of pins) {
    if (places.some((place) => place.id === id)) continue;
    pin.remove();
    pins.delete(id);
  }
  for (const place of places) if (place.lat != null && !pins.has(place.id)) addPin(place, [place.lat, place.lon]);
  reconcile(byId("places"), places, (place) => `${place.id} ${place.state} ${place.photos.length}`, card);
  say("nothing", places.length ? "" : "There are none. Volunteers report a place from their phone.");
  if (hadNone && pins.size) map.fitBounds([...pins.values()].map((pin) => pin.getLatLng()), { maxZoom: 18, padding: [40, 40], animate: false });
}

function addPin(place, position) {
  const icon = L.divIcon({ className: `place-pin ${place.urgent ? "urgent" : ""}`, iconSize: [PIN_PX, PIN_PX] });
  const pin = L.marker(position, { icon, draggable: true, title: place.title }).addTo(map);
  pins.set(place.id, pin.on("click dragstart", () => choose(place).scrollIntoView({ block: "nearest" })));
}

function choose(place) {
  chosen = place;
  for (const each of document.querySelectorAll(".chosen")) each.classList.remove("chosen");
  const item = byId(`place-${place.id}`);
  for (const each of [item, pins.get(place.id)?.getElement()]) each?.classList.add("chosen");
  return item;
}

function card(place) {
  const title = el("input", { value: place.title, required: true, maxlength: 200, "aria-label": "Title of its task" });
  const picture = (id) => {
    const onerror = ({ target }) => target.parentElement.replaceWith(el("span", { class: "badge" }, "Photo still to come"));
    return el("a", { href: photoUrl(id, "large"), target: "_blank" }, el("img", { src: photoUrl(id, "thumbnail"), alt: "Open this photo", loading: "lazy", onerror }));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const position = pins.get(place.id)?.getLatLng().wrap();
    if (position) decide(place, { accept: true, title: title.value, lat: position.lat, lon: position.lng });
    else say("problem", "Click on the map where this place is, then accept it.");
  };
  const onfocusin = () => {
    choose(place);
    if (pins.has(place.id)) map.panInside(pins.get(place.id).getLatLng(), { padding: [40, 40] });
  };
  const more = place.photos.length - PHOTOS_SHOWN;
  return el(
    "li",
    { id: `place-${place.id}`, class: "card place", tabindex: -1, onfocusin },
    el(
      "form",
      { class: "statement stack tight", onsubmit },
      el("p", { class: "muted" }, place.urgent && el("span", { class: "badge bad" }, "Urgent"), ` ${byline(place)}`),
      title,
      findingBody(place),
      el("div", { class: "pictures" }, place.photos.slice(0, PHOTOS_SHOWN).flatMap((id) => [picture(id), " "]), more > 0 && `and ${counted(more, "photo")} more`),
      el("p", { class: "muted" }, place.lat == null ? "The phone had no position. Click on the map to give it one." : place.nearest),
      el(
        "div",
        { class: "filters" },
        el("button", { class: "primary" }, "Accept"),
        place.state === "waiting" && el("button", { type: "button", onclick: () => decide(place, { accept: false }) }, "Decline"),
      ),
    ),
  );
}

function decide(place, body) {
  say("done", "");
  attempt(async () => {
    try {
      const { task } = await api(`${campaign.api}proposals/${place.id}/`, { method: "PUT", body });
      const link = el("a", { href: `${campaign.page}assess/?task=${task}` }, "Assess it");
      byId("done").replaceChildren(...(task ? [`${body.title} is now a task. `, link] : [`Declined ${place.title}.`]));
      byId("done").hidden = false;
    } finally {
      await refresh();
    }
  });
}

if (pageData("opening")) map.fitBounds(boundsOf(pageData("opening")), { animate: false });
map.on("click", ({ latlng }) => chosen && byId(`place-${chosen.id}`) && !pins.has(chosen.id) && addPin(chosen, latlng));
byId("state").addEventListener("change", () => attempt(refresh));
setInterval(() => document.hidden || refresh().catch(() => {}), REFRESH_MS);
revealControls();
if (!(await attempt(refresh))) say("nothing", "The places did not load.");
