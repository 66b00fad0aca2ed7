// The requester's decisions on one photo or many: pin, exclude, hide and the rest.
import { api } from "../../shared/api.js";
import { byId, el, reconcile } from "../../shared/dom.js";
import { counted, number } from "../../shared/words.js";
import { openCorrection } from "./corrections.js";
import { on, page, refresh, store } from "../state/store.js";
import { tickedPhotos, untickAll } from "../photos/ticks.js";
import { announce, inTurn, showFailure } from "./undo.js";

const toggles = (field, isOn = (photo) => photo[field]) => ({ on: { [field]: true }, off: { [field]: false }, isOn });

export const USE_ANYWAY = {
  key: "a", label: "Use anyway", title: "Overrule the reason that holds it back", said: ["Let in", "Went back to the checks for"],
  on: { decision: "overrule" }, off: { waivers: {}, is_confirmed: false },
  isOn: (photo) => photo.is_overruled,
  suits: (photo) => photo.is_overruled || photo.is_held,
};
export const OK_TO_SHARE = {
  key: "s", label: "OK to share", title: "Let shared and public pages show it", said: ["Shared pages may show", "Shared pages no longer show"],
  ...toggles("is_approved"),
  confirm: (photos) => (photos.length > 1 ? `Share all ${number(photos.length)}` : "OK to share"),
};
export const BLUR = { key: "b", label: "Blur", title: "See and change what is blurred outside the team", suits: (photo) => photo.has_picture };
const REFERENCE = {
  key: "r", label: "Reference", title: "Let it define the subject", said: ["The subject is now defined by", "The subject is no longer defined by"],
  ...toggles("is_reference"), single: true,
  confirm: () => store.coverage.station && "Use as the reference", // A station's volunteers see it.
};
const CORRECT = { key: "c", label: "Correct", title: "Set the position, direction, height or time" };

/**
 * Each with `isOn` toggles: it sends `off` when it is on for all the photos that it suits.
 * One with `confirm` sends pictures out of the team, so it first shows their blurred copies.
 */
const ACTIONS = [
  { key: "p", label: "Pin", title: "Always select it", said: ["Pinned", "Unpinned"], ...toggles("is_pinned", (photo) => photo.decision === "pin") },
  { key: "x", label: "Exclude", title: "Never select it", said: ["Excluded", "Stopped excluding"], ...toggles("is_excluded", (photo) => photo.decision === "exclude") },
  CORRECT,
  OK_TO_SHARE,
  BLUR,
  { key: "h", label: "Hide", title: "Keep it from viewers, exports and shared pages", said: ["Hid", "Stopped hiding"], ...toggles("is_hidden") },
  REFERENCE,
  USE_ANYWAY,
];

const suited = ({ suits }, photos) => (suits ? photos.filter(suits) : photos);
const isOn = (action, photos) => suited(action, photos).every(action.isOn);
const send = (body) => api(`${page.api}decisions/`, { method: "POST", body });

export const actionsFor = (photos) => ACTIONS.filter((action) => (!action.single || photos.length === 1) && suited(action, photos).length);

/** Resolves to true once a change is saved and on screen. */
export async function decide(action, photos) {
  if (action === CORRECT) return openCorrection(photos);
  if (action === BLUR) return review(suited(action, photos)).then(() => refresh()).then(() => false);
  if (isOn(action, photos)) return setFacts(action.said[1], suited(action, photos), action.off);
  const confirm = action.confirm?.(photos);
  const pictured = suited(BLUR, photos);
  if (confirm && pictured.length && !(await review(pictured, confirm))) return false;
  return setFacts(action.said[0], photos, action.on);
}

async function review(photos, confirm) {
  const { reviewBlur } = await import("../../publishing/blur-dialog.js"); // Only an editor's page has its dialog.
  return reviewBlur(photos.map(({ id }) => id), confirm);
}

export function setFacts(verb, photos, facts) {
  const change = async () => {
    const report = await send({ ids: photos.map(({ id }) => id), ...facts });
    await announce(verb, report, photos.length, send);
    return report.count > 0;
  };
  return inTurn(change).catch(showFailure);
}

export function drawActions(parent, photos, run, { withKeys }) {
  const actions = actionsFor(photos);
  const button = (action) => {
    const hint = withKeys && el("kbd", { "aria-hidden": "true" }, action.key.toUpperCase());
    // The second half of a double click would lift what the first has set.
    const onclick = ({ detail }) => detail > 1 || run(action);
    return el("button", { class: "compact", title: action.title, "aria-keyshortcuts": withKeys && action.key, onclick }, action.label, hint);
  };
  const buttons = reconcile(parent, actions, (action) => action.key, button);
  actions.forEach((action, index) => (buttons[index].ariaPressed = action.isOn ? `${isOn(action, photos)}` : null));
}

function drawBulk() {
  const count = tickedPhotos().length;
  byId("bulk").hidden = !count;
  if (!count) return;
  byId("bulk-count").textContent = `${counted(count, "photo")} ticked`;
  const run = async (action) => (await decide(action, tickedPhotos())) && untickAll();
  drawActions(byId("bulk-actions"), tickedPhotos(), run, { withKeys: false });
}

if (page.canEdit) {
  on("ticks", drawBulk);
  byId("bulk-clear").addEventListener("click", untickAll);
}
