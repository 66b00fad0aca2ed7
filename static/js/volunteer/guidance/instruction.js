// Puts the way to a spot into one sentence and a sign: "go" with a turn, or "there".
import { setText } from "../../shared/dom.js";
import { distance, fill, gettext, shortened } from "../text.js";
import { shortestTurn, wayTo } from "./way.js";

const FACING_DEG = 35;
const FACING_VIEW_DEG = 20; // The photos of a series have to overlap.
const CLOSE_ENOUGH_M = 4; // No phone knows its place better than this.

export function reachOf(spot) {
  return Math.max(spot.within_m, CLOSE_ENOUGH_M);
}

/** Each kind of side has its own place in a sentence, since a language may give their names different genders. */
export const namesOf = ({ side, name, target }) => ({ side, wall: name, stretch: name, title: shortened(target.title) });

/** By the kind of side. */
function sentencesFor({ kind, fits }) {
  const sector = {
    walk: gettext("Walk %(distance)s to the %(side)s side and face %(title)s"),
    right: gettext("Turn right to face %(title)s"),
    left: gettext("Turn left to face %(title)s"),
    there: gettext("You are on the %(side)s side. Take a photo of %(title)s"),
  };
  const wall = {
    ...sector,
    walk: gettext("Walk %(distance)s and face the %(wall)s of %(title)s"),
    there: fits
      ? gettext("Take a photo of the whole %(wall)s of %(title)s")
      : gettext("Take a photo of as much as you can of the %(wall)s of %(title)s"),
  };
  const stretch = {
    ...sector,
    walk: gettext("Walk %(distance)s to the %(stretch)s and face %(title)s"),
    there: gettext("Take a photo of %(title)s from here: %(stretch)s"),
  };
  const view = {
    walk: gettext("Walk %(distance)s to the photo spot for %(title)s"),
    right: gettext("Turn right to face %(facing)s"),
    left: gettext("Turn left to face %(facing)s"),
    there: gettext("Stand here, face %(facing)s and take the photo"),
  };
  const gap = { ...sector, there: gettext("Take a photo of %(title)s from here, to fill a gap in its 3D model") };
  return { wall, stretch, view, gap }[kind] ?? sector;
}

/** `way` is what is left to walk. `facingDeg` is null with no compass, and `facing` is a station's direction in words. */
export function instructionFor({ fix, spot, way, facingDeg, facing }) {
  const sentences = sentencesFor(spot);
  const values = { ...namesOf(spot), distance: distance(way.metres), facing };
  if (wayTo(fix, spot).metres > reachOf(spot)) {
    const turnDeg = wayTo(fix, way.next).bearingDeg - (facingDeg ?? 0);
    return { sign: "go", turnDeg, text: fill(sentences.walk, values) };
  }
  const aimDeg = spot.kind === "view" ? spot.heading_deg : wayTo(fix, spot.face ?? spot.target).bearingDeg;
  const turnDeg = facingDeg === null ? 0 : shortestTurn(facingDeg, aimDeg);
  if (Math.abs(turnDeg) > (spot.kind === "view" ? FACING_VIEW_DEG : FACING_DEG)) {
    return { sign: "go", turnDeg, text: fill(turnDeg > 0 ? sentences.right : sentences.left, values) };
  }
  return { sign: "there", text: fill(sentences.there, values) };
}

/** On the page and over the camera. */
export function showInstruction({ sign = "", turnDeg = 0, text }) {
  for (const box of document.querySelectorAll(".instruction")) {
    box.dataset.sign = sign;
    box.querySelector(".arrow").style.transform = `rotate(${turnDeg}deg)`;
    setText(box.querySelector(".say"), text);
  }
}
