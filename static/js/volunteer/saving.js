// Gives the volunteer a copy of a photo that may exist nowhere else.
import { el } from "../shared/dom.js";
import { IS_DESK } from "./sending/link.js";
import { openSheet } from "./sheets.js";
import { gettext } from "./text.js";

export function saveCopy(bytes, name) {
  const file = new File([bytes], name, { type: /\.jpe?g$/i.test(name) ? "image/jpeg" : "" });
  el("a", { href: URL.createObjectURL(file), download: name }).click();
  if (!IS_DESK) offerOtherWays(file);
}

/** A browser inside another app may drop a download without a word. It can save a picture only from a data URL. */
function offerOtherWays(file) {
  const picture = el("img", { alt: file.name });
  const reader = Object.assign(new FileReader(), { onload: () => (picture.src = reader.result) });
  reader.readAsDataURL(file);
  const files = [file];
  const share = () => navigator.share({ files }).catch(() => {}); // They closed the phone's own sheet.
  const buttons = [
    navigator.canShare?.({ files }) && el("button", { type: "button", onclick: share }, gettext("Share")),
    el("button", { type: "button", class: "primary last", onclick: () => sheet.close() }, gettext("Done")),
  ];
  const hint = el("p", {}, gettext("If no download began, press and hold the picture to save it."));
  const content = el("div", { class: "stack" }, picture, hint, el("div", { class: "row" }, buttons));
  const sheet = el("dialog", { class: "sheet", "aria-label": gettext("Save a copy"), onclose: () => sheet.remove() }, content);
  document.body.append(sheet);
  openSheet(sheet);
}
