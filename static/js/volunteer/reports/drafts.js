// Half-filled forms, kept on the device: a phone may reload the page while its camera app is open.
import { recall, remember } from "../session.js";

export const draftOf = (key) => recall().drafts?.[key];

/** With no `draft`, it is forgotten. */
export function saveDraft(key, draft) {
  remember({ drafts: { ...recall().drafts, [key]: draft } });
}

/** Fills in a text field as it was left, and keeps what is typed until its form is reset. */
export function keepTyped(field, key) {
  field.value = draftOf(key) ?? "";
  field.oninput = () => saveDraft(key, field.value || undefined);
  field.form.addEventListener("reset", () => saveDraft(key));
}
