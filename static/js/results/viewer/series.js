// The dialog of a time series: one side's time-lapse, or two of its periods, aligned.
import { downloadButton } from "../../series/downloads.js";
import { player } from "../../series/player.js";
import { UNMOVED, layer, stage, tag, wipe } from "../../series/stage.js";
import { api } from "../../shared/api.js";
import { byId, el, say } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { alignByHand } from "./by-hand.js";
import { fillSelect } from "../photos/filters.js";
import { on, page, pictureUrl, store } from "../state/store.js";
import { view as pageView } from "../state/view.js";
import { periodName, periodStart } from "../words.js";

const ASK_AGAIN_MS = 1000;
const dialog = byId("compare");
const form = dialog.querySelector("form");
const pictures = byId("compare-pictures");
let series, drawn, playing, request, timer;

const nameOf = (photo) => periodName(photo.period, page.period);
const chosenView = () => series?.views.find((each) => each.side === form.side.value);

/** The side's photos, oldest first. One that is left out has no homography. */
function framesOf(view) {
  const all = [...view.frames, ...view.left_out.map((photo) => ({ photo }))];
  return all.sort((a, b) => a.photo.period.localeCompare(b.photo.period));
}

function open(layout) {
  form.layout.value = layout;
  series = drawn = playing = null;
  fillSelect(form.side, []);
  showNote("Loading…");
  dialog.showModal();
  load();
}

async function load(startAt) {
  clearTimeout(timer);
  request?.abort();
  const { signal } = (request = new AbortController());
  try {
    series = await api(`${page.api}series/`, { signal });
    draw(startAt);
  } catch {
    if (signal.aborted) return;
    if (!series) showNote("The series could not be loaded. Trying again…");
  }
  if (dialog.open && series?.is_aligning !== false) timer = setTimeout(load, ASK_AGAIN_MS);
}

function showNote(text) {
  byId("compare-controls").hidden = byId("compare-actions").hidden = byId("compare-left-out").hidden = true;
  pictures.replaceChildren(el("p", { class: "empty" }, text));
}

function draw(startAt) {
  const views = series.views.filter((each) => framesOf(each).length > 1);
  say("compare-aligning", series.is_aligning && views.length > 0 && "New photos are being aligned…");
  if (!views.length) {
    drawn = null;
    return showNote(series.is_aligning ? "Aligning the photos…" : `No side has a selected photo from two different ${page.period}s yet.`);
  }
  const [sector, band = 0] = pageView.sector?.split(".") ?? [];
  const wanted = form.side.value || `${band}-${sector}`;
  fillSelect(form.side, views.map((each) => [each.side, each.name]));
  form.side.value = (views.find((each) => each.side === wanted) ?? views[0]).side;
  form.side.closest("label").hidden = views.length < 2;
  byId("compare-controls").hidden = false;
  // News of another side, or of nothing, must not stop the film.
  if (drawn !== JSON.stringify(chosenView()) || startAt) drawSide(startAt ?? playing?.current().id);
}

function drawSide(startAt) {
  const view = chosenView();
  drawn = JSON.stringify(view);
  const options = framesOf(view).map(({ photo }) => [photo.id, periodStart(photo.period, page.period)]);
  const ends = view.frames.length > 1 ? view.frames : framesOf(view);
  for (const [select, end] of [[form.before, ends[0]], [form.after, ends.at(-1)]]) {
    const kept = options.some(([id]) => id === select.value) && select.value;
    fillSelect(select, options);
    select.value = kept || end.photo.id;
  }
  drawLeftOut(view);
  drawPictures(startAt);
}

function drawPictures(startAt) {
  const [view, layout] = [chosenView(), form.layout.value];
  const isPlayer = layout === "play";
  for (const select of [form.before, form.after]) select.closest("label").hidden = isPlayer;
  byId("compare-actions").hidden = !isPlayer || !view.frames.length;
  pictures.dataset.layout = layout;
  playing = isPlayer && view.frames.length ? player(view, { pictures: page.pictures, period: page.period, startAt }) : null;
  if (isPlayer) return pictures.replaceChildren(playing?.element ?? el("p", { class: "empty" }, "No frame of this side is aligned."));
  const pair = [form.before, form.after].map((select) => framesOf(view).find(({ photo }) => photo.id === select.value));
  const shape = view.shape ?? 4 / 3;
  const layers = pair.map(({ photo, homography }) => {
    const element = layer(pictureUrl(photo, "large"), homography ?? UNMOVED, nameOf(photo));
    element.classList.toggle("unaligned", !homography);
    element.append(tag(`${nameOf(photo)}${homography ? "" : " (not aligned)"}`));
    return element;
  });
  pictures.replaceChildren(...(layout === "wipe" ? [wipe(shape, ...layers)] : layers.map((each) => stage(shape, each))));
}

function drawLeftOut(view) {
  const item = (photo) => {
    const name = [nameOf(photo), store.photos.get(photo.id)?.file].filter(Boolean).join(", ");
    const canAlign = page.canEdit && view.frames.length > 0;
    const align = canAlign && el("button", { class: "compact", type: "button", "aria-label": `Align ${name}`, onclick: () => byHand(photo) }, "Align");
    return el("li", {}, el("img", { src: pictureUrl(photo), alt: "", loading: "lazy" }), el("span", {}, name), align);
  };
  const box = byId("compare-left-out");
  box.hidden = !view.left_out.length;
  box.querySelector("h3").textContent = `${counted(view.left_out.length, "frame")} left out, not aligned`;
  box.querySelector("ul").replaceChildren(...view.left_out.map(item));
}

function byHand(photo) {
  const { frames, reference } = chosenView();
  const others = frames.map((each) => each.photo).filter((each) => each.id !== photo.id);
  const other = others.find((each) => each.id === reference) ?? others.at(-1);
  if (!other) return say("compare-status", "There is no other aligned frame to line it up with.");
  const canLeaveOut = others.length < frames.length;
  alignByHand(photo, other, { nameOf, canLeaveOut, onSaved: () => load(photo.id) });
}

function download(label, file) {
  const urlOf = () => `${page.api}series/${file}?side=${form.side.value}${form.blurred?.checked === false ? "&people=shown" : ""}`;
  return downloadButton(label, urlOf, byId("compare-status"));
}

byId("compare-downloads").prepend(download("Download the video", "video.mp4"), download("Download the frames", "frames.zip"));
byId("compare-adjust")?.addEventListener("click", () => byHand(playing.current()));
byId("open-time-lapse").addEventListener("click", () => open("play"));
byId("open-compare").addEventListener("click", () => open("wipe"));
form.side.addEventListener("change", () => drawSide());
for (const select of [form.before, form.after, form.layout]) select.addEventListener("change", () => drawPictures());
dialog.addEventListener("close", () => dialog.open || pictures.replaceChildren());
on("data", () => dialog.open && load());
