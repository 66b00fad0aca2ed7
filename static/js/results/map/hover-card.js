// The picture and reason of the photo in focus, beside its place on the map.
import { el } from "../../shared/dom.js";
import { photoDetail, store } from "../state/store.js";
import { thumbnail } from "../photos/tiles.js";
import { STANDINGS, photoName, standingOf } from "../words.js";

const REASON_DELAY_MS = 120; // A pointer that only passes over asks the server nothing.
const CLEAR_PX = 28;
const EDGE_PX = 12;
const card = el("div", { class: "photo-card floating", hidden: true });
const frame = document.querySelector(".map-frame");
let timer;

frame.append(card);

/** `point` is in the map's own pixels. With no photo the card goes. */
export function showCard(photo, point) {
  clearTimeout(timer);
  card.hidden = !photo;
  if (!photo) return;
  const reason = el("p", {}, STANDINGS[standingOf(photo)].label);
  card.replaceChildren(thumbnail(photo), el("strong", {}, photoName(photo, store.coverage)), reason);
  const place = () => {
    // On the side that faces the middle of the map, since pins point outwards.
    const left = point.x < frame.clientWidth / 2 ? point.x + CLEAR_PX : point.x - CLEAR_PX - card.offsetWidth;
    const within = (at, room) => `${Math.max(EDGE_PX, Math.min(at, room - EDGE_PX))}px`;
    card.style.left = within(left, frame.clientWidth - card.offsetWidth);
    card.style.top = within(point.y - card.offsetHeight / 2, frame.clientHeight - card.offsetHeight);
  };
  place();
  timer = setTimeout(async () => {
    const detail = await photoDetail(photo.id).catch(() => null);
    if (!detail || !reason.isConnected) return;
    reason.textContent = detail.reason;
    place();
  }, REASON_DELAY_MS);
}
