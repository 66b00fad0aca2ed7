// Puts the way to a spot into one sentence and a sign: "go" with a turn, or "there".
import { setText } from "../../shared/dom.js";
import { distance, fill, gettext, shortened } from "../text.js";
import { shortestTurn, wayTo } from "./way.js";

const FACING_DEG = 35;
const CLOSE_ENOUGH_M = 4; // No phone knows its place better than this.

export function reachOf(spot) {
  return Math.max(spot.within_m, CLOSE_ENOUGH_M);
}

/** `facingDeg` is null with no compass. */
export function instructionFor(fix, spot, facingDeg) {
  const way = wayTo(fix, spot);
  const values = { side: spot.side, title: shortened(spot.target.title), distance: distance(way.metres) };
  if (way.metres > reachOf(spot)) {
    const text = gettext("Walk %(distance)s to the %(side)s side and face %(title)s");
    return { sign: "go", turnDeg: way.bearingDeg - (facingDeg ?? 0), text: fill(text, values) };
  }
  const turnDeg = facingDeg === null ? 0 : shortestTurn(facingDeg, wayTo(fix, spot.target).bearingDeg);
  if (Math.abs(turnDeg) > FACING_DEG) {
    const text = turnDeg > 0 ? gettext("Turn right to face %(title)s") : gettext("Turn left to face %(title)s");
    return { sign: "go", turnDeg, text: fill(text, values) };
  }
  return { sign: "there", text: fill(gettext("You are on the %(side)s side. Take a photo of %(title)s"), values) };
}

/** On the page and over the camera. */
export function showInstruction({ sign = "", turnDeg = 0, text }) {
  for (const box of document.querySelectorAll(".instruction")) {
    box.dataset.sign = sign;
    box.querySelector(".arrow").style.transform = `rotate(${turnDeg}deg)`;
    setText(box.querySelector(".say"), text);
  }
}
