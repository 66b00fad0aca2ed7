// Choosing or uploading a station's reference picture, beside the sign that shows it.
import { api } from "../shared/api.js";
import { byId, pageData, revealControls, say } from "../shared/dom.js";
import { causeOf } from "../shared/failures.js";
import { reviewBlur } from "./blur-dialog.js";

const POLL_MS = 500;
const page = pageData("page");

/** Runs a step, and shows why it failed if it does. */
const guarded = (step) => (event) => step(event).catch((error) => say("progress", causeOf(error)));

async function setReference(id, isReference) {
  const report = await api(`${page.api}decisions/`, { method: "POST", body: { ids: [id], is_reference: isReference } });
  if (!report.count && report.notes.length) return say("progress", `${report.notes[0].text}.`);
  location.reload();
}

async function choose(id) {
  say("progress", "");
  if (await reviewBlur([id], "Use as the reference")) await setReference(id, true);
  else location.reload(); // Or the sign would print without a region that was just drawn.
}

async function upload({ target }) {
  const [file] = target.files;
  if (!file) return;
  const body = new FormData();
  body.append("file", file);
  target.value = "";
  say("progress", "Sending the picture…");
  let photo = await api(`${page.api}photos/`, { method: "POST", body });
  while (!photo.thumbnail_url) {
    if (photo.error) return say("progress", photo.error);
    say("progress", "Waiting for the server to read the picture…");
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    photo = await api(`/api/v1/photos/${photo.id}/`);
  }
  await choose(photo.id);
}

byId("upload").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", guarded(upload));
byId("remove")?.addEventListener("click", guarded(({ target }) => setReference(target.dataset.photo, false)));
byId("check")?.addEventListener("click", ({ target }) => reviewBlur([target.dataset.photo]).then(() => location.reload()));
for (const button of byId("choices")?.children ?? []) button.addEventListener("click", guarded(() => choose(button.dataset.photo)));
revealControls();
