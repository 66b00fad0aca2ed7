// "I can't get there": skips a side, and then offers to undo that or to skip the whole place.
import { byId, setText } from "../../shared/dom.js";
import { fill, gettext } from "../text.js";
import { namesOf } from "./instruction.js";
import { reportUnreachable, sideOf, takeBack, waypoint } from "./route.js";

const DOUBLE_TAP_MS = 1000;
const OFFERED_MS = 30_000;
const buttons = ["unreachable", "skip-place", "undo-skip", "offer-again"].map(byId);
let skipped = null; // {spot, side}
let offerTimer;

function offer(latest) {
  skipped = latest;
  byId("skipped").hidden = !latest;
  clearTimeout(offerTimer);
  if (latest) offerTimer = setTimeout(() => offer(null), OFFERED_MS);
}

/** The second tap of a double one would act on the next side, or on a button that has just moved there. */
function skip(spot, side, sentence) {
  for (const button of buttons) button.disabled = true;
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), DOUBLE_TAP_MS);
  reportUnreachable(side);
  offer({ spot, side });
  byId("skip-place").hidden = side.bearing_deg === null;
  setText(byId("skipped-text"), fill(sentence, namesOf(spot)));
}

function skipPlace(spot) {
  skip(spot, { task: spot.task, bearing_deg: null }, gettext("Skipped %(title)s"));
}

export function prepareSkipping() {
  byId("unreachable").onclick = () => {
    const spot = waypoint();
    if (!spot) return;
    if (spot.kind === "view") return skipPlace(spot);
    const sentences = { wall: gettext("Skipped the %(wall)s"), stretch: gettext("Skipped the %(stretch)s") };
    skip(spot, sideOf(spot), sentences[spot.kind] ?? gettext("Skipped the %(side)s side"));
  };
  byId("skip-place").onclick = () => skipPlace(skipped.spot);
  byId("undo-skip").onclick = () => {
    takeBack(skipped.side);
    offer(null);
  };
}
