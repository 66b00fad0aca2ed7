// The changes that the latest run found, and each one outlined on its aligned pair of photos.
import { UNMOVED, layer, tag, wipe } from "../../series/stage.js";
import { api } from "../../shared/api.js";
import { byId, el, svg } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { emit, on, page, pictureUrl, store } from "../state/store.js";
import { setView } from "../state/view.js";
import { periodStart } from "../words.js";

const ASK_AGAIN_MS = 3000;
const button = byId("open-changes");
let changes = [];
let askedFor, timer;
let wantsFirst = location.hash === "#change"; // The board links here.
let isTouring = false;

const known = () => changes.filter((each) => store.photos.has(each.photo) && store.photos.has(each.since));

export const changeOf = (photo) => known().find((each) => each.photo === photo.id);

/** The changed photos, if the viewer is being opened to step through them. */
export const tour = () => (isTouring ? known().map((each) => store.photos.get(each.photo)) : []);

export const changeName = (change) => (change.is_confirmed ? "Changed" : "May have changed");

/** `detail` is the later photo's. */
export function changedPair(change, detail) {
  const [before, after] = [change.since, change.photo].map((id) => store.photos.get(id));
  const isOneDay = before.taken_at?.slice(0, 10) === after.taken_at?.slice(0, 10);
  const when = (photo) => (isOneDay ? photo.taken_at.slice(11, 16) : periodStart(photo.taken_at, "day"));
  const dated = (word, photo, homography) => {
    const name = photo.taken_at ? `${word}: ${when(photo)}` : word;
    const element = layer(pictureUrl(photo, "large"), homography, name);
    element.append(tag(name));
    return element;
  };
  const shapes = ["outline-edge", "outline"].flatMap((kind) => change.outlines.map((points) => svg("polygon", { class: kind, points: points.join(" ") })));
  const outlines = svg("svg", { class: "outlines", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, shapes);
  const pair = wipe(detail.width_px / detail.height_px, dated("Before", before, change.homography), dated("After", after, UNMOVED), outlines);
  const caption = change.is_confirmed ? "The outlined part has changed." : "The outlined part may have changed. Only one photo shows it.";
  return el("figure", { class: "pair change" }, el("div", { class: "stage-room" }, pair), el("figcaption", {}, `${caption} Drag to compare.`));
}

function openFirst() {
  isTouring = true;
  setView({ photo: known()[0].photo });
  isTouring = false;
}

/** Changes come with a run, and an outsider's also with each approval. */
async function load() {
  const state = `${store.selection.run} ${page.isTeam || store.photos.size}`;
  if (askedFor === state) return draw();
  askedFor = state;
  clearTimeout(timer);
  try {
    const found = await api(`${page.api}changes/`);
    if (askedFor !== state) return;
    changes = found;
  } catch {
    askedFor = null;
    timer = setTimeout(load, ASK_AGAIN_MS);
    return;
  }
  draw();
  emit("changes");
  if (wantsFirst && known().length) openFirst();
  wantsFirst = false;
}

function draw() {
  button.hidden = !known().length;
  button.textContent = counted(known().length, "change");
}

button.addEventListener("click", openFirst);
on("data", load);
