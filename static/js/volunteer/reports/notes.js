// A photo's notes, in its details.
import { byId, el, reconcile } from "../../shared/dom.js";
import { page } from "../session.js";
import { gettext } from "../text.js";
import { draftOf, saveDraft } from "./drafts.js";
import { addReport, notesOn, removeReport } from "./outbox.js";
import { statusOfReport } from "./status.js";

const form = byId("note-form");
let shown = null;

/** The server hears of it even if the note seems unsent: it may have arrived without its answer. */
async function takeBack(note) {
  await Promise.all([removeReport(note), addReport({ kind: "removal", url: `/api/v1/notes/${note.id}/` })]);
}

function item(note) {
  const { tone, badge } = statusOfReport(note);
  const remove = el("button", { type: "button", class: "quiet danger", onclick: () => takeBack(note) }, gettext("Remove"));
  return el("li", { class: "row" }, el("p", { class: "said" }, note.said), el("span", { class: `badge ${tone}` }, badge), remove);
}

export function drawNotes(photo) {
  if (photo !== shown) form.note.value = draftOf(photo.id) ?? "";
  shown = photo;
  form.hidden = Boolean(photo.aside);
  reconcile(byId("note-list"), notesOn(photo.id).reverse(), (note) => note.id + statusOfReport(note).badge, item);
}

/** Also when the sheet is closed, since a note that was typed is meant to be sent. */
export function addTypedNote() {
  const said = form.note.value.trim();
  form.reset();
  if (!said) return;
  saveDraft(shown.id);
  const body = { photo: shown.id, text: said };
  addReport({ kind: "note", title: shown.name, photo: shown.id, said, url: `${page.apiUrl}notes/`, body });
}

form.oninput = () => saveDraft(shown.id, form.note.value.trim() || undefined);
form.onsubmit = (event) => {
  event.preventDefault();
  addTypedNote();
};
