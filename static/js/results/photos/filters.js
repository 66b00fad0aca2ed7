// The tabs and the filter form. Both show, and change, the view that the URL holds.
import { byId, menuOptions } from "../../shared/dom.js";
import { counted, number } from "../../shared/words.js";
import { clusters } from "../selection/overview.js";
import { volunteerNames } from "../people.js";
import { allPhotos, on, page, store } from "../state/store.js";
import { activeFilters, clearFilters, setView, shown, view, volunteerKey } from "../state/view.js";
import { MARKS, STANDINGS, sideChoices } from "../words.js";

const PANELS = { map: "photos", photos: "photos", review: "photos", charts: "charts", model: "model", people: "people" };
const form = byId("filters");
const tabs = [...document.querySelectorAll("[data-tab]")];
const narrow = matchMedia("(max-width: 50rem)");

/** Options are `[value, label]`. An open menu is left alone unless they have changed. */
export function fillSelect(select, options) {
  const state = JSON.stringify(options);
  if (select.dataset.options === state) return;
  select.dataset.options = state;
  select.replaceChildren(...menuOptions(options));
}

function drawTabs() {
  const wanted = tabs.find((each) => each.dataset.tab === view.tab)?.dataset.tab ?? "map";
  const current = wanted === "map" && !narrow.matches ? "photos" : wanted;
  byId("results").dataset.showing = current;
  for (const tab of tabs) tab.ariaCurrent = `${tab.dataset.tab === current}`;
  for (const panel of document.querySelectorAll(".side > section")) panel.hidden = panel.id !== `${PANELS[current]}-panel`;
}

function drawChoices() {
  const photos = allPhotos();
  const labelled = (table) => Object.entries(table).map(([value, { label }]) => [value, label]);
  const credits = new Map(photos.map((photo) => [volunteerKey(photo), photo.credit]));
  const people = [...credits].filter(([key]) => key).map(([key, credit]) => [key, credit || volunteerNames.get(key) || "No credit"]);
  fillSelect(form.outcome, [["", "All outcomes"], ...labelled(STANDINGS)]);
  fillSelect(form.sector, [["", "All sides"], ...sideChoices(store.coverage)]);
  fillSelect(form.cluster, [["", "Any"], ...clusters().map(({ cluster, letter }) => [`${cluster}`, letter])]);
  fillSelect(form.volunteer, [["", "Anyone"], ...people.sort((a, b) => a[1].localeCompare(b[1]))]);
  byId("photo-count").textContent = number(photos.length);
  if (!page.isTeam) return;
  fillSelect(form.mark, [["", "Anything"], ...labelled(MARKS)]);
  const waiting = photos.filter((photo) => photo.awaits_review).length;
  byId("review-count").textContent = waiting ? number(waiting) : "";
}

function drawValues() {
  for (const control of form.querySelectorAll("[name]")) {
    if (control.value !== (view[control.name] ?? "")) control.value = view[control.name] ?? "";
  }
  byId("filter-note").hidden = !activeFilters().length;
  byId("filter-count").textContent = `${number(shown.list.length)} of ${counted(store.photos.size, "photo")}`;
}

for (const tab of tabs) tab.addEventListener("click", () => setView({ tab: tab.dataset.tab }));
form.addEventListener("input", ({ target }) => setView({ [target.name]: target.value }));
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear-filters").addEventListener("click", () => clearFilters());
byId("more-filters").addEventListener("click", ({ currentTarget: button }) => {
  const others = byId("other-filters");
  others.hidden = !others.hidden;
  button.ariaExpanded = `${!others.hidden}`;
});
narrow.addEventListener("change", drawTabs);
on("view", drawTabs);
on("data people", () => store.selection && drawChoices());
on("data view people", drawValues);
drawTabs();
