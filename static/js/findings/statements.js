// Who said what, and when.
import { el, pageData } from "../shared/dom.js";
import { clock } from "../results/words.js";

const MINUTE_MS = 60_000;

export const terms = pageData("terms");

/** By the reader's own clock. */
export const when = (iso) => clock(Date.parse(iso) - new Date(iso).getTimezoneOffset() * MINUTE_MS);
export const photoUrl = (id, size) => `/api/v1/photos/${id}/${size}/`;
export const byline = (said) => `${said.author}${said.by_team ? " (editor)" : ""}, ${when(said.made_at)}`;

export function removeButton(label, onclick) {
  return el("button", { type: "button", class: "quiet remove", "aria-label": label, title: label, onclick }, "×");
}

/** A finding's answers, under the questions as they were asked, and its note. */
export function findingBody(finding) {
  return [
    ...finding.lines.map(([label, text]) => el("p", { class: "said" }, `${label}: `, el("strong", {}, text))),
    finding.note && el("p", { class: "said" }, `“${finding.note}”`),
  ].filter(Boolean);
}
