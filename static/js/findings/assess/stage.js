// One photo large, with its marks and notes, over a strip of the others.
import { api } from "../../shared/api.js";
import { byId, el, say } from "../../shared/dom.js";
import { newId } from "../../shared/ids.js";
import { counted } from "../../shared/words.js";
import { attempt, campaign } from "../../campaigns/campaign.js";
import { clock, wallClock } from "../../results/words.js";
import { byline, photoUrl, removeButton } from "../statements.js";

const NUDGE = 0.02;
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [frame, picture, viewport, marking] = ["frame", "picture", "window", "marking"].map(byId);

let dossier;
let photo;
let draft; // The mark that is being made.
let listeners;

/** `onPhoto` gets each photo that is shown, and `onChange` is called once a note is added or removed. */
export function setUpStage(given) {
  listeners = given;
}

/** Stays on the same photo if it is still there, and else starts at the first new one. */
export function showPhotos(shown) {
  dossier = shown;
  const { photos } = dossier;
  const thumbnails = photos.map((each, at) => {
    const tag = (each.is_new && "New") || (each.notes.length > 0 && counted(each.notes.length, "note")) || (!each.is_pick && "Cited");
    const image = el("img", { src: photoUrl(each.id, "thumbnail"), alt: `Photo ${at + 1}`, loading: "lazy" });
    return el("button", { onclick: () => show(each) }, image, tag && el("span", { class: `badge ${each.is_new ? "warn" : ""}` }, tag));
  });
  byId("thumbnails").replaceChildren(...thumbnails);
  show(photos.find((each) => each.id === photo?.id) ?? firstToShow(dossier));
}

const firstToShow = ({ photos }) => photos.find((each) => each.is_new) ?? photos[0];

export function fetchPictureAhead(next) {
  const first = firstToShow(next);
  if (first) new Image().src = photoUrl(first.id, "large");
}

export function movePhoto(step) {
  const { photos } = dossier;
  if (photos.length) show(photos.at((photos.indexOf(photo) + step) % photos.length));
}

function show(chosen) {
  if (chosen?.id !== photo?.id) {
    cancelMark();
    zoom(false);
  }
  photo = chosen;
  frame.hidden = byId("photo-bar").hidden = !photo;
  say("no-picture", photo ? "" : "No photo has been picked yet.");
  showNotes();
  listeners.onPhoto(photo);
  if (!photo) return;
  const at = dossier.photos.indexOf(photo);
  const strip = byId("thumbnails");
  [...strip.children].forEach((button, index) => button.setAttribute("aria-current", index === at));
  strip.scrollLeft = (at - 2) * strip.children[at].offsetWidth;
  const side = dossier.coverage.sectors[photo.side]?.full_name;
  const facts = [`${at + 1} of ${dossier.photos.length}`, side, photo.taken_at && clock(wallClock(photo.taken_at)), photo.credit];
  byId("caption").textContent = facts.filter(Boolean).join(" · ");
  picture.alt = side ? `${dossier.name}, ${side}` : dossier.name;
  if (picture.getAttribute("src") === photoUrl(photo.id, "large")) return;
  // A browser shows the old picture until the new one comes, which here would be another task's.
  picture.removeAttribute("src");
  picture.src = photoUrl(photo.id, "large");
  frame.style.backgroundImage = `url("${photoUrl(photo.id, "thumbnail")}")`;
  frame.style.setProperty("--ratio", photo.width_px / photo.height_px || 4 / 3);
}

function showNotes() {
  const notes = photo?.notes ?? [];
  const marks = notes.filter((note) => note.x != null);
  const remove = (note) => attempt(async () => {
    if (!confirm("Remove this note for everyone?")) return;
    await api(`/api/v1/notes/${note.id}/`, { method: "DELETE" });
    await listeners.onChange();
  });
  const line = (note) => {
    const number = marks.includes(note) && el("strong", {}, `${marks.indexOf(note) + 1}. `);
    const text = el("p", { class: "said" }, number, `${note.text} `, el("span", { class: "muted" }, byline(note)));
    return el("li", { class: "statement" }, el("div", { class: "row" }, text, campaign.canEdit && removeButton("Remove this note", () => remove(note))));
  };
  byId("notes").replaceChildren(...notes.map(line));
  byId("pins").replaceChildren(...marks.map((note, at) => placed(el("span", { class: "pin", title: note.text }, String(at + 1)), note)));
}

function placed(pin, { x, y }) {
  Object.assign(pin.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return pin;
}

export function zoom(isOn = !viewport.classList.contains("zoomed")) {
  viewport.classList.toggle("zoomed", isOn);
  byId("zoom").setAttribute("aria-pressed", isOn);
  viewport.tabIndex = isOn ? 0 : -1;
  if (!isOn) return;
  viewport.scrollTo((viewport.scrollWidth - viewport.clientWidth) / 2, (viewport.scrollHeight - viewport.clientHeight) / 2);
  viewport.focus();
}

/** While the zoomed picture has the focus, the arrows scroll it. */
export const isPanning = () => document.activeElement === viewport && viewport.classList.contains("zoomed");

const newPin = el("button", { class: "pin new", "aria-label": "New mark. The arrows move it, and Enter goes on to its note.", hidden: true }, "+");
frame.append(newPin);
frame.classList.toggle("markable", campaign.canEdit);

function moveMark(x, y) {
  const inside = (share) => Math.min(1, Math.max(0, share));
  draft = { id: newId(), x: inside(x), y: inside(y) };
  placed(newPin, draft).hidden = marking.hidden = false;
}

export function startMark() {
  if (!photo || !campaign.canEdit) return;
  moveMark(0.5, 0.5);
  newPin.focus();
}

export function cancelMark() {
  if (draft) marking.reset();
}

frame.addEventListener("click", (event) => {
  if (!campaign.canEdit) return;
  const { left, top, width, height } = frame.getBoundingClientRect();
  if (event.target !== newPin) moveMark((event.clientX - left) / width, (event.clientY - top) / height);
  marking.elements.text.focus();
});
newPin.addEventListener("keydown", (event) => {
  const nudge = NUDGES[event.key];
  if (!nudge) return;
  event.preventDefault();
  moveMark(draft.x + NUDGE * nudge[0], draft.y + NUDGE * nudge[1]);
});
marking.addEventListener("input", () => moveMark(draft.x, draft.y)); // Other words are another note.
marking.addEventListener("reset", () => {
  draft = null;
  newPin.hidden = marking.hidden = true;
  byId("name").focus({ preventScroll: true });
});
marking.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = { ...draft, photo: photo.id, text: marking.elements.text.value };
  attempt(async () => {
    await api(`/api/v1/tasks/${dossier.id}/notes/`, { method: "POST", body });
    cancelMark();
    await listeners.onChange();
  }, "The mark was not saved.");
});
picture.addEventListener("load", () => frame.style.setProperty("--ratio", picture.naturalWidth / picture.naturalHeight));
picture.addEventListener("error", () => say("no-picture", "The picture did not load."));
byId("zoom").addEventListener("click", () => zoom());
byId("mark")?.addEventListener("click", startMark);
