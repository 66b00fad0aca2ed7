// The editor's own answers, each beside what the others said.
import { byId, el, menuOptions } from "../../shared/dom.js";
import { campaign } from "../../campaigns/campaign.js";
import { terms } from "../statements.js";

const DIGITS = 9;
const NAMES_SHOWN = 3;

/** The questions on the page: `{ tally, box, read, write }`. */
let fields = [];
let active = 0;

export function showQuestions(tallies) {
  const hadFocus = fields.findIndex(({ box }) => box.contains(document.activeElement));
  const built = tallies.map(field);
  fields = built.filter((each) => each.read);
  byId("questions").replaceChildren(...built.map((each) => each.box));
  byId("no-questions").hidden = tallies.some((tally) => tally.question);
  // A volunteer's answer is never filled in unasked, or Enter would make it the editor's.
  for (const { tally, write } of fields) if (tally.graded) write(tally.current);
  if (campaign.canEdit) byId("agree").hidden = !fields.some(isOnlyTheirs);
  activate(Math.max(0, hadFocus), hadFocus >= 0);
}

const isOnlyTheirs = ({ tally }) => !tally.graded && tally.current != null;

export const hasQuestions = () => fields.length > 0;

/** By key; null for a question that is left open. */
export const readAnswers = () => new Map(fields.map(({ tally, read }) => [tally.key, read()]));

export function writeAnswers(answers) {
  for (const { tally, write } of fields) if (answers.has(tally.key)) write(answers.get(tally.key));
}

export function useTheirs() {
  for (const { tally, read, write } of fields.filter(isOnlyTheirs)) if (read() == null) write(tally.current);
  byId("grade").dispatchEvent(new Event("input"));
}

export function pressDigit(digit) {
  fields[active]?.box.querySelectorAll(".option input")[digit - 1]?.click();
}

/** Moves to the question above or below. The note comes after the last. */
export function moveQuestion(step) {
  const from = document.activeElement === byId("note") ? fields.length : active;
  if (from + step >= fields.length) byId("note")?.focus();
  else activate(Math.max(0, from + step), true);
}

function activate(index, withFocus) {
  active = index;
  fields.forEach(({ box }, at) => box.classList.toggle("active", at === index));
  const box = withFocus && fields[index]?.box;
  if (box) (box.querySelector("input:checked") ?? box.querySelector("input, select")).focus();
}

function field(tally, index) {
  const { question } = tally;
  const control = question && campaign.canEdit ? controlFor(question, `question-${index}`) : { elements: [] };
  const box = el(
    "fieldset",
    { onfocusin: () => activate(fields.findIndex((each) => each.box === box)) },
    el(
      "legend",
      { class: "said" },
      `${tally.label} `,
      question?.required && el("span", { class: "badge" }, "Required"),
      !question && el("span", { class: "badge" }, "No longer asked"),
      " ",
      tally.disputed && el("span", { class: "badge warn" }, "People disagree"),
    ),
    opinions(tally),
    control.elements,
  );
  return { tally, box, ...control };
}

function opinions({ opinions: said, graded }) {
  const line = ({ text, authors, is_current: isCurrent }) => {
    const more = authors.length > NAMES_SHOWN ? ` and ${authors.length - NAMES_SHOWN} more` : "";
    const standing = isCurrent && (graded ? "Editor’s answer" : said.length > 1 && "Latest");
    const names = el("span", { class: "muted" }, ` · ${authors.slice(0, NAMES_SHOWN).join(", ")}${more} `);
    return el("li", { class: "said" }, el("strong", {}, text), names, standing && el("span", { class: `badge ${graded ? "good" : ""}` }, standing));
  };
  return el("ul", { class: "plain opinions" }, said.length ? said.map(line) : el("li", { class: "muted" }, "Nobody has answered."));
}

function controlFor(question, name) {
  const { kind, choices, label } = question;
  if (kind === "yes_no") return options(question, name, [[true, "Yes"], [false, "No"]]);
  if (kind === "choice" && choices.length > DIGITS) {
    return typed(el("select", { "aria-label": label }, menuOptions([["", "Choose…"], ...choices.map((each) => [each, each])])), "string", String);
  }
  if (choices?.length) return options(question, name, choices.map((each) => [each, each]));
  if (kind === "number") return typed(el("input", { type: "number", step: "any", "aria-label": label }), "number", Number);
  return typed(el("input", { maxlength: terms.maxText, autocomplete: "off", "aria-label": label }), "string", String);
}

function typed(input, type, parse) {
  return {
    elements: [input],
    read: () => (input.value.trim() ? parse(input.value) : null),
    write: (answer) => (input.value = typeof answer === type ? answer : ""),
  };
}

function options({ kind, colours = {}, meanings = {} }, name, pairs) {
  const inputs = pairs.map(() => el("input", { type: kind === "several" ? "checkbox" : "radio", name }));
  const [colourOf, meaningOf] = [colours, meanings].map((each) => new Map(Object.entries(each)));
  const elements = pairs.map(([value, text], at) => {
    const swatch = colourOf.has(value) && el("span", { class: "swatch" });
    if (swatch) swatch.style.background = colourOf.get(value);
    const digit = at < DIGITS && el("kbd", { "aria-hidden": "true" }, String(at + 1));
    return el("label", { class: "option", title: meaningOf.get(value) }, inputs[at], swatch, el("span", { class: "said" }, text), digit);
  });
  return {
    elements,
    read() {
      const chosen = pairs.filter((_, at) => inputs[at].checked).map(([value]) => value);
      return kind === "several" && chosen.length ? chosen : (chosen[0] ?? null);
    },
    write: (answer) => pairs.forEach(([value], at) => (inputs[at].checked = [answer].flat().includes(value))),
  };
}
