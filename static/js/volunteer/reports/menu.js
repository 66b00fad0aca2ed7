// The Report sheet: what can be reported, and what became of each report. Also the news of them in the dock.
import { byId, el, reconcile, say } from "../../shared/dom.js";
import { followBriefing } from "../briefing.js";
import { loadPart } from "../parts.js";
import { onChange } from "../photos.js";
import { page } from "../session.js";
import { openSheet } from "../sheets.js";
import { gettext } from "../text.js";
import { removeReport, reportsHere, updateReport } from "./outbox.js";
import { KINDS, statusOfReport } from "./status.js";
import { openUrgent } from "./urgent.js";

const MOST_LISTED = 30;
const dialog = byId("reports");

function buttonsFor(report) {
  const button = (label, onclick) => el("button", { type: "button", class: "compact", onclick }, label);
  if (report.kind === "place" && !report.refusal) {
    return button(gettext("Take a photo"), async () => (await loadPart("place")).photographPlace(report));
  }
  if (!report.refusal) return [];
  const discard = () => confirm(gettext("Remove this report? It has not been sent.")) && removeReport(report);
  return [button(gettext("Try again"), () => updateReport(report, { refusal: null })), button(gettext("Remove"), discard)];
}

function item(report) {
  const { tone, badge, text } = statusOfReport(report);
  const heading = el("strong", {}, [KINDS[report.kind], report.title].filter(Boolean).join(" · "));
  return el(
    "li",
    { class: "report" },
    el("div", { class: "row spread" }, heading, el("span", { class: `badge ${tone}` }, badge)),
    el("p", { class: "said" }, report.said),
    el("p", { class: "muted" }, text),
    el("div", { class: "row" }, buttonsFor(report)),
  );
}

function drawList() {
  const listed = reportsHere().filter((report, at) => report.kind in KINDS && (at < MOST_LISTED || !report.sentAt));
  byId("my-reports").hidden = !listed.length;
  reconcile(byId("report-list"), listed, (report) => report.id + JSON.stringify(statusOfReport(report)), item);
}

/** An urgent report stays in view until it is sent and that has been read. So does any that was refused. */
function drawNews() {
  const urgent = reportsHere().filter((report) => report.kind === "urgent" && !report.isRead);
  const refused = reportsHere().find((report) => report.refusal && report.kind in KINDS);
  const report = urgent.find((each) => !each.sentAt) ?? urgent[0] ?? refused;
  byId("report-news").hidden = !report;
  if (!report) return;
  const { tone, text } = statusOfReport(report);
  byId("report-news").className = `notice news ${tone}`;
  say("report-news-text", report.kind === "urgent" ? text : gettext("A report of yours was not accepted."));
  say("report-news-button", report.sentAt ? gettext("OK") : report.refusal && gettext("See why"));
  byId("report-news-button").onclick = report.sentAt ? () => updateReport(report, { isRead: true }) : openMenu;
}

function openMenu() {
  drawList();
  openSheet(dialog);
}

/** The next sheet opens first, so that Back still has one step to undo. */
export function leaveFor(open) {
  open();
  dialog.close();
}

export function prepareReports() {
  byId("open-reports").onclick = openMenu;
  byId("open-urgent").onclick = () => leaveFor(openUrgent);
  if (!page.task) loadPart("place");
  followBriefing(({ hasQuestions }) => hasQuestions && loadPart("questions"));
  onChange((photo) => {
    if (photo) return;
    drawNews();
    if (dialog.open) drawList();
  });
  drawNews();
}
