// My photos: a card for each, the queue's progress, and ticking many for one action.
import { byId, setText } from "../../shared/dom.js";
import { number } from "../../shared/words.js";
import { changed, onChange, update } from "../photos.js";
import { photosHere, rows } from "../rows.js";
import { stayAwake } from "../sending/awake.js";
import { link } from "../sending/link.js";
import { fill, gettext, ngettext } from "../text.js";
import { askToWithdraw } from "./actions.js";
import { createCard } from "./card.js";
import { openCorrection } from "./correction-form.js";
import { queueStatus, statusOf } from "./status.js";

const DRAW_MS = 120;
const cards = new Map();
const ticked = new Set();
let drawTimer = null;
let batchBytes = 0; // The most that has waited since the queue was last empty.

const needsAttention = (photo) => ["warn", "bad"].includes(statusOf(photo).tone);
const shown = () => photosHere().filter((photo) => !byId("only-attention").checked || needsAttention(photo));
const held = () => photosHere().filter((photo) => photo.isHeld && photo.hasBytes);

export function showList() {
  onChange(() => (drawTimer ??= setTimeout(draw, DRAW_MS)));
  byId("only-attention").onchange = () => {
    ticked.clear();
    draw();
  };
  byId("tick-all").onchange = ({ target }) => tick(shown(), target.checked);
  byId("send-held").onclick = () => held().forEach((photo) => update(photo, { anyway: true }));
  byId("correct-ticked").onclick = () => openCorrection([...ticked]);
  byId("withdraw-ticked").onclick = () => askToWithdraw([...ticked]);
  changed();
}

/** New photos come in at the top, which may be scrolled away or filtered out. */
export function showNewest() {
  byId("only-attention").checked = false;
  byId("photos").scrollTop = 0;
}

function tick(chosen, isTicked) {
  for (const photo of chosen) {
    if (isTicked) ticked.add(photo);
    else ticked.delete(photo);
  }
  draw();
}

/** The latest pick is at the top, in the order that it is sent. */
function bottomFirst(a, b) {
  const pickedAt = (photo) => photo.entry?.pickedAt ?? photo.addedAt;
  return pickedAt(a) - pickedAt(b) || b.addedAt - a.addedAt;
}

function drawCards(visible) {
  const wanted = new Set(visible);
  for (const [photo, card] of cards) {
    if (wanted.has(photo)) continue;
    card.item.remove();
    cards.delete(photo);
    ticked.delete(photo);
  }
  let below = null;
  for (const photo of visible.sort(bottomFirst)) {
    if (!cards.has(photo)) cards.set(photo, createCard(photo, (isTicked) => tick([photo], isTicked)));
    const card = cards.get(photo);
    card.draw(ticked.has(photo));
    if (!card.item.isConnected) byId("photo-list").insertBefore(card.item, below);
    below = card.item;
  }
}

function drawQueue(all) {
  const { count, bytes, reports, text } = queueStatus();
  stayAwake(count + reports > 0);
  batchBytes = count ? Math.max(batchBytes, bytes) : 0;
  const sent = all.filter((photo) => photo.hasPictureOnServer).length;
  const sentText = fill(ngettext("%(count)s photo sent", "%(count)s photos sent", sent), { count: number(sent) });
  setText(byId("queue-text"), text || sentText);
  byId("queue").hidden = !text && !sent;
  byId("queue").classList.toggle("down", link.isDown);
  Object.assign(byId("queue-progress"), { hidden: !count, value: 1 - bytes / (batchBytes || 1) });
}

function drawHeld() {
  const count = held().length;
  const text = ngettext(
    "%(count)s photo does not meet the task's terms, so its picture was not sent.",
    "%(count)s photos do not meet the task's terms, so their pictures were not sent.",
    count,
  );
  byId("held").hidden = !count;
  setText(byId("held-text"), fill(text, { count }));
}

function drawTools(all, visible) {
  const attention = all.filter(needsAttention).length;
  const className = attention ? "badge warn" : "badge";
  Object.assign(byId("photo-count"), { hidden: !all.length, className });
  setText(byId("photo-count"), number(all.length));
  setText(byId("attention-count"), number(attention));
  byId("list-tools").hidden = !all.length;
  byId("ticked").hidden = !ticked.size;
  setText(byId("ticked-count"), fill(gettext("%(count)s ticked"), { count: ticked.size }));
  byId("tick-all").checked = ticked.size > 0 && ticked.size === visible.length;
}

function draw() {
  drawTimer = null;
  const all = photosHere();
  const visible = shown();
  drawCards(visible);
  drawQueue(all);
  drawHeld();
  drawTools(all, visible);
  for (const state of ["loading", "failed", "ready"]) {
    byId(`list-${state}`).hidden = all.length > 0 || rows.state !== state;
  }
}
