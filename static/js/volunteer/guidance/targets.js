// A campaign's targets near a place, and the sheet in which a volunteer chooses one.
import { api } from "../../shared/api.js";
import { byId, el } from "../../shared/dom.js";
import { deadline, problemText } from "../sending/link.js";
import { page } from "../session.js";
import { openSheet } from "../sheets.js";
import { distance, gettext } from "../text.js";
import { chooseTarget } from "./route.js";
import { currentFix } from "./sensors.js";
import { wayTo } from "./way.js";

const MOST_OFFERED = 12;

/** Nearest first, each with its `metres`. The place is rounded to about 100 m, since a URL may end up in a log. */
export async function targetsNear(place) {
  const query = new URLSearchParams({ lat: place.lat.toFixed(3), lon: place.lon.toFixed(3) });
  const { nearby } = await api(`${page.apiUrl}guidance/?${query}`, { signal: deadline() });
  return nearby.map((each) => ({ ...each, metres: wayTo(place, each).metres })).sort((a, b) => a.metres - b.metres);
}

function choose(task) {
  chooseTarget(task);
  byId("targets").close();
}

function choice({ id, title, summary, metres, needs_photos: needsPhotos }) {
  const state = needsPhotos ? summary : gettext("Needs no photo from you now");
  const words = el("span", {}, el("strong", {}, title), el("small", { class: "muted" }, state));
  return el("button", { type: "button", disabled: !needsPhotos, onclick: () => choose(id) }, words, distance(metres));
}

async function offerTargets() {
  const [fix, list] = [currentFix(), byId("target-list")];
  if (!fix) return;
  list.replaceChildren(el("p", { class: "muted" }, gettext("Loading…")));
  openSheet(byId("targets"));
  try {
    list.replaceChildren(...(await targetsNear(fix)).slice(0, MOST_OFFERED).map(choice));
  } catch (error) {
    list.replaceChildren(el("p", { class: "notice bad", role: "alert" }, problemText(error)));
  }
}

export function prepareTargets() {
  byId("choose-target").onclick = offerTargets;
  byId("any-target").onclick = () => choose(undefined);
}
