// My photos: a card for each, the queue's progress, and ticking many for one action.
import { el } from "../dom.js";
import { withdrawPhotos } from "./corrections.js";
import { openCorrection } from "./correction-form.js";
import { actionsFor, openDetails, pictureUrl } from "./details.js";
import { link } from "./link.js";
import { changed, hasBytes, isHeld, onChange, photos, update } from "./photos.js";
import { isHere, rows } from "./session.js";
import { originalNote, queueOf, statusOf } from "./status.js";
import { fill, gettext, ngettext, number, setText } from "./text.js";

const DRAW_MS = 120;
const part = (id) => document.getElementById(id);
const cards = new Map();
const ticked = new Set();
let timer;
let batchBytes = 0;

const needsAttention = (photo) => ["warn", "bad"].includes(statusOf(photo).tone);
const mine = () => [...photos.values()].filter(isHere);
const shown = () => mine().filter((photo) => !part("only-attention").checked || needsAttention(photo));
const held = () => mine().filter((photo) => isHeld(photo) && hasBytes(photo));

export function showList() {
  onChange(() => (timer ??= setTimeout(draw, DRAW_MS)));
  part("only-attention").onchange = () => {
    ticked.clear();
    draw();
  };
  part("tick-all").onchange = ({ target }) => {
    ticked.clear();
    if (target.checked) shown().forEach((photo) => ticked.add(photo));
    draw();
  };
  part("send-held").onclick = () => held().forEach((photo) => update(photo, { anyway: true }));
  part("correct-ticked").onclick = () => openCorrection([...ticked]);
  part("withdraw-ticked").onclick = () => withdrawPhotos([...ticked]);
  changed();
}

function newCard(photo) {
  const name = photo.row?.file ?? photo.entry.name;
  const tick = ({ target }) => {
    ticked[target.checked ? "add" : "delete"](photo);
    draw();
  };
  const parts = {
    picture: el("img", {
      alt: "",
      loading: "lazy",
      hidden: true,
      onerror: ({ target }) => (target.hidden = true),
    }),
    box: el("input", {
      type: "checkbox",
      "aria-label": fill(gettext("Tick %(name)s"), { name }),
      onchange: tick,
    }),
    badge: el("span"),
    text: el("p", { class: "verdict" }),
    note: el("p", { class: "muted note" }),
    actions: el("div", { class: "row" }),
    progress: el("progress", { max: photo.entry?.size || 1, "aria-label": gettext("Sending") }),
  };
  const open = el("button", { type: "button", class: "open", onclick: () => openDetails(photo) }, name);
  const words = el("div", { class: "words" }, parts.badge, parts.text, parts.note, open, parts.actions);
  const picture = el("div", { class: "picture" }, parts.picture, parts.progress);
  return {
    ...parts,
    item: el(
      "li",
      { class: "photo", "data-id": photo.id },
      picture,
      words,
      el("label", { class: "tick" }, parts.box),
    ),
  };
}

function drawCard(photo, card) {
  const status = statusOf(photo);
  const note = [photo.row?.task_title, originalNote(photo)].filter(Boolean).join(" · ");
  const [url, actions] = [pictureUrl(photo), actionsFor(photo)];
  const sent = photo.isSending && photo.row ? (photo.sentBytes ?? 0) : null;
  card.box.checked = ticked.has(photo);
  const looks = JSON.stringify([status, note, url, actions.map(([label]) => label), sent]);
  if (looks === card.looks) return;
  card.looks = looks;
  card.badge.className = `badge ${status.tone}`;
  card.badge.textContent = status.badge;
  card.text.textContent = status.text;
  card.note.textContent = note;
  card.progress.hidden = sent === null;
  card.progress.value = sent ?? 0;
  card.picture.hidden = !url;
  if (url && card.picture.getAttribute("src") !== url) card.picture.src = url;
  card.actions.replaceChildren(
    ...actions.map(([label, onclick]) => el("button", { type: "button", class: "compact", onclick }, label)),
  );
}

function drawCards(visible) {
  const wanted = new Set(visible);
  for (const [photo, card] of cards) {
    if (wanted.has(photo)) continue;
    card.item.remove();
    cards.delete(photo);
    ticked.delete(photo);
  }
  // From the bottom up: the latest pick is at the top, in the order that it is sent.
  const addedAt = ({ entry, row }) => entry?.addedAt ?? Date.parse(row.created_at);
  const pickedAt = (photo) => photo.entry?.pickedAt ?? addedAt(photo);
  let next = null;
  for (const photo of visible.sort((a, b) => pickedAt(a) - pickedAt(b) || addedAt(b) - addedAt(a))) {
    if (!cards.has(photo)) cards.set(photo, newCard(photo));
    const card = cards.get(photo);
    drawCard(photo, card);
    if (!card.item.isConnected) part("photo-list").insertBefore(card.item, next);
    next = card.item;
  }
}

function drawQueue(all) {
  const queue = queueOf([...photos.values()]);
  batchBytes = queue.count ? Math.max(batchBytes, queue.bytes) : 0;
  const sent = all.filter(({ row }) => row?.has_original || row?.has_preview).length;
  const done = sent
    ? fill(ngettext("%(count)s photo sent", "%(count)s photos sent", sent), { count: number(sent) })
    : "";
  setText(part("queue-text"), queue.text || done);
  Object.assign(part("queue"), {
    hidden: !queue.text && !done,
    className: `queue ${link.isDown ? "down" : ""}`,
  });
  part("queue").dataset.waiting = queue.count;
  Object.assign(part("queue-progress"), { hidden: !queue.count, value: 1 - queue.bytes / (batchBytes || 1) });
}

function draw() {
  timer = null;
  const [all, visible, count] = [mine(), shown(), held().length];
  drawCards(visible);
  drawQueue(all);
  for (const state of ["loading", "failed", "ready"])
    part(`list-${state}`).hidden = all.length > 0 || rows.state !== state;
  const attention = all.filter(needsAttention).length;
  Object.assign(part("photo-count"), {
    textContent: number(all.length),
    hidden: !all.length,
    className: `badge ${attention ? "warn" : ""}`,
  });
  part("attention-count").textContent = number(attention);
  part("list-tools").hidden = !all.length;
  part("held").hidden = !count;
  const text = ngettext(
    "%(count)s photo does not meet the task's terms, so it was not sent.",
    "%(count)s photos do not meet the task's terms, so they were not sent.",
    count,
  );
  setText(part("held-text"), fill(text, { count }));
  part("ticked").hidden = !ticked.size;
  setText(part("ticked-count"), fill(gettext("%(count)s ticked"), { count: ticked.size }));
  part("tick-all").checked = ticked.size > 0 && ticked.size === visible.length;
}
