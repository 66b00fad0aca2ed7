// One question in the form editor. Its fields hold its state, and `questionOf` reads it back.
import { el, menuOptions } from "../../shared/dom.js";
import { removeButton, terms } from "../statements.js";

const NO_COLOUR = "#b8bcc4";

const readers = new WeakMap();

export const questionOf = (card) => readers.get(card)();

/** The new name of each saved choice whose earlier answers are to follow it. */
export function renamedIn(card) {
  const rows = [...card.querySelectorAll(".choice")].map(questionOf);
  return Object.fromEntries(rows.filter((row) => row.was).map((row) => [row.was, row.text]));
}

const edited = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

function wording(label, value, attributes = {}) {
  return el("input", { value, maxlength: terms.maxLabel, placeholder: label, "aria-label": label, autocomplete: "off", ...attributes });
}

function takeOut(element) {
  const parent = element.parentElement;
  element.remove();
  edited(parent);
}

/** `saved` is the question as the server has it, if it does. */
export function questionCard(question, saved) {
  const label = wording("Question", question.label, { required: true });
  const kind = el("select", { "aria-label": "Kind of answer", onchange: showChoices }, menuOptions(terms.kinds, question.kind));
  const hint = wording("A hint under the question", question.hint, { class: "hint" });
  const required = el("input", { type: "checkbox", checked: Boolean(question.required) });
  const [colours, meanings] = [question.colours, question.meanings].map((each) => new Map(Object.entries(each ?? {})));
  const rows = el("div", { class: "stack tight" }, (question.choices ?? ["", ""]).map((text) => choiceRow(text, colours.get(text), meanings.get(text))));
  const tool = (text, name, onclick) => el("button", { type: "button", class: "compact quiet", "aria-label": name, onclick }, text);
  const choices = el("div", { class: "stack tight" }, rows, el("div", {}, tool("+ Add a choice", null, () => addChoice(rows.lastElementChild, rows))));
  const card = el(
    "section",
    { class: `card stack tight question ${question.hint || meanings.size ? "explained" : ""}`, "data-key": question.key },
    el("div", { class: "top" }, label, kind),
    hint,
    choices,
    el(
      "div",
      { class: "row" },
      el("label", { class: "row" }, required, "Required"),
      tool("Hints", "Show or hide hints", () => card.classList.toggle("explained")),
      el(
        "div",
        { class: "tools" },
        tool("↑", "Move up", (event) => swap(card.previousElementSibling, card, event)),
        tool("↓", "Move down", (event) => swap(card, card.nextElementSibling, event)),
        tool("Remove", null, () => takeOut(card)),
      ),
    ),
  );

  function showChoices() {
    choices.hidden = !terms.withChoices.includes(kind.value);
  }

  // Retyping choices to change their order renames none of them.
  function offerRenaming() {
    const before = saved?.kind === kind.value ? (saved.choices ?? []) : [];
    const now = [...rows.children].map((row) => questionOf(row).text);
    [...rows.children].forEach((row, at) => {
      const { was } = row.dataset;
      const isNewName = now[at] !== "" && !before.includes(now[at]);
      row.querySelector(".renaming").hidden = !(isNewName && before.includes(was) && !now.includes(was));
    });
  }

  showChoices();
  card.addEventListener("input", offerRenaming);
  readers.set(card, () => {
    const filled = choices.hidden ? [] : [...rows.children].map(questionOf).filter((row) => row.text);
    const byChoice = (name) => Object.fromEntries(filled.filter((row) => row[name]).map((row) => [row.text, row[name]]));
    return {
      key: question.key,
      label: label.value.trim(),
      kind: kind.value,
      required: required.checked,
      hint: hint.value.trim(),
      choices: filled.map((row) => row.text),
      colours: byChoice("colour"),
      meanings: byChoice("meaning"),
    };
  });
  return card;
}

function swap(upper, lower, { target }) {
  if (!upper || !lower) return;
  upper.before(lower);
  target.focus();
  edited(target);
}

function addChoice(after, rows) {
  const row = choiceRow("");
  rows.insertBefore(row, after?.nextElementSibling ?? null);
  row.querySelector("[maxlength]").focus();
}

function choiceRow(text, colour, meaning = "") {
  const swatch = el("input", { type: "color", value: colour ?? NO_COLOUR, "aria-label": "Its colour on the map" });
  const explanation = el("textarea", { class: "meaning", rows: 2, maxlength: terms.maxLabel, placeholder: "When to choose it", "aria-label": "When to choose it" }, meaning);
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (row.nextElementSibling) row.nextElementSibling.querySelector("[maxlength]").focus();
    else addChoice(row, row.parentElement);
  };
  const words = wording("Choice", text, { onkeydown });
  const follows = el("input", { type: "checkbox", checked: true });
  const renaming = el("label", { class: "field check small renaming", hidden: true }, follows, el("span", { class: "said" }, `Earlier answers of “${text}” count as this`));
  const row = el("div", { class: "choice", "data-was": text }, swatch, words, removeButton("Remove this choice", () => takeOut(row)), renaming, explanation);
  readers.set(row, () => ({
    text: words.value.trim(),
    was: !renaming.hidden && follows.checked && text,
    colour: swatch.value !== NO_COLOUR && swatch.value,
    meaning: explanation.value.trim(),
  }));
  return row;
}
