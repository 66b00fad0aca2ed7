// Offers a target's questions once it has been photographed. Nothing opens by itself, so no shot has to wait.
import { byId, el, reconcile, setText } from "../../shared/dom.js";
import { toast } from "../../shared/toast.js";
import { briefingOf, followBriefing, taskOf } from "../briefing.js";
import { currentTarget } from "../guidance/route.js";
import { onChange } from "../photos.js";
import { photosHere } from "../rows.js";
import { page, recall, remember } from "../session.js";
import { onSheetSubmit, openSheet } from "../sheets.js";
import { fill, gettext, ngettext, shortened } from "../text.js";
import { draftOf, saveDraft } from "./drafts.js";
import { answerText, fieldFor } from "./fields.js";
import { leaveFor } from "./menu.js";
import { addReport, reportsHere } from "./outbox.js";

const SAME_VISIT_MS = 12 * 3_600_000;
const DRAW_MS = 150;
const dialog = byId("questions");
let open = null; // {task, title, questions, fields}
let drawTimer = null;

const lastAnswers = (task) => reportsHere().find((report) => report.kind === "answers" && report.task === task);
const countText = (count) => fill(ngettext("%(count)s question", "%(count)s questions", count), { count });

/** Tasks with questions that have a photo from a later visit than their answers, latest first, as [task, time]. */
function unanswered() {
  const latest = new Map();
  for (const photo of photosHere().filter((each) => !each.aside).sort((a, b) => b.addedAt - a.addedAt)) {
    if (!latest.has(taskOf(photo))) latest.set(taskOf(photo), photo.addedAt);
  }
  const isAnswered = (task, shotAt) => lastAnswers(task)?.madeAt > shotAt - SAME_VISIT_MS;
  return [...latest].filter(([task, shotAt]) => briefingOf(task).questions.length && !isAnswered(task, shotAt));
}

function openQuestions(task) {
  const { title, questions } = briefingOf(task);
  const last = lastAnswers(task);
  const earlier = draftOf(task) ?? (Date.now() - last?.madeAt < SAME_VISIT_MS ? last.body.answers : {});
  const fields = questions.map((question) => fieldFor(question, Object.hasOwn(earlier, question.key) ? earlier[question.key] : undefined));
  open = { task, title, questions, fields };
  setText(byId("questions-title"), title);
  byId("question-list").replaceChildren(...fields.map((field) => field.element));
  byId("no-answer").hidden = true;
  openSheet(dialog);
  dialog.scrollTop = 0;
}

function answersIn({ questions, fields }) {
  const pairs = questions.map(({ key }, at) => [key, fields[at].answer()]);
  return Object.fromEntries(pairs.filter(([, answer]) => answer !== undefined));
}

function send() {
  const { task, title, questions } = open;
  const answers = answersIn(open);
  const answered = questions.filter(({ key }) => Object.hasOwn(answers, key));
  byId("no-answer").hidden = answered.length > 0;
  if (!answered.length) return false;
  const isOfThisVisit = (photo) => taskOf(photo) === task && !photo.aside && Date.now() - photo.addedAt < SAME_VISIT_MS;
  const photos = photosHere().filter(isOfThisVisit).map((photo) => photo.id).slice(-page.limits.photos);
  const said = answered.map((each) => `${each.text}: ${answerText(each, answers[each.key])}`).join("\n");
  saveDraft(task);
  addReport({ kind: "answers", task, title, said, url: `/api/v1/tasks/${task}/findings/`, body: { answers, photos } });
  toast({ text: gettext("Thank you for your answers") });
}

function drawOffer() {
  const putOff = recall().putOff ?? {};
  const [task] = unanswered().find(([each, shotAt]) => !(putOff[each] > shotAt)) ?? [];
  for (const id of ["to-answer", "camera-answer"]) byId(id).hidden = !task;
  if (!task) return;
  const { title, questions } = briefingOf(task);
  setText(byId("to-answer-text"), [countText(questions.length), !page.task && shortened(title)].filter(Boolean).join(" · "));
  for (const id of ["answer", "camera-answer"]) byId(id).onclick = () => openQuestions(task);
  byId("answer-later").onclick = () => {
    remember({ putOff: { ...putOff, [task]: Date.now() } });
    drawOffer();
  };
}

/** In the Report sheet, where answers can be given with no photo, or changed. */
function drawMenu() {
  const justAnswered = reportsHere().find((report) => report.kind === "answers")?.task;
  const tasks = new Set([currentTarget()?.id, ...unanswered().map(([task]) => task), justAnswered]);
  const label = (task) => (lastAnswers(task) ? gettext("Change my answers") : gettext("Answer the questions"));
  const button = (task) =>
    el(
      "button",
      { type: "button", onclick: () => leaveFor(() => openQuestions(task)) },
      el("span", {}, el("strong", {}, label(task)), el("small", { class: "muted" }, briefingOf(task).title)),
    );
  const asked = [...tasks].filter((task) => briefingOf(task).questions.length);
  reconcile(byId("question-menu"), asked, (task) => task + label(task), button);
}

function drawSoon() {
  drawTimer ??= setTimeout(() => {
    drawTimer = null;
    drawOffer();
    drawMenu();
  }, DRAW_MS);
}

// Taking a choice back is a click with no input.
for (const type of ["input", "click"]) byId("question-list").addEventListener(type, () => saveDraft(open.task, answersIn(open)));
onSheetSubmit(dialog, send);
onChange(drawSoon);
followBriefing(drawSoon);
byId("open-reports").addEventListener("click", drawMenu);
