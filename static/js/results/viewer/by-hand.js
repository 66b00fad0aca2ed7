// Aligning a frame by hand: the same few spots, marked in it and in an aligned frame.
import { api } from "../../shared/api.js";
import { byId, el, say, setText } from "../../shared/dom.js";
import { causeOf } from "../../shared/failures.js";
import { page, pictureUrl } from "../state/store.js";

const FEWEST_PAIRS = 2;
const ENOUGH_PAIRS = 4;
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const part = (name) => byId(`by-hand-${name}`);
let pair, clicks, whenSaved;

const spotsOn = (side) => clicks.filter((click) => click.side === side).map((click) => click.spot);

export function alignByHand(photo, other, { nameOf, canLeaveOut, onSaved }) {
  [pair, clicks, whenSaved] = [[photo, other], [], onSaved];
  const captions = [`${nameOf(photo)}, to be aligned`, `${nameOf(other)}, aligned`];
  part("pictures").replaceChildren(...pair.map((each, side) => el("figure", {}, sheet(each, side, captions[side]), el("figcaption", { class: "small muted" }, captions[side]))));
  part("leave-out").hidden = !canLeaveOut;
  draw();
  byId("by-hand").showModal();
}

function sheet(photo, side, caption) {
  const cursor = marker("", [0.5, 0.5], "spot-cursor");
  const label = `${caption}. Arrow keys move the ring, and Enter marks its spot.`;
  const picture = el("img", { src: pictureUrl(photo, "large"), alt: "", draggable: "false" });
  const box = el("div", { class: "spot-sheet", tabindex: 0, role: "application", "aria-label": label }, picture, el("div", { class: "spots" }), cursor);
  let at = [0.5, 0.5];
  const within = (spot) => spot.map((value) => Math.min(1, Math.max(0, value)));
  box.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    mark(side, within([(clientX - left) / width, (clientY - top) / height]));
  });
  box.addEventListener("keydown", (event) => {
    const step = KEY_STEPS[event.key];
    if (event.key === "Enter") mark(side, at);
    if (!step) return;
    event.preventDefault();
    at = within(at.map((value, axis) => value + step[axis] * (event.shiftKey ? 0.05 : 0.005)));
    put(cursor, at);
  });
  return box;
}

function marker(text, spot, kind) {
  const element = el("span", { class: kind, "data-label": text });
  put(element, spot);
  return element;
}

function put(element, [x, y]) {
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
}

/** A second click on one photo moves its spot, so the two never get out of step. */
function mark(side, spot) {
  if (spotsOn(side).length > spotsOn(1 - side).length) clicks.pop();
  clicks.push({ side, spot });
  draw();
}

function draw() {
  part("pictures").querySelectorAll(".spots").forEach((box, side) => box.replaceChildren(...spotsOn(side).map((spot, index) => marker(index + 1, spot, "spot"))));
  const pairs = Math.floor(clicks.length / 2);
  const next = [
    "Mark something that has not moved, such as a rock or a corner, in either photo.",
    "Mark another, far from the first.",
    "That is enough to save. Two more, near and far, fit better.",
    "That is enough to save. One more fits better.",
    "That is enough to save.",
  ][Math.min(pairs, ENOUGH_PAIRS)];
  setText(part("help"), clicks.length % 2 ? `Now mark spot ${pairs + 1} in the other photo.` : next);
  part("undo").disabled = !clicks.length;
  part("save").disabled = pairs < FEWEST_PAIRS;
  say("by-hand-error", "");
}

async function send(method, body) {
  try {
    await api(`${page.api}series/frames/${pair[0].id}/`, { method, body });
  } catch (error) {
    return say("by-hand-error", causeOf(error));
  }
  byId("by-hand").close();
  whenSaved();
}

if (page.canEdit) {
  part("save").addEventListener("click", () => {
    const [here, there] = [spotsOn(0), spotsOn(1)];
    send("PUT", { other: pair[1].id, points: here.slice(0, there.length).map((spot, index) => [...spot, ...there[index]]) });
  });
  part("automatic").addEventListener("click", () => send("POST"));
  part("leave-out").addEventListener("click", () => send("DELETE"));
  part("undo").addEventListener("click", () => {
    clicks.pop();
    draw();
  });
}
