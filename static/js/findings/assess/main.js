// Assessing: from task to task, with each one's photos, what people said, and the editor's answers.
import { api } from "../../shared/api.js";
import { byId, el, revealControls, say, urlOf } from "../../shared/dom.js";
import { newId } from "../../shared/ids.js";
import { counted, number } from "../../shared/words.js";
import { attempt, campaign } from "../../campaigns/campaign.js";
import { byline } from "../statements.js";
import { showBackground, showCamera } from "./background.js";
import { hasQuestions, readAnswers, showQuestions, useTheirs, writeAnswers } from "./grade.js";
import { listenToKeys } from "./keys.js";
import { Queue } from "./queue.js";
import { fetchPictureAhead, setUpStage, showPhotos } from "./stage.js";

const REFRESH_MS = 20_000;
// An Enter this soon after a task appears, with nothing chosen, was meant for the one before.
const DOUBLE_PRESS_MS = 500;
const NEEDS = {
  urgent: ["Urgent", "bad"],
  photos_changed: ["Photos changed", "warn"],
  ungraded: ["Not assessed", ""],
  graded: ["Assessed", "good"],
  nothing_yet: ["Nothing sent yet", ""],
};

const queue = new Queue();
/** What is typed and not saved, by task. Each has the `id` under which it is sent, however often. */
const drafts = new Map();
let shown;
let shownAt;
let isSaving = false;

async function start(view, first) {
  await queue.start(view, first);
  await open();
}

async function open() {
  const id = queue.current;
  showPosition();
  if (!id) return showEnd();
  try {
    const { dossier, isFresh } = await queue.load(id);
    queue.forget(id);
    if (id !== queue.current) return;
    show(dossier);
    fetchAhead();
    if (!isFresh) await reload();
  } catch (error) {
    if (id === queue.current && shown?.id !== id) showInstead("This task did not load.", "Try again", open);
    throw error;
  }
}

async function reload() {
  const id = shown?.id;
  if (!id) return;
  queue.forget(id);
  const { dossier } = await queue.load(id);
  queue.forget(id);
  if (shown?.id === id && JSON.stringify(dossier) !== JSON.stringify(shown)) show(dossier);
}

function fetchAhead() {
  const next = queue.entries[queue.at + 1];
  // A failure shows when the task is opened.
  if (next) queue.load(next.id).then(({ dossier }) => fetchPictureAhead(dossier), () => {});
}

function show(dossier) {
  byId("finished").hidden = true;
  byId("target").hidden = false;
  if (dossier.id !== shown?.id) {
    shownAt = Date.now();
    byId("name").focus({ preventScroll: true });
    for (const scrolled of [document.scrollingElement, ...byId("target").children]) scrolled.scrollTop = 0;
  }
  shown = dossier;
  byId("name").textContent = dossier.name;
  const [need, tone] = NEEDS[dossier.need];
  say("need", need);
  byId("need").className = `badge ${tone}`;
  Object.assign(byId("open-task"), { href: `/tasks/${dossier.id}/`, hidden: Boolean(campaign.task) });
  byId("changed").hidden = dossier.need !== "photos_changed";
  byId("urgent").hidden = dossier.need !== "urgent";
  const call = (each) => el("p", { class: "said" }, el("strong", {}, `Urgent${each.note && `: ${each.note}`}`), el("br"), byline(each));
  byId("urgent-text").replaceChildren(...dossier.urgent.map(call));
  showQuestions(dossier.tallies);
  const draft = drafts.get(dossier.id);
  if (draft) writeAnswers(draft.answers);
  if (campaign.canEdit) byId("note").value = draft?.note ?? "";
  showBackground(dossier, campaign.canEdit && removeFinding);
  showPhotos(dossier);
}

function showPosition() {
  if (campaign.task) return;
  const { at, entries, counts, view, current } = queue;
  byId("position").textContent = current ? `${number(at + 1)} of ${number(entries.length)}` : "";
  byId("previous").disabled = at === 0;
  byId("next").disabled = !current;
  for (const option of byId("view").options) option.textContent = `${option.dataset.label} (${number(counts[option.value])})`;
  byId("view").value = view;
  history.replaceState(null, "", urlOf({ view: view !== "waiting" && view, task: current }));
}

async function showEnd() {
  showInstead("Looking for more…");
  await queue.refresh();
  if (queue.current) return open();
  showPosition();
  const { view, counts } = queue;
  if (view !== "waiting") showInstead(queue.entries.length ? "That was the last one." : "There are none.");
  else if (!counts.waiting) showInstead("Nothing is waiting. A task comes here when it gets photos or answers.");
  else showInstead(`${counted(counts.waiting, "task")} still to assess.`, "Go through them", () => start(view));
}

function showInstead(text, label, action) {
  shown = null;
  byId("target").hidden = byId("need").hidden = byId("open-task").hidden = true;
  byId("finished").hidden = false;
  byId("name").textContent = "Assess";
  say("finished-text", text);
  say("again", label);
  byId("again").onclick = () => attempt(action);
}

function move(step) {
  const at = queue.at + step;
  if (campaign.task || at < 0 || at > queue.entries.length) return;
  queue.at = at;
  attempt(open);
}

function keepDraft() {
  drafts.set(shown.id, { id: newId(), answers: readAnswers(), note: byId("note").value });
  byId("saved").textContent = "";
}

const send = (task, body) => api(`/api/v1/tasks/${task}/findings/`, { method: "POST", body });

async function save() {
  const { id: task, name, seen } = shown;
  const isUntouched = !drafts.has(task);
  if (isSaving || queue.current !== task || (isUntouched && Date.now() - shownAt < DOUBLE_PRESS_MS)) return;
  const isAnswered = [...readAnswers().values()].some((each) => each != null);
  if (hasQuestions() && !isAnswered && !byId("note").value.trim()) {
    byId("saved").textContent = `Choose an answer first${campaign.task ? "" : ", or skip this task"}.`;
    return;
  }
  if (isUntouched) keepDraft();
  const { id, answers, note } = drafts.get(task);
  // A note alone is no grade, so the task keeps waiting.
  const body = { id, answers: Object.fromEntries(answers), note, ...((isAnswered || !hasQuestions()) && { seen }) };
  isSaving = true;
  byId("saved").textContent = "Saving…";
  const isSaved = await attempt(() => send(task, body), `${name} was not saved.`);
  isSaving = false;
  byId("saved").textContent = "";
  if (!isSaved) return;
  queue.forget(task);
  if (drafts.get(task).id !== id) {
    byId("saved").textContent = `Saved ${name}, but not what you changed meanwhile. Save it again.`;
    return;
  }
  drafts.delete(task);
  byId("saved").textContent = `Saved ${name}.`;
  if (campaign.task) {
    shownAt = Date.now();
    attempt(reload);
  } else if (queue.current === task) move(1);
}

/** Runs a call that changes what is known of the task, and shows the result. */
const change = (call) => attempt(async () => {
  try {
    await call();
  } finally {
    await reload();
  }
});

function removeFinding({ id, author }) {
  if (confirm(`Remove what ${author} said, for good?`)) change(() => api(`/api/v1/findings/${id}/`, { method: "DELETE" }));
}

/** A failure here is not shown: the next thing that the editor does will tell of it. */
async function refreshQuietly() {
  if (document.hidden || campaign.task || !queue.view) return;
  try {
    const wasAtEnd = !queue.current;
    await (wasAtEnd ? showEnd() : queue.refresh());
    showPosition();
  } catch {
    // The next round tries again.
  }
}

setUpStage({ onPhoto: showCamera, onChange: reload });
listenToKeys(move);
byId("grade").addEventListener("input", keepDraft);
byId("grade").addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
byId("agree")?.addEventListener("click", useTheirs);
byId("handled")?.addEventListener("click", () => change(() => send(shown.id, { handles: shown.urgent.map((each) => each.id) })));
byId("next").addEventListener("click", () => move(1));
byId("previous").addEventListener("click", () => move(-1));
byId("view").addEventListener("change", ({ target }) => attempt(() => start(target.value)));
byId("jump").addEventListener("focus", () => byId("names").replaceChildren(...queue.entries.map(({ name }) => el("option", { value: name }))));
byId("jump").addEventListener("change", ({ target }) => {
  const typed = target.value.trim().toLowerCase();
  const names = queue.entries.map(({ name }) => name.toLowerCase());
  const at = names.includes(typed) ? names.indexOf(typed) : names.findIndex((name) => name.includes(typed));
  if (typed && at < 0) say("problem", "No task in this list has that name.");
  else if (typed) {
    target.value = "";
    move(at - queue.at);
  }
});
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
setInterval(refreshQuietly, REFRESH_MS);
revealControls();

const asked = new URLSearchParams(location.search);
const view = [...byId("view").options].find((each) => each.value === asked.get("view"))?.value ?? "waiting";
const begin = () => start(view, asked.get("task")?.match(/^[\da-f-]{36}$/)?.[0]);
if (!(await attempt(begin)) && !queue.view) showInstead("The list did not load.", "Try again", begin);
