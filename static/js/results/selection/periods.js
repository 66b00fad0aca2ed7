// A time series: the slider through its periods, and one side before and after.
import { byId, el } from "../../shared/dom.js";
import { fillSelect } from "../photos/filters.js";
import { timeline } from "../state/history.js";
import { on, page, pictureUrl, store } from "../state/store.js";
import { setView, view } from "../state/view.js";
import { periodName, periodStart, sideChoices, sideKey } from "../words.js";

const slider = byId("period");
const dialog = byId("compare");
const form = dialog.querySelector("form");
const pictures = byId("compare-pictures");

const nameOf = (period) => periodName(period, page.period);

/** The slider's last stop shows every period at once. */
function drawSlider() {
  const { periods } = timeline;
  const at = periods.findIndex((each) => each.period === view.period);
  byId("periods").hidden = !periods.length;
  slider.max = periods.length;
  slider.value = at < 0 ? periods.length : at;
  slider.ariaValueText = at < 0 ? `All ${page.period}s` : nameOf(view.period);
  byId("period-name").textContent = slider.ariaValueText;
}

/** A side's best pick in each period, oldest first. */
function seriesOf(side) {
  const picks = store.picks.filter((pick) => pick.period && sideKey(pick) === side);
  return [...new Map(picks.reverse().map((pick) => [pick.period, pick])).values()].sort((a, b) => a.period.localeCompare(b.period));
}

function openComparison() {
  const comparable = sideChoices(store.coverage).filter(([side]) => seriesOf(side).length > 1);
  fillSelect(form.side, comparable);
  if (comparable.some(([side]) => side === view.sector)) form.side.value = view.sector;
  chooseSide();
  dialog.showModal();
}

function chooseSide() {
  const options = seriesOf(form.side.value).map((pick) => [pick.id, periodStart(pick.period, page.period)]);
  fillSelect(form.before, options);
  fillSelect(form.after, options);
  [form.before.selectedIndex, form.after.selectedIndex] = [0, options.length - 1];
  drawComparison();
}

function drawComparison() {
  const pair = [form.before, form.after].map((select) => store.photos.get(select.value));
  const figure = (photo) =>
    el("figure", {}, el("img", { src: pictureUrl(photo, "large"), alt: nameOf(photo.period) }), el("figcaption", {}, nameOf(photo.period)));
  const none = el("p", { class: "empty" }, `No side has a selected photo from two different ${page.period}s yet.`);
  pictures.replaceChildren(...(pair.every(Boolean) ? pair.map(figure) : [none]));
  pictures.dataset.layout = form.layout.value;
  form.wipe.hidden = form.layout.value !== "wipe";
}

slider.addEventListener("input", () => setView({ period: timeline.periods[slider.valueAsNumber]?.period ?? "" }));
byId("open-compare").addEventListener("click", openComparison);
form.side.addEventListener("change", chooseSide);
for (const select of [form.before, form.after, form.layout]) select.addEventListener("change", drawComparison);
form.wipe.addEventListener("input", () => pictures.style.setProperty("--wipe", `${form.wipe.value}%`));
on("history view", drawSlider);
