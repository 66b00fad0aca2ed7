// One question as a part of a form.
import { el } from "../../shared/dom.js";
import { page } from "../session.js";
import { gettext } from "../text.js";

const YES_OR_NO = [
  { value: true, text: gettext("Yes") },
  { value: false, text: gettext("No") },
];

function heading({ text, hint, is_required: required }) {
  const optional = !required && el("span", { class: "muted" }, ` ${gettext("(optional)")}`);
  return [el("span", {}, text, optional), hint && el("small", { class: "muted" }, hint)].filter(Boolean);
}

function option(input, { text, meaning, colour }) {
  const swatch = colour ? el("span", { class: "swatch" }) : null;
  if (swatch) swatch.style.background = colour;
  const words = el("span", { class: "words" }, text, meaning ? el("small", { class: "muted" }, meaning) : null);
  return el("label", { class: "option" }, input, words, swatch);
}

function choiceField(question, earlier) {
  const isSeveral = question.kind === "several";
  const choices = question.kind === "yes_no" ? YES_OR_NO : question.choices;
  const type = isSeveral ? "checkbox" : "radio";
  const inputs = choices.map(({ value }) => el("input", { type, name: `q-${question.key}`, checked: [earlier].flat().includes(value) }));
  const chosen = () => choices.filter((_, at) => inputs[at].checked).map(({ value }) => value);
  let lastChosen = inputs.find((input) => input.checked);
  const check = () => inputs[0].setCustomValidity(question.is_required && !chosen().length ? gettext("Choose an answer") : "");
  // A second tap takes back an optional answer, which a radio button cannot do by itself.
  const onclick = ({ target, detail }) => {
    if (!inputs.includes(target)) return;
    if (!isSeveral && !question.is_required && target === lastChosen && detail < 2) target.checked = false;
    lastChosen = target.checked ? target : null;
    check();
  };
  check();
  const options = el("div", { class: `options ${question.kind}` }, inputs.map((input, at) => option(input, choices[at])));
  const element = el("fieldset", { class: "question", onclick }, el("legend", {}, heading(question)), options);
  return { element, answer: () => (isSeveral && chosen().length ? chosen() : chosen()[0]) };
}

function typedField(question, earlier) {
  const { kind, is_required: required } = question;
  const input =
    kind === "number"
      ? el("input", { type: "number", step: "any", min: 1 - page.limits.number, max: page.limits.number - 1, required })
      : el("textarea", { rows: 2, maxlength: page.limits.text, required });
  input.value = earlier ?? "";
  input.oninput = () => input.setCustomValidity(required && !input.value.trim() ? gettext("Type an answer") : "");
  const answer = () => {
    if (!input.value.trim()) return undefined;
    return kind === "number" ? input.valueAsNumber : input.value.trim();
  };
  return { element: el("label", { class: "question field" }, heading(question), input), answer };
}

/** Returns its `element`, and `answer()`, which is undefined until it has one. */
export function fieldFor(question, earlier) {
  return ["number", "text"].includes(question.kind) ? typedField(question, earlier) : choiceField(question, earlier);
}

/** As the volunteer read it. */
export function answerText(question, answer) {
  const choices = question.kind === "yes_no" ? YES_OR_NO : question.choices;
  return [answer].flat().map((value) => choices.find((each) => each.value === value)?.text ?? value).join(", ");
}
