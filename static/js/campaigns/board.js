// The team's live board: totals, what needs attention, and a row for each task.
import { api } from "../shared/api.js";
import { byId, el, menuOptions, reconcile, say, setText } from "../shared/dom.js";
import { geoJsonLayer } from "../shared/map.js";
import { counted, number } from "../shared/words.js";
import { attempt, campaign, taskName } from "./campaign.js";
import { ringOf, sidesOf } from "./progress.js";
import { groupOf, nameOf, pairList, situation } from "./situation.js";

const PAUSE_MS = 1500;
const KEEP_OUT_PAUSE_MS = 10_000;
const flagged = (flag) => (task) => task.flags.includes(flag);
const FILTERS = {
  unfinished: (task) => ["empty", "started"].includes(task.progress) && !task.closed,
  empty: (task) => task.progress === "empty",
  review: (task) => task.to_review > 0,
  ...Object.fromEntries(["urgent", "changed", "regrade", "disputed"].map((flag) => [flag, flagged(flag)])),
  assess: (task) => !task.flags.includes("graded"),
  covered: (task) => task.progress === "covered",
  closed: (task) => task.closed,
};

const { show: chosenFilter } = byId("filters");
const view = situation({
  newRow,
  onAnswer,
  onClick: (task) => location.assign(`/tasks/${task.id}/`),
  filterOf: () => FILTERS[chosenFilter.value] ?? Boolean,
  pauseMs: PAUSE_MS,
});
const proposed = L.layerGroup().addTo(view.places.map);
const proposalsPage = campaign.canEdit && `${campaign.page}places/`;
const keepOut = L.layerGroup().addTo(view.places.map);
const keepOutRenderer = L.svg();
let drawnProposals, drawnAreas;

function onAnswer({ totals, tasks, proposals }) {
  showTotals(totals);
  showAttention(tasks, proposals);
  showProposals(proposals);
}

function showTotals(totals) {
  say("headline", totals.summary);
  say("sides", totals.sides_summary);
  for (const stage of ["covered", "started"]) {
    byId(`share-${stage}`).style.width = `${(100 * totals[stage]) / (totals.tasks - totals.not_needed || 1)}%`;
  }
  const figures = {
    "not started": totals.empty,
    [totals.photos === 1 ? "photo" : "photos"]: totals.photos,
    selected: totals.selected,
    "to review": totals.to_review,
    [totals.volunteers === 1 ? "volunteer" : "volunteers"]: totals.volunteers,
  };
  const figure = ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, number(value)));
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));
  say("waiting", totals.waiting && `${counted(totals.waiting, "photo")} waiting for a task`);
  byId("no-tasks").hidden = totals.tasks > 0;
}

function showAttention(tasks, proposals) {
  const count = (filter) => tasks.filter(FILTERS[filter]).length;
  const urgentPlaces = proposals.filter((place) => place.urgent).length;
  const placeWords = counted(proposals.length, "proposed place") + (urgentPlaces ? `, ${number(urgentPlaces)} urgent` : "");
  const items = [
    { filter: "urgent", words: "called urgent", isBad: true },
    { filter: "changed", words: "changed in photos" },
    { filter: "regrade", words: "to grade again" },
  ].flatMap((item) => (count(item.filter) ? { ...item, text: `${number(count(item.filter))} ${item.words}` } : []));
  if (proposals.length) items.push({ filter: "", text: placeWords, isBad: urgentPlaces > 0 });
  reconcile(byId("attention"), items, (item) => item.filter, attentionButton).forEach((button, at) => {
    setText(button, items[at].text);
    button.classList.toggle("bad", Boolean(items[at].isBad));
  });
  byId("attention").hidden = !items.length;
  markChosen();
}

function attentionButton({ filter }) {
  if (!filter) return el("a", { class: "button", href: proposalsPage });
  const choose = () => {
    chosenFilter.value = chosenFilter.value === filter ? "" : filter;
    chosenFilter.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return el("button", { onclick: choose });
}

function markChosen() {
  for (const button of byId("attention").querySelectorAll("button")) button.setAttribute("aria-pressed", button.dataset.key === chosenFilter.value);
}

function showProposals(proposals) {
  if (drawnProposals === JSON.stringify(proposals)) return;
  drawnProposals = JSON.stringify(proposals);
  proposed.clearLayers();
  for (const place of proposals.filter(({ lat }) => lat !== null)) {
    const icon = L.divIcon({ html: place.urgent ? "!" : "?", className: `proposed ${place.urgent ? "urgent" : ""}`, iconSize: [24, 24] });
    const marker = L.marker(view.places.position(place), { icon, keyboard: false });
    marker.bindTooltip(el("span", {}, `Proposed: ${place.title || "a place"}`)).addTo(proposed);
    if (proposalsPage) marker.on("click", () => location.assign(proposalsPage));
  }
}

async function showKeepOutAreas() {
  const areas = await api(`${campaign.api}keep-out/`).catch(() => null); // The board says when it is offline.
  if (!areas || drawnAreas === JSON.stringify(areas)) return;
  drawnAreas = JSON.stringify(areas);
  keepOut.clearLayers();
  for (const { shape, label } of areas) {
    const words = el("span", {}, label ? `Keep out: ${label}` : "Keep out");
    geoJsonLayer(shape, { renderer: keepOutRenderer, className: "keep-out-area" }).bindTooltip(words).addTo(keepOut);
  }
}

function newRow(task) {
  const facts = el("div", { class: "facts" });
  const options = menuOptions([...campaign.priorities.entries()]);
  const priority = campaign.canEdit
    ? el("select", { "aria-label": `Priority of ${taskName(task)}`, onchange: setPriority }, options)
    : el("span", { class: "badge" });
  let drawn;

  function update(latest) {
    task = latest;
    const line = valuesLine(task);
    const state = JSON.stringify([{ ...task, at: null, shape: null }, line, sidesOf(task)]);
    if (drawn === state) return;
    drawn = state;
    const open = facts.querySelector("details")?.open;
    const values = line && el("details", { class: "values", open }, el("summary", {}, line), pairList(view.pairsOf(task)));
    facts.replaceChildren(ringOf(task), el("div", {}, describe(task), values || null));
    priority.dataset.priority = task.priority;
    if (campaign.canEdit) priority.value = task.priority;
    else priority.textContent = campaign.priorities[task.priority];
  }

  async function setPriority() {
    const body = { priority: Number(priority.value) };
    const save = () => api(`/api/v1/tasks/${task.id}/`, { method: "PATCH", body });
    if (await attempt(save, `The priority of ${taskName(task)} was not saved.`)) {
      update({ ...task, ...body });
      await view.refresh();
    }
    priority.value = task.priority; // A change that was not saved must not look saved.
  }

  return { row: el("li", {}, facts, priority), update };
}

/** As many of its attributes and answers as fit on a line. What the search found comes first. */
function valuesLine(task) {
  const pairs = view.pairsOf(task).filter(([, text]) => text !== task.group?.words);
  pairs.sort(([, first], [, second]) => view.isFound(second) - view.isFound(first));
  return pairs.slice(0, 8).map(([name, text]) => `${name}: ${text}`).join(" · ");
}

function describe(task) {
  const badge = (shown, text, tone = "", href = null) => (shown ? [" ", el(href ? "a" : "span", { class: `badge ${tone}`, href }, text)] : []);
  const [page, assessing] = [`/tasks/${task.id}/`, `${campaign.page}assess/?task=${task.id}`];
  const withNoPhoto = task.progress === "empty" ? "No photos yet" : task.summary;
  const counts = el("span", { class: "counts" }, `${task.selected} of ${number(task.photos)} selected`);
  return [
    el("a", { href: page }, nameOf(task)),
    ...badge(task.flags.includes("urgent"), "Called urgent", "bad", assessing),
    ...badge(task.flags.includes("changed"), "May have changed", "warn", `${page}#change`),
    ...badge(task.flags.includes("regrade"), "Grade again", "warn", assessing),
    ...badge(task.flags.includes("disputed"), "Answers differ", "", assessing),
    ...badge(task.closed, "Closed"),
    ...badge(task.updating, "Updating"),
    ...badge(task.failed, "Selection failed", "bad"),
    ...badge(task.to_review > 0, `${number(task.to_review)} to review`, "warn", `${page}?tab=review`),
    el("p", { class: "muted small" }, task.group && [groupOf(task), " · "], task.photos ? [`${task.summary} · `, counts] : withNoPhoto),
  ];
}

chosenFilter.addEventListener("input", markChosen);
showKeepOutAreas();
setInterval(() => document.hidden || showKeepOutAreas(), KEEP_OUT_PAUSE_MS);
