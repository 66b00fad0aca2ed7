// The photos by outcome. Only the rows near the window are in the page.
import { byId, el, reconcile } from "../../shared/dom.js";
import { counted, number } from "../../shared/words.js";
import { groupChoices } from "../deciding/groups.js";
import { on, page, store } from "../state/store.js";
import { tick, ticked } from "./ticks.js";
import { linkTiles, tile, tileState } from "./tiles.js";
import { shown, view } from "../state/view.js";
import { STANDINGS, photoName } from "../words.js";

const LEAST_TILE_PX = 104;
const GAP_PX = 4;
const HEADING_PX = 44;
const GROUP_HEADING_PX = 92;
const BEYOND_PX = 200;

const scroller = byId("grid");
const sheet = byId("grid-rows");
const note = byId("grid-note");
let boxes = [];
let lastTicked;

function layOut() {
  const width = sheet.clientWidth;
  const columns = Math.max(2, Math.floor(width / LEAST_TILE_PX));
  const step = (width + GAP_PX) / columns;
  const rise = Math.round(step * 0.8);
  let top = 0;
  boxes = [];
  for (const section of width ? shown.sections : []) {
    const height = section.isGroup && page.canEdit ? GROUP_HEADING_PX : HEADING_PX;
    boxes.push({ section, left: 0, top, width, height });
    top += height;
    section.photos.forEach((photo, index) => {
      const [left, down] = [(index % columns) * step, Math.floor(index / columns) * rise];
      boxes.push({ photo, left, top: top + down, width: step - GAP_PX, height: rise - GAP_PX });
    });
    top += Math.ceil(section.photos.length / columns) * rise;
  }
  sheet.style.height = `${top}px`;
  draw();
}

function draw() {
  const [from, to] = [scroller.scrollTop - BEYOND_PX, scroller.scrollTop + scroller.clientHeight + BEYOND_PX];
  const near = boxes.filter((box) => box.top + box.height > from && box.top < to);
  const keyOf = ({ photo, section }) => (photo ? tileState(photo) : `${section.key} ${section.photos.length}`);
  const children = reconcile(sheet, near, keyOf, (box) => (box.photo ? cell(box.photo) : heading(box.section)));
  near.forEach((box, index) => {
    for (const name of ["left", "top", "width", "height"]) children[index].style[name] = `${box[name]}px`;
    const checkbox = children[index].querySelector("input");
    if (checkbox) checkbox.checked = (box.photo ? [box.photo] : box.section.photos).every(({ id }) => ticked.has(id));
  });
  sheet.classList.toggle("ticking", ticked.size > 0);
}

function heading({ key, isGroup, photos }) {
  const { label, hint } = isGroup ? { label: `Group of ${counted(photos.length, "photo")}`, hint: "in doubt together" } : STANDINGS[key];
  const present = () => shown.sections.find((each) => each.key === key).photos;
  const onclick = ({ target }) => tick(present(), target.checked);
  const title = el(
    "div",
    { class: "heading" },
    el("h3", {}, label, " ", !isGroup && el("span", { class: "count" }, number(photos.length))),
    el("span", { class: "hint" }, hint),
    page.canEdit && el("input", { type: "checkbox", "aria-label": `Tick all: ${label}`, title: "Tick all", onclick }),
  );
  return isGroup && page.canEdit ? el("div", { class: "group-heading", role: "group", "aria-label": label }, title, groupChoices(present)) : title;
}

function cell(photo) {
  const onclick = ({ target, shiftKey }) => {
    const [here, there] = [photo.id, lastTicked].map((id) => shown.list.findIndex((each) => each.id === id));
    const range = shiftKey && there >= 0 ? shown.list.slice(Math.min(here, there), Math.max(here, there) + 1) : [photo];
    lastTicked = photo.id;
    tick(range, target.checked);
  };
  const checkbox = el("input", { type: "checkbox", "aria-label": `Tick ${photoName(photo, store.coverage)}`, onclick });
  return el("div", { class: "cell" }, tile(photo), page.canEdit && el("label", { class: "tick" }, checkbox));
}

function emptyNote() {
  if (!store.photos.size) return page.isTeam ? "No photos have arrived yet." : "No photos have been shared yet.";
  if (view.tab === "review") return "Nothing to review. Photos wait here when a value is unknown, or when they may show something else.";
  return "No photo passes these filters.";
}

linkTiles(sheet);
scroller.addEventListener("scroll", draw, { passive: true });
new ResizeObserver(layOut).observe(scroller);
on("view", () => (scroller.scrollTop = 0));
on("data view", () => {
  if (!store.selection) return;
  note.hidden = shown.list.length > 0;
  note.textContent = emptyNote();
  if (page.canEdit) byId("review-help").hidden = view.tab !== "review" || !shown.list.length;
  layOut();
});
on("ticks", draw);
on("group", (key) => (scroller.scrollTop = boxes.find((box) => box.section?.key === key)?.top ?? 0));
on("failure", () => store.selection || (note.textContent = "The photos could not be loaded. Trying again…"));
