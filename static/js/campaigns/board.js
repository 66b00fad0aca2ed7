// The live board: totals, a list of tasks and their map. Its filters are kept in the URL.
import { api, isShutOut } from "../shared/api.js";
import { byId, el, menuOptions, reconcile, say, urlOf } from "../shared/dom.js";
import { counted, number } from "../shared/words.js";
import { attempt, campaign, describeError, taskName } from "./campaign.js";
import { loadProgress, ringOf } from "./progress.js";
import { taskMap } from "./task-map.js";

const PAGE = 100;
const PAUSE_MS = 1500;
// A large or busy campaign is asked less often, so that open boards cannot load the server.
const PAUSE_PER_ANSWER = 8;
const FILTERS = {
  unfinished: (task) => task.progress !== "covered" && !task.closed,
  empty: (task) => task.progress === "empty",
  review: (task) => task.to_review > 0,
  covered: (task) => task.progress === "covered",
  closed: (task) => task.closed,
};

const filters = byId("filters");
const places = taskMap({ onClick: (task) => location.assign(`/tasks/${task.id}/`) });
const rowUpdates = new WeakMap(); // For each row, the function that redraws it.
let tasks = [];
let limit = PAGE;

async function refresh() {
  let progress;
  try {
    progress = await loadProgress();
  } catch (error) {
    // The page's own address leads to the sign-in form, or says that the campaign is gone.
    if (isShutOut(error)) location.reload();
    else say("stale", `${describeError(error)} The board may be out of date, and keeps trying.`);
    return;
  }
  say("stale", "");
  const hadTasks = tasks.length > 0;
  tasks = progress.tasks;
  showTotals(progress.totals);
  showTasks();
  if (!hadTasks) places.fit();
}

async function keepFresh() {
  const started = performance.now();
  if (!document.hidden || !tasks.length) await refresh();
  setTimeout(keepFresh, Math.max(PAUSE_MS, PAUSE_PER_ANSWER * (performance.now() - started)));
}

function showTotals(totals) {
  say("headline", totals.summary);
  say("sides", totals.sides_summary);
  for (const stage of ["covered", "started"]) {
    byId(`share-${stage}`).style.width = `${(100 * totals[stage]) / (totals.tasks || 1)}%`;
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
  filters.hidden = totals.tasks === 0;
}

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

function showTasks() {
  const words = plain(filters.q.value).split(/\s+/).filter(Boolean);
  const matches = (task) => words.every((word) => plain(taskName(task)).includes(word));
  const shown = tasks.filter(FILTERS[filters.show.value] ?? Boolean).filter(matches);
  places.show(shown);
  showRows(shown.slice(0, limit));
  byId("no-match").hidden = shown.length > 0 || tasks.length === 0;
  say("more", shown.length > limit && `Show more (${number(shown.length - limit)} left)`);
}

// A row stays in place, and only its text is drawn again, so that its menu keeps the focus.
function showRows(shown) {
  const rows = reconcile(byId("tasks"), shown, (task) => task.id, newRow);
  rows.forEach((row, at) => rowUpdates.get(row)(shown[at]));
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
    if (drawn === JSON.stringify(task)) return;
    drawn = JSON.stringify(task);
    facts.replaceChildren(ringOf(task), describe(task));
    priority.dataset.priority = task.priority;
    if (campaign.canEdit) priority.value = task.priority;
    else priority.textContent = campaign.priorities[task.priority];
  }

  async function setPriority() {
    const body = { priority: Number(priority.value) };
    const save = () => api(`/api/v1/tasks/${task.id}/`, { method: "PATCH", body });
    if (await attempt(save, `The priority of ${taskName(task)} was not saved.`)) {
      update({ ...task, ...body });
      await refresh();
    }
    priority.value = task.priority; // A change that was not saved must not look saved.
  }

  const hover = { onmouseenter: () => places.highlight(task), onmouseleave: () => places.highlight(null) };
  const row = el("li", hover, facts, priority);
  rowUpdates.set(row, update);
  return row;
}

function describe(task) {
  const badge = (shown, text, tone = "") => shown && [" ", el("span", { class: `badge ${tone}` }, text)];
  const counts = el("span", { class: "counts" }, `${task.selected} of ${number(task.photos)} selected`);
  const reference = task.reference && task.reference !== task.title && el("span", { class: "reference" }, `${task.reference} `);
  return el(
    "div",
    {},
    el("a", { href: `/tasks/${task.id}/` }, reference || null, task.title),
    badge(task.closed, "Closed"),
    badge(task.updating, "Updating"),
    badge(task.failed, "Selection failed", "bad"),
    task.to_review > 0 && [" ", el("a", { class: "badge warn", href: `/tasks/${task.id}/?tab=review` }, `${number(task.to_review)} to review`)],
    el("p", { class: "muted small" }, task.photos ? [`${task.summary} · `, counts] : "No photos yet"),
  );
}

for (const [name, value] of new URLSearchParams(location.search)) {
  if (name === "q" || name === "show") filters[name].value = value;
}
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => {
  history.replaceState(null, "", urlOf(Object.fromEntries(new FormData(filters))));
  limit = PAGE;
  showTasks();
  places.fit();
});
byId("more").addEventListener("click", () => {
  limit += 4 * PAGE;
  showTasks();
});
keepFresh();
