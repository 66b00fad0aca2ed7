// One photo at a time, with its reason, driven by the keyboard or by swipes.
import { byId, el, reconcile } from "../../shared/dom.js";
import { number } from "../../shared/words.js";
import { actionsFor, decide, drawActions } from "../deciding/decisions.js";
import { changeName, changeOf, changedPair, tour } from "./changes.js";
import { facts } from "./facts.js";
import { groupLink } from "../deciding/groups.js";
import { matchedPair } from "./matches.js";
import { showOnMap } from "../map/photo-map.js";
import { on, page, photoDetail, pictureUrl, store } from "../state/store.js";
import { thumbnail } from "../photos/tiles.js";
import { currentPicks, setView, shown, view } from "../state/view.js";
import { STANDINGS, marksOf, photoName, standingOf, tint } from "../words.js";

const SWIPE_PX = 60;
const dialog = byId("viewer");
const part = (name) => byId(`viewer-${name}`);
// The order is fixed on opening, so that a decision does not change which photo comes next.
let order = [];
let request, pictured, described, swipeStart;
let wantsPair = true; // A photo is shown with the one before its change, or the one that replaced it.

const current = () => store.photos.get(view.photo);

function open() {
  const photo = current();
  if (!photo) return dialog.close();
  if (!dialog.open) {
    order = [tour(), shown.list, currentPicks(), [photo]].find((list) => list.includes(photo)).map(({ id }) => id);
    dialog.showModal();
  }
  const at = order.indexOf(photo.id);
  part("place").textContent = `${number(at + 1)} of ${number(order.length)}`;
  part("previous").ariaDisabled = `${at === 0}`;
  part("next").ariaDisabled = `${at === order.length - 1}`;
  part("title").textContent = photoName(photo, store.coverage);
  part("badges").replaceChildren(...badges(photo));
  if (page.canEdit) drawActions(part("actions"), [photo], act, { withKeys: true });
  const link = groupLink(photo);
  part("group").hidden = !link;
  reconcile(part("group"), link ? [link] : [], (each) => `${photo.group} ${each.textContent}`, (each) => each);
  if (!pictured?.startsWith(photo.id)) {
    showAlone(photo);
    described = null;
    part("reason").textContent = "…";
    part("facts").replaceChildren();
  }
  describe(photo);
}

function badges(photo) {
  const { label, tone = "" } = STANDINGS[standingOf(photo)];
  return [
    el("span", { class: `badge ${tone}` }, photo.rank ? `${label}, no. ${photo.rank}` : label),
    photo.cluster != null && el("span", { class: `badge chip ${tint(photo.cluster)}` }, `Cluster ${photo.cluster_letter}`),
    changeOf(photo) && el("span", { class: "badge warn" }, changeName(changeOf(photo))),
    ...marksOf(photo).map((mark) => el("span", { class: "badge" }, mark.label)),
  ].filter(Boolean);
}

function showAlone(photo) {
  const state = `${photo.id} ${photo.has_picture}`;
  if (pictured === state) return;
  pictured = state;
  // The thumbnail is at hand, and stands in until the large picture covers it.
  const large = photo.has_picture ? [el("img", { src: pictureUrl(photo, "large"), alt: photoName(photo, store.coverage) })] : [];
  part("picture").replaceChildren(thumbnail(photo), ...large);
}

async function describe(photo) {
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    const detail = await photoDetail(photo.id, signal);
    const twin = store.photos.get(detail.replaced_by);
    if (described !== JSON.stringify(detail)) {
      described = JSON.stringify(detail);
      part("reason").textContent = detail.reason;
      part("facts").replaceChildren(...facts(photo, detail, () => toMap(photo)));
    }
    const change = changeOf(photo);
    const other = change?.since ?? twin?.id;
    part("matches").hidden = !other;
    part("matches").textContent = change ? "Change" : "Matches";
    part("matches").ariaPressed = `${wantsPair}`;
    if (!other || !wantsPair) return showAlone(photo);
    if (pictured === `${photo.id} ${other}`) return;
    const pair = change ? changedPair(change, detail) : await matchedPair(detail, twin, part("picture"), signal);
    pictured = `${photo.id} ${other}`;
    part("picture").replaceChildren(pair);
  } catch {
    if (!signal.aborted && !described) part("reason").textContent = "The details could not be loaded.";
  }
}

function toMap(photo) {
  setView({ photo: "", ...(byId("map").clientWidth ? {} : { tab: "map" }) });
  showOnMap(photo);
}

function step(by) {
  order = order.filter((id) => store.photos.has(id));
  const id = order[order.indexOf(view.photo) + by];
  if (id) setView({ photo: id });
}

async function act(action) {
  const photo = current();
  const wasQueued = view.tab === "review" && shown.set.has(photo);
  const isSaved = await decide(action, [photo]);
  if (isSaved && wasQueued && current() === photo && !shown.set.has(photo)) step(1);
}

function toggleMatches() {
  wantsPair = !wantsPair;
  open();
}

const KEYS = { arrowleft: () => step(-1), arrowright: () => step(1), m: toggleMatches };

document.addEventListener("keydown", (event) => {
  const isOnTop = dialog.open && document.querySelectorAll("dialog[open]").length === 1;
  if (!isOnTop || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.startsWith("Arrow") && event.target.matches(".wipe-slider")) return;
  const key = event.key.toLowerCase();
  const action = page.canEdit && !event.repeat && actionsFor([current()]).find((each) => each.key === key);
  if (!action && !KEYS[key]) return;
  event.preventDefault();
  if (action) act(action);
  else KEYS[key]();
});
dialog.addEventListener("close", () => view.photo && !dialog.open && setView({ photo: "" }));
part("close").addEventListener("click", () => dialog.close());
part("previous").addEventListener("click", () => step(-1));
part("next").addEventListener("click", () => step(1));
part("matches").addEventListener("click", toggleMatches);
part("picture").addEventListener("pointerdown", ({ clientX }) => (swipeStart = clientX));
part("picture").addEventListener("pointerup", ({ clientX, pointerType, target }) => {
  const isSwipe = pointerType === "touch" && !target.closest(".wipe");
  if (isSwipe && Math.abs(clientX - swipeStart) > SWIPE_PX) step(Math.sign(swipeStart - clientX));
});
on("photo", open);
// The close event comes a frame late, and news in between must not open the viewer again.
on("data changes", () => (dialog.open || !order.length) && open());
