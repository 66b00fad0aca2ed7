// What the board and its shared page have in common: a list and a map of tasks that keep themselves
// fresh, with search, colours and filters that are kept in the URL.
import { isShutOut } from "../shared/api.js";
import { byId, el, reconcile, say } from "../shared/dom.js";
import { number } from "../shared/words.js";
import { describeError, taskName } from "./campaign.js";
import { grouping, swatch } from "./grouping.js";
import { loadDrawings, loadProgress } from "./progress.js";
import { taskMap } from "./task-map.js";

const PAGE = 100;
// A large or busy campaign is asked less often, so that open pages cannot load the server.
const PAUSE_PER_ANSWER = 8;

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

function inWords(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value)) return value.map(inWords).join("; ");
  return typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");
}

export function nameOf(task) {
  const hasReference = task.reference && task.reference !== task.title;
  return [hasReference && el("span", { class: "reference" }, `${task.reference} `), task.title];
}

export function groupOf({ group }) {
  return group && el("span", { class: group.blank ? "" : "group" }, !group.blank && swatch(group), group.words);
}

export function pairList(pairs) {
  return el("dl", { class: "pairs" }, pairs.flatMap(([name, text]) => [el("dt", {}, name), el("dd", {}, text)]));
}

/**
 * `newRow(task)` gives `{ row, update(task) }`, and `onAnswer` gets each answer of the server.
 * `filterOf()` gives the page's own test of a task.
 */
export function situation({ newRow, onAnswer, onClick, pauseMs, filterOf = () => Boolean }) {
  const form = byId("filters");
  const query = new URLSearchParams(location.search);
  const places = taskMap({ onClick });
  const groups = grouping(query, (isStale) => (isStale ? refresh().then(remember) : narrowed()));
  const rowUpdates = new WeakMap(); // For each row, the function that redraws it.
  const searched = new WeakMap(); // For each task, its words as a search sees them.
  let tasks = [];
  let limit = PAGE;
  let latest;

  async function refresh() {
    const asked = (latest = loadProgress(groups.wanted()));
    let progress;
    try {
      progress = await asked;
    } catch (error) {
      // The page's own address leads to the sign-in form, or says that the campaign is gone.
      if (isShutOut(error)) location.reload();
      else say("stale", `${describeError(error)} The board may be out of date, and keeps trying.`);
      return;
    }
    if (asked !== latest) return; // An older answer must not undo a newer one.
    say("stale", "");
    const hadTasks = tasks.length > 0;
    tasks = progress.tasks;
    form.hidden = !tasks.length;
    groups.update(progress);
    const shown = show();
    onAnswer(progress);
    if (!hadTasks) places.fit(shown.length ? shown : tasks);
  }

  async function keepFresh() {
    const started = performance.now();
    if (!document.hidden || !tasks.length) await refresh();
    setTimeout(keepFresh, Math.max(pauseMs, PAUSE_PER_ANSWER * (performance.now() - started)));
  }

  /** A task's answers and then its attributes, each as `[name, words]`. */
  function pairsOf(task) {
    const answers = Object.entries(task.answers).map(([key, value]) => [groups.titleOf(`answer:${key}`) ?? key, value]);
    const pairs = [...answers, ...Object.entries(task.attributes ?? {})];
    return pairs.map(([name, value]) => [name, inWords(value)]).filter(([, text]) => text);
  }

  const searchWords = () => plain(form.q.value).split(/\s+/).filter(Boolean);

  function textOf(task) {
    if (!searched.has(task)) searched.set(task, plain([taskName(task), ...pairsOf(task).map(([, text]) => text)].join(" ")));
    return searched.get(task);
  }

  function show() {
    const words = searchWords();
    const shown = groups.narrow(tasks.filter(filterOf()).filter((task) => words.every((word) => textOf(task).includes(word))));
    places.show(shown);
    showRows(shown.slice(0, limit));
    byId("no-match").hidden = shown.length > 0 || tasks.length === 0;
    say("more", shown.length > limit && `Show more (${number(shown.length - limit)} left)`);
    return shown;
  }

  // A row stays in place, and only its text is drawn again, so that its menu keeps the focus.
  function showRows(shown) {
    const rows = reconcile(byId("tasks"), shown, (task) => task.id, (task) => {
      const { row, update } = newRow(task);
      row.addEventListener("mouseenter", () => places.highlight(task));
      row.addEventListener("mouseleave", () => places.highlight(null));
      rowUpdates.set(row, update);
      return row;
    });
    rows.forEach((row, at) => rowUpdates.get(row)(shown[at]));
    loadDrawings(shown).then((isNew) => isNew && show());
  }

  function remember() {
    const kept = String(new URLSearchParams([...[...new FormData(form)].filter(([, value]) => value), ...groups.query()]));
    history.replaceState(null, "", kept ? `?${kept}` : location.pathname);
  }

  function narrowed() {
    limit = PAGE;
    remember();
    places.fit(show());
  }

  for (const control of form.elements) control.value = query.get(control.name) ?? "";
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", narrowed);
  byId("more").addEventListener("click", () => {
    limit += 4 * PAGE;
    show();
  });
  keepFresh();
  return {
    places,
    refresh,
    pairsOf,
    /** Whether the search found something in `text`. */
    isFound: (text) => searchWords().some((word) => plain(text).includes(word)),
  };
}
