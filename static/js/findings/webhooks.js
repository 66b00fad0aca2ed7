// Webhooks, each with its secret and its latest deliveries.
import { api } from "../shared/api.js";
import { byId, el, reconcile, revealControls, say } from "../shared/dom.js";
import { onSubmit } from "../shared/forms.js";
import { attempt, campaign } from "../campaigns/campaign.js";
import { terms, when } from "./statements.js";

const REFRESH_MS = 3000;
const STATES = { waiting: ["Waiting", "warn"], delivered: ["Delivered", "good"], failed: ["Failed", "bad"] };
const base = `${campaign.api}webhooks/`;
let latest;

async function refresh() {
  const asked = (latest = load());
  const webhooks = await asked;
  if (asked !== latest) return;
  const cards = reconcile(byId("webhooks"), webhooks, ({ id, events, is_off: isOff }) => `${id} ${events} ${isOff}`, card);
  webhooks.forEach(({ deliveries, is_off: isOff }, at) => {
    reconcile(cards[at].querySelector(".log"), deliveries, (each) => `${each.id} ${each.due_at}`, delivery);
    cards[at].querySelector(".quiet-log").hidden = deliveries.length > 0;
    cards[at].querySelector(".retry").hidden = !isOff && !deliveries.some((each) => each.state !== "delivered" && each.log.length);
  });
  say("nothing", webhooks.length ? "" : "There is no webhook yet.");
}

async function load() {
  const withLog = async (webhook) => ({ ...webhook, deliveries: (await api(`${base}${webhook.id}/deliveries/?page_size=20`)).results });
  return Promise.all((await api(base)).results.map(withLog));
}

const change = (method, path, body) => attempt(async () => {
  await api(base + path, { method, body });
  await refresh();
});

function card({ id, url, events, secret, is_off: isOff }) {
  const button = (text, className, onclick) => el("button", { class: `compact ${className}`, onclick }, text);
  const field = `secret-${id}`;
  return el(
    "section",
    { class: "card stack tight webhook" },
    el("h3", {}, url),
    isOff && el("p", { class: "notice warn" }, "Switched off, as its address is gone or failed for three days. Switching it on sends what it has missed."),
    el("p", { class: "helptext" }, events.map((each) => terms.events[each]).join(" · ")),
    el(
      "details",
      {},
      el("summary", { class: "small" }, "Signing secret"),
      el("div", { class: "filters" }, el("input", { id: field, value: secret, readonly: true, "aria-label": "Signing secret" }), el("button", { "data-copy": field }, "Copy")),
    ),
    el(
      "div",
      { class: "row" },
      button("Send a test", "", (event) => event.detail < 2 && change("POST", `${id}/deliveries/`)),
      button(isOff ? "Switch on" : "Retry now", "retry", () => change("POST", `${id}/retry/`)),
      button("Remove", "quiet danger", () => confirm("Remove this webhook and its log?") && change("DELETE", `${id}/`)),
    ),
    el("p", { class: "helptext quiet-log" }, "Nothing has been sent yet."),
    el("div", { class: "log" }),
  );
}

function delivery({ event, state, body, log, created_at: made, due_at: due }) {
  const [label, tone] = STATES[state];
  return el(
    "details",
    { class: "delivery" },
    el("summary", {}, el("span", { class: `badge ${tone}` }, label), ` ${event} `, el("span", { class: "muted" }, `${when(made)}. ${log.at(-1)?.outcome ?? ""}`)),
    log.map(({ at, outcome }) => el("p", {}, `${when(at)}: ${outcome}`)),
    state === "waiting" && el("p", {}, `Next attempt: ${when(due)}`),
    el("pre", { class: "said" }, JSON.stringify(JSON.parse(body), null, 2)),
  );
}

onSubmit(byId("add"), ({ url, ...ticked }) => {
  const events = Object.keys(ticked);
  return events.length ? change("POST", "", { url, events }) : say("problem", "Tick at least one kind of news.");
});
setInterval(() => document.hidden || refresh().catch(() => {}), REFRESH_MS);
revealControls();
if (!(await attempt(refresh))) say("nothing", "The webhooks did not load.");
