// A photo as a small picture that opens the viewer, in the strip and in the grid.
import { el } from "../../shared/dom.js";
import { emit, on, pictureUrl, store } from "../state/store.js";
import { setView } from "../state/view.js";
import { STANDINGS, marksOf, photoName, standingOf, tint } from "../words.js";

export function thumbnail(photo) {
  if (photo.has_picture) return el("img", { src: pictureUrl(photo), alt: "", loading: "lazy", draggable: "false" });
  return el("span", { class: "no-picture" }, photo.is_unsent ? "Not sent" : photo.outcome === "pending" ? "Just arrived" : "No picture");
}

export function tile(photo) {
  const [name, marks] = [photoName(photo, store.coverage), marksOf(photo)];
  const label = [name, STANDINGS[standingOf(photo)].label, ...marks.map((mark) => mark.label)].join(", ");
  const tag = marks.map((mark) => mark.tag ?? mark.label).find(Boolean);
  return el(
    "button",
    { class: `tile ${tint(photo.cluster)}`, "data-photo": photo.id, "aria-label": label },
    thumbnail(photo),
    photo.rank && el("b", { class: "rank" }, `${photo.rank}`),
    photo.cluster != null && el("span", { class: "tag cluster" }, photo.cluster_letter),
    tag && el("span", { class: "tag mark" }, tag),
  );
}

/** All that a tile shows, so that one which has not changed is left in place. */
export function tileState(photo) {
  return [photo.id, photo.outcome, photo.is_unsent, photo.rank, photo.cluster, photo.sector, photo.band, photo.period, photo.has_picture, ...marksOf(photo).map((mark) => mark.label)].join();
}

/** A tile is built anew when its photo changes, which would leave the keyboard with no place. */
function keepFocus(container) {
  let held;
  document.addEventListener("focusin", ({ target }) => {
    if (!target.closest("dialog")) held = container.contains(target) && target.closest(".tile");
  });
  const refocus = (otherwise) => {
    if (!held || held.isConnected || !document.activeElement.matches("body, dialog:not([open]) *")) return;
    (container.querySelector(`[data-photo="${held.dataset.photo}"]`) ?? otherwise)?.focus({ preventScroll: true });
  };
  new MutationObserver(() => refocus()).observe(container, { childList: true });
  // A decision in the viewer may have taken the photo off this list.
  document.addEventListener("close", () => refocus(container.querySelector(".tile")), true);
}

/** Links the tiles in `container` to the map and the viewer. */
export function linkTiles(container) {
  keepFocus(container);
  const photoOf = ({ target }) => store.photos.get(target.closest(".tile")?.dataset.photo);
  container.addEventListener("pointerover", (event) => event.pointerType === "mouse" && emit("focus", photoOf(event)));
  container.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && emit("focus", photoOf(event)));
  for (const name of ["pointerleave", "focusout"]) container.addEventListener(name, () => emit("focus", null));
  container.addEventListener("click", (event) => photoOf(event) && setView({ photo: photoOf(event).id }));
}

on("focus", (photo) => {
  for (const each of document.querySelectorAll("[data-photo]")) each.classList.toggle("lit", each.dataset.photo === photo?.id);
});
