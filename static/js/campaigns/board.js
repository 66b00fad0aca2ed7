// The live board: totals, a list of tasks and their map. Its filters are kept in the URL.
import { api } from "../api.js";
import { el } from "../dom.js";
import { ring } from "./ring.js";
import { attempt, byId, campaign, counted, say, taskName } from "./shared.js";
import { taskMap } from "./task-map.js";

const PAGE = 100;
const PAUSE_MS = 1500;
// A large or busy campaign is asked less often, so that open boards cannot load the server.
const PAUSE_PER_ANSWER = 8;
const FILTERS = {
  unfinished: (task) => task.progress !== "covered" && !task.closed,
  empty: (task) => task.progress === "empty",
  covered: (task) => task.progress === "covered",
  closed: (task) => task.closed,
};

const filters = byId("filters");
const places = taskMap({ onClick: (task) => location.assign(`/tasks/${task.id}/`) });
let tasks = [];
let rows = new Map();
let limit = PAGE;

async function refresh() {
  const progress = await api(`${campaign.api}progress/`);
  const hadTasks = tasks.length > 0;
  tasks = progress.tasks;
  showTotals(progress.totals);
  showTasks();
  if (!hadTasks) places.fit();
}

async function keepFresh() {
  const started = performance.now();
  if (!document.hidden || !tasks.length) await attempt(refresh);
  setTimeout(keepFresh, Math.max(PAUSE_MS, PAUSE_PER_ANSWER * (performance.now() - started)));
}

function showTotals(totals) {
  const headline = `${totals.covered.toLocaleString("en")} of ${counted(totals.tasks, "task")} covered`;
  if (byId("headline").textContent !== headline) byId("headline").textContent = headline;
  for (const stage of ["covered", "started"]) {
    byId(`share-${stage}`).style.width = `${(100 * totals[stage]) / (totals.tasks || 1)}%`;
  }
  const figures = {
    "sides to go": totals.sides - totals.sides_covered,
    "not started": totals.empty,
    [totals.photos === 1 ? "photo" : "photos"]: totals.photos,
    selected: totals.selected,
    [totals.volunteers === 1 ? "volunteer" : "volunteers"]: totals.volunteers,
  };
  const figure = ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value.toLocaleString("en")));
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));
  say("waiting", totals.waiting && `${counted(totals.waiting, "photo")} waiting for a task`);
  byId("no-tasks").hidden = totals.tasks > 0;
  filters.hidden = totals.tasks === 0;
}

function showTasks() {
  const words = filters.q.value.toLowerCase().split(/\s+/);
  const matches = (task) => words.every((word) => taskName(task).toLowerCase().includes(word));
  const shown = tasks.filter(FILTERS[filters.show.value] ?? Boolean).filter(matches);
  places.show(shown);
  showRows(shown.slice(0, limit));
  byId("no-match").hidden = shown.length > 0 || tasks.length === 0;
  say("more", shown.length > limit && `Show more (${(shown.length - limit).toLocaleString("en")} left)`);
}

// Rows that have not changed stay in place, and the one in use stays as it is, focus and all.
function showRows(shown) {
  const list = byId("tasks");
  const earlier = rows;
  rows = new Map();
  for (const task of shown) {
    const state = JSON.stringify(task);
    const kept = earlier.get(task.id);
    const isInUse = kept?.element.querySelector("select") === document.activeElement;
    rows.set(task.id, kept && (kept.state === state || isInUse) ? kept : { state, element: row(task) });
  }
  for (const [id, { element }] of earlier) if (rows.get(id)?.element !== element) element.remove();
  [...rows.values()].forEach(({ element }, at) => {
    if (list.children[at] !== element) list.insertBefore(element, list.children[at] ?? null);
  });
}

function row(task) {
  const badge = (shown, text, tone = "") => shown && [" ", el("span", { class: `badge ${tone}` }, text)];
  const counts = `${counted(task.photos, "photo")}, ${task.selected} selected`;
  const reference = task.reference && task.reference !== task.title && el("span", { class: "reference" }, `${task.reference} `);
  return el(
    "li",
    { onmouseenter: () => places.highlight(task), onmouseleave: () => places.highlight(null) },
    ring(task.rings),
    el(
      "div",
      {},
      el("a", { href: `/tasks/${task.id}/` }, reference || null, task.title),
      badge(task.closed, "Closed"),
      badge(task.updating, "Updating"),
      badge(task.failed, "Selection failed", "bad"),
      el("p", { class: "muted small" }, task.photos ? `${task.summary} · ${counts}` : "No photos yet"),
    ),
    priority(task),
  );
}

function priority(task) {
  const tone = `priority-${task.priority}`;
  if (!campaign.canEdit) return el("span", { class: `badge ${tone}` }, campaign.priorities[task.priority]);
  const onchange = ({ target }) =>
    attempt(async () => {
      target.className = `priority-${target.value}`;
      await api(`/api/v1/tasks/${task.id}/`, { method: "PATCH", body: { priority: Number(target.value) } });
      await refresh();
    });
  const options = campaign.priorities.map((label, value) => el("option", { value, selected: value === task.priority }, label));
  return el("select", { class: tone, "aria-label": `Priority of ${taskName(task)}`, onchange }, options);
}

for (const [name, value] of new URLSearchParams(location.search)) {
  if (name === "q" || name === "show") filters[name].value = value;
}
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => {
  const query = String(new URLSearchParams([...new FormData(filters)].filter(([, value]) => value)));
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
  limit = PAGE;
  showTasks();
  places.fit();
});
byId("more").addEventListener("click", () => {
  limit += 4 * PAGE;
  showTasks();
});
keepFresh();
