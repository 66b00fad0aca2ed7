// One photo in the list.
import { el } from "../../shared/dom.js";
import { update } from "../photos.js";
import { fill, gettext, shortened } from "../text.js";
import { openCorrection } from "./correction-form.js";
import { openDetails, saveCopyOf } from "./details.js";
import { lacksPosition, partsNote, statusOf } from "./status.js";
import { pictureUrl, setPicture } from "./thumbnails.js";

/** The buttons, as [label, action, class], that deal with what is wrong with a photo. */
function remediesFor(photo) {
  const remedies = [];
  if (photo.isHeld && photo.hasBytes) remedies.push([gettext("Send anyway"), () => update(photo, { anyway: true })]);
  if (photo.entry?.refusal) {
    remedies.push([gettext("Try again"), () => update(photo, { refusal: null, isLost: false })]);
  }
  if (photo.entry?.isShot && photo.hasBytes && (photo.entry.refusal || (photo.isAtRisk && !photo.nextPart))) {
    remedies.push([gettext("Save a copy"), () => saveCopyOf(photo)]);
  }
  const checks = photo.row?.verdict.checks ?? [];
  const isFileAtFault = checks.includes("format") || checks.includes("resolution") || photo.row?.advice?.is_about_picture;
  if (!isFileAtFault && (lacksPosition(photo) || checks.length || photo.isHeld)) {
    const label = lacksPosition(photo) ? gettext("Place on the map") : gettext("Correct");
    remedies.push([label, () => openCorrection([photo]), "contributes"]);
  }
  return remedies;
}

/** Returns the list's `item`, and `draw(isTicked)`, which brings it up to date. */
export function createCard(photo, onTick) {
  const { name } = photo;
  const image = el("img", { alt: "", loading: "lazy", hidden: true, onerror: () => (image.hidden = true) });
  const progress = el("progress", { max: photo.entry?.size || 1, "aria-label": gettext("Sending") });
  const badge = el("span");
  const verdict = el("p", { class: "verdict" });
  const note = el("p", { class: "muted note" });
  const open = el("button", { type: "button", class: "open", onclick: () => openDetails(photo) }, name);
  const buttons = el("div", { class: "row" });
  const box = el("input", { type: "checkbox", "aria-label": fill(gettext("Tick %(name)s"), { name }) });
  box.onchange = () => onTick(box.checked);
  const item = el(
    "li",
    { class: "photo", "data-id": photo.id },
    el("div", { class: "picture" }, image, progress),
    el("div", { class: "words" }, badge, verdict, note, open, buttons),
    el("label", { class: "tick" }, box),
  );
  let drawnLooks = null;
  let drawnLabels = null;

  function draw(isTicked) {
    const status = statusOf(photo);
    const noteText = [shortened(photo.row?.task_title ?? ""), partsNote(photo)].filter(Boolean).join(" · ");
    const url = pictureUrl(photo);
    const sentBytes = photo.isSending && photo.row ? photo.sentBytes : null;
    box.checked = isTicked;
    drawButtons();
    const looks = JSON.stringify([status, noteText, url, sentBytes]);
    if (looks === drawnLooks) return;
    drawnLooks = looks;
    Object.assign(badge, { className: `badge ${status.tone}`, textContent: status.badge });
    Object.assign(progress, { hidden: sentBytes === null, value: sentBytes ?? 0 });
    verdict.textContent = status.text;
    note.textContent = noteText;
    setPicture(image, url);
  }

  /** A button that is replaced under the finger loses the tap. */
  function drawButtons() {
    const remedies = remediesFor(photo);
    const labels = remedies.map(([label]) => label).join();
    if (labels === drawnLabels) return;
    drawnLabels = labels;
    const button = ([label, onclick, kind = ""]) => el("button", { type: "button", class: `compact ${kind}`, onclick }, label);
    buttons.replaceChildren(...remedies.map(button));
  }

  return { item, draw };
}
