// Turns down a map file that is too large before it is sent, and says that a long upload is under way.
import { byId } from "../shared/dom.js";

const form = byId("upload");
const { maxBytes, tooLarge } = form.file.dataset;

form.file.addEventListener("change", () => {
  form.file.setCustomValidity(form.file.files[0]?.size > Number(maxBytes) ? tooLarge : "");
  form.file.reportValidity();
});
form.addEventListener("submit", () => (byId("uploading").hidden = false));
