// Forms that a script fills in or sends. The server acts once on each submission, however often it arrives.
import { newId } from "./ids.js";

// A click this soon after a success, with nothing typed between, is the same click again.
const REPEAT_MS = 1000;

/** Calls `send` with the form's values, and the `submission` to give to `api`. It resolves to true on success. */
export function onSubmit(form, send) {
  let submission = newId();
  const renew = () => (submission = newId());
  form.addEventListener("input", renew);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const sent = submission;
    // A retry keeps the submission's name: the server may have acted, and only its answer been lost.
    if (!(await send(Object.fromEntries(new FormData(form)), sent)) || sent !== submission) return;
    form.reset();
    setTimeout(() => sent === submission && renew(), REPEAT_MS);
  });
}

/** Puts a point of a Leaflet map in the form's `lat` and `lon` fields. */
export function writePlace(form, latlng) {
  form.lat.value = latlng.lat.toFixed(6);
  form.lon.value = latlng.wrap().lng.toFixed(6);
}
