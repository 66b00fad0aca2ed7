// The form editor of a task or a campaign.
import { api } from "../../shared/api.js";
import { byId, el, say } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { attempt, campaign } from "../../campaigns/campaign.js";
import { questionCard, questionOf, renamedIn } from "./card.js";

const url = `${campaign.api}questions/`;
const list = byId("questions");
let saved;
let isEdited = false;

function show(form) {
  saved = form;
  isEdited = false;
  list.replaceChildren(...form.questions.map((question) => questionCard(question, question)));
  const adder = (label, question) => el("button", { type: "button", "data-key": question.key, onclick: () => add([question]) }, label);
  byId("presets").replaceChildren(...form.presets.map(({ title, question }) => adder(`Add ${title}`, question)));
  const retired = (question) => el("li", {}, el("span", { class: "said" }, question.label), adder("Put back", question));
  byId("retired-list").replaceChildren(...form.retired.map(retired));
  byId("retired").hidden = !form.retired.length;
  byId("own").hidden = !form.tasks_with_their_own;
  byId("own-text").textContent = `Also replace the questions of ${counted(form.tasks_with_their_own, "task")} with a form of their own`;
  byId("everywhere").checked = byId("editing").hidden = false;
  showState("");
}

function showState(text) {
  const keys = new Set([...list.children].map((card) => card.dataset.key));
  for (const button of document.querySelectorAll("button[data-key]")) button.disabled = keys.has(button.dataset.key);
  say("nothing", keys.size ? "" : "With no questions, volunteers only take photos.");
  byId("state").textContent = text;
}

function noteEdit() {
  isEdited = true;
  showState("Not saved yet.");
}

/** A question whose key is in the form already takes that one's place. */
function add(questions) {
  const cards = questions.map((question) => {
    const card = questionCard(question, saved.questions.find(({ key }) => key === question.key));
    const same = [...list.children].find((each) => question.key && each.dataset.key === question.key);
    if (same) same.replaceWith(card);
    else list.append(card);
    return card;
  });
  if (!cards.length) return;
  cards[0].querySelector("input").focus();
  noteEdit();
}

/** The server's answer replaces the cards, so nothing can be typed into them meanwhile. */
async function save(body) {
  const focused = document.activeElement;
  byId("form").inert = true;
  showState("Saving…");
  try {
    show(await api(url, { method: "PUT", body }));
  } finally {
    byId("form").inert = false;
    focused.focus();
    showState(isEdited ? "Not saved yet." : "");
  }
  showState("Saved.");
}

async function importForm(file) {
  const body = new FormData();
  body.append("file", file);
  const { questions, left_out: leftOut } = await api(`${url}xlsform/`, { method: "POST", body });
  add(questions);
  const notice = byId("left-out");
  notice.className = `notice ${leftOut.length ? "warn" : "good"}`;
  notice.replaceChildren(`${file.name} gave ${counted(questions.length, "question")}.`);
  if (leftOut.length) notice.append(" Left out:", el("ul", {}, leftOut.map((line) => el("li", {}, line))));
  notice.hidden = false;
  notice.scrollIntoView({ block: "center" });
}

byId("form").addEventListener("input", ({ target }) => target !== byId("file") && noteEdit());
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const cards = [...list.children];
  const renamed = Object.fromEntries(cards.map((card) => [card.dataset.key, renamedIn(card)]).filter(([, names]) => Object.keys(names).length));
  const body = { questions: cards.map(questionOf), renamed, replaces: saved.questions, everywhere: byId("everywhere").checked };
  attempt(() => save(body));
});
byId("add").addEventListener("click", () => add([{ label: "", kind: "choice" }]));
byId("import").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) attempt(() => importForm(file), `${file.name}:`);
});
addEventListener("beforeunload", (event) => isEdited && event.preventDefault());

if (!(await attempt(async () => show(await api(url))))) say("nothing", "The questions did not load.");
