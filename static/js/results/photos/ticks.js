// The photos that are ticked for a bulk action.
import { emit, on } from "../state/store.js";
import { shown } from "../state/view.js";

export const ticked = new Set();

export function tick(photos, isOn) {
  for (const { id } of photos) ticked[isOn ? "add" : "delete"](id);
  emit("ticks");
}

export function untickAll() {
  ticked.clear();
  emit("ticks");
}

export const tickedPhotos = () => shown.list.filter((photo) => ticked.has(photo.id));

// An action must never reach a photo that a filter has put out of sight.
on("data view", () => {
  if (!ticked.size) return;
  const kept = tickedPhotos();
  ticked.clear();
  tick(kept, true);
});
