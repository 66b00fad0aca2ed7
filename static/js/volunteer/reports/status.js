// Where each report stands, in words that claim no more than is known.
import { link } from "../sending/link.js";
import { fill, gettext } from "../text.js";

export const KINDS = {
  answers: gettext("Answers"),
  note: gettext("Note"),
  urgent: gettext("Urgent"),
  place: gettext("New place"),
};

function urgentText({ sentAt, receipt, refusal }) {
  if (refusal) return `${gettext("Your urgent report was not accepted. Nobody has been told.")} ${refusal}`;
  if (!sentAt) return gettext("Your urgent report is not sent yet. Keep this page open, and find signal.");
  const time = new Date(sentAt).toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" });
  const text = receipt.team_alerted
    ? gettext("Urgent report sent at %(time)s. The team is being emailed, but may not read it soon.")
    : gettext("Urgent report saved at %(time)s, but no email went out. The team sees it only on their screen.");
  return fill(text, { time });
}

/** `tone` is good, warn, bad or empty. */
export function statusOfReport(report) {
  const { kind, sentAt, receipt, refusal, isKept } = report;
  const badge = sentAt ? gettext("Sent") : refusal ? gettext("Not sent") : gettext("Waiting");
  if (kind === "urgent") {
    const tone = sentAt && receipt.team_alerted ? "good" : sentAt ? "warn" : "bad";
    return { tone, badge, text: urgentText(report) };
  }
  if (refusal) return { tone: "bad", badge, text: refusal };
  if (sentAt) return { tone: "good", badge, text: "" };
  const waiting = isKept ? gettext("Saved on this device") : gettext("Keep this page open");
  return { tone: "", badge, text: link.isDown ? waiting : "" };
}
