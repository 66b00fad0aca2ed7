// The campaign's shared link, keys to its live layers, and the reader's daily report.
import { api } from "../shared/api.js";
import { byId, el, say } from "../shared/dom.js";
import { onSubmit } from "../shared/forms.js";
import { attempt, campaign } from "./campaign.js";

const GEOMETRIES = { points: "All as points", footprints: "Footprints", lines: "Lines" };
const boxes = [...document.querySelectorAll("#answers input")];
const call = (path, method, body, submission) => api(campaign.api + path, { method, body, submission });
let link = { url: null, answers: [] };
let turn = Promise.resolve();

/** Changes are sent one after another, so that the last answer shown is the latest. */
const inTurn = (action) => (turn = turn.then(() => attempt(action)));

function copyable(id, url, label) {
  return [el("input", { id, value: url, readonly: true, "aria-label": label }), el("button", { "data-copy": id }, "Copy")];
}

function showLink(latest) {
  link = latest;
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const make = () => inTurn(async () => showLink(await call("share/", "POST", { answers: ticked() })));
  const revoke = async () => {
    await call("share/", "DELETE");
    showLink({ url: null });
  };
  const controls = link.url
    ? [...copyable("shared-url", link.url, "Shared link"), el("button", { class: "quiet danger", onclick: () => inTurn(revoke) }, "Revoke")]
    : [el("button", { class: "primary", onclick: make }, "Make link")];
  byId("link").replaceChildren(...controls);
  if (link.url) for (const box of boxes) box.checked = link.answers.includes(box.value);
  byId("answers")?.removeAttribute("disabled");
}

async function chooseAnswer({ target }) {
  if (!link.url) return;
  const body = { [target.checked ? "show" : "hide"]: [target.value] };
  if (await inTurn(async () => showLink(await call("share/", "PATCH", body)))) return;
  // A change that was not saved must not look saved, and the link may have been revoked meanwhile.
  showLink(await call("share/").catch(() => link));
}

async function showKeys() {
  byId("keys").replaceChildren(...(await call("layer-keys/")).map(keyRow));
}

function keyRow({ id, note, username, url, blurs_people: blurs, created_at: made }) {
  const revoke = async () => {
    await call(`layer-keys/${id}/`, "DELETE").catch((error) => error.status === 404 || Promise.reject(error));
    await showKeys();
  };
  const address = (name, href, label) => el("div", { class: "filters" }, copyable(`key-${id}${name}`, href, label));
  const ofOneGeometry = (name) => el("div", { class: "field" }, el("span", {}, GEOMETRIES[name]), address(name, `${url}&geometry=${name}`, GEOMETRIES[name]));
  return el(
    "li",
    {},
    el("span", {}, `${note || "Key"} `, el("span", { class: "muted small" }, `${username}, ${made.slice(0, 10)}`)),
    !blurs && el("span", { class: "badge warn" }, "Not blurred"),
    el("button", { class: "quiet danger", onclick: () => inTurn(revoke) }, "Revoke"),
    url && address("", url, "Address of the live layers"),
    url && campaign.geometries.length > 0 && el(
      "details",
      { class: "whole small" },
      el("summary", {}, "If your program shows only some of the tasks"),
      el("div", { class: "stack tight" }, el("p", { class: "muted" }, "It draws one kind of shape in a layer. Connect to one of these instead."), campaign.geometries.map(ofOneGeometry)),
    ),
  );
}

function showHour({ hour, timezone }) {
  const select = byId("hour");
  select.value = select.dataset.saved = hour ?? "";
  select.disabled = false;
  say("zone", `(${timezone.replaceAll("_", " ")} time)`);
}

byId("answers")?.addEventListener("change", chooseAnswer);
byId("hour").addEventListener("change", async ({ target }) => {
  const hour = target.value === "" ? null : Number(target.value);
  say("saved", "");
  if (await inTurn(async () => showHour(await call("daily-report/", "PUT", { hour })))) say("saved", "Saved.");
  else target.value = target.dataset.saved;
});
onSubmit(byId("new-key"), ({ note, blurs_people: blurs }, submission) =>
  inTurn(async () => {
    await call("layer-keys/", "POST", { note, blurs_people: Boolean(blurs) }, submission);
    await showKeys();
  }),
);
byId("new-key").querySelector("button").disabled = false;
inTurn(() => Promise.all([showKeys(), call("daily-report/").then(showHour), campaign.isOwner && call("share/").then(showLink)]));
