// On pages that have no queue: the photos that this device still holds, whose task may have gone.
import { byId, el } from "../shared/dom.js";
import { pictureUrl } from "./my-photos/thumbnails.js";
import { allPhotos, fileOf, loadQueue, remove } from "./photos.js";
import { saveCopy } from "./saving.js";
import { gettext } from "./text.js";

function item(photo) {
  const save = async () => {
    const file = await fileOf(photo);
    if (file) saveCopy(file, photo.name);
    else draw();
  };
  const discard = async () => {
    if (confirm(gettext("Remove this photo from this device? It may be the only copy."))) await remove(photo);
    draw();
  };
  const url = pictureUrl(photo);
  const name = el("a", { href: `${photo.entry.apiUrl.replace("/api/v1", "")}contribute/` }, photo.name);
  const buttons = [
    el("button", { type: "button", onclick: save }, gettext("Save a copy")),
    el("button", { type: "button", class: "danger", onclick: discard }, gettext("Remove")),
  ];
  const picture = el("div", { class: "picture" }, url && el("img", { src: url, alt: "" }));
  return el("li", { class: "photo" }, picture, el("div", { class: "words" }, name, el("div", { class: "row" }, buttons)));
}

function draw() {
  const kept = allPhotos().filter((photo) => photo.hasBytes);
  byId("leftovers").hidden = !kept.length;
  byId("leftover-list").replaceChildren(...kept.map(item));
}

await loadQueue();
draw();
