// A photo's small picture. One that is on the device costs no data.
import { fileOf, update } from "../photos.js";
import { previewOf } from "../pictures.js";
import { link } from "../sending/link.js";

const localUrls = new WeakMap();
const tried = new WeakSet();
let making = Promise.resolve(); // One at a time, as each takes much memory.

export function pictureUrl(photo) {
  const thumbnail = photo.entry?.thumbnail;
  if (thumbnail && !localUrls.has(photo)) {
    localUrls.set(photo, URL.createObjectURL(new Blob([thumbnail], { type: "image/jpeg" })));
  }
  const url = localUrls.get(photo) ?? photo.row?.thumbnail_url ?? null;
  const isStuck = photo.hasBytes && (photo.isHeld || link.isDown);
  if (!url && isStuck && !tried.has(photo)) {
    tried.add(photo);
    making = making.then(() => makeThumbnail(photo));
  }
  return url;
}

async function makeThumbnail(photo) {
  if (photo.row?.thumbnail_url) return;
  const made = await previewOf(await fileOf(photo).catch(() => null), true);
  if (made) await update(photo, { thumbnail: made.thumbnail });
}

/** Shows the picture at `url`, or nothing. Setting the same source again would make it blink. */
export function setPicture(image, url) {
  image.hidden = !url;
  if (url && image.getAttribute("src") !== url) image.src = url;
}
