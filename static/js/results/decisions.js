// The requester's word on one photo or many, and taking it back.
import { api } from "../api.js";
import { el } from "../dom.js";
import { openCorrection } from "./corrections.js";
import { on, page, refresh } from "./store.js";
import { tickedPhotos, untickAll } from "./ticks.js";
import { reconcile } from "./tiles.js";
import { attempt, toast } from "./toast.js";
import { OUTCOMES, counted } from "./words.js";

export const USE_ANYWAY = {
  key: "a", label: "Use anyway", field: "decision", value: "overrule", off: "",
  said: ["Let in", "Went back to the checks for"], title: "Overrule the reason that holds it back",
  test: (photo) => photo.is_overruled,
  suits: (photo) => photo.is_overruled || photo.unverified || OUTCOMES[photo.outcome].leftOut,
};
export const OK_TO_SHARE = {
  key: "s", label: "OK to share", field: "is_approved", value: true, off: false,
  said: ["Shared pages may show", "Shared pages no longer show"], title: "Let shared and public pages show it",
};
const CORRECT = { key: "c", label: "Correct", title: "Set the position, direction, height or time" };

/** Each but CORRECT toggles: on photos that all have its value, it sets `off`. */
const ACTIONS = [
  { key: "p", label: "Pin", field: "decision", value: "pin", off: "", said: ["Pinned", "Unpinned"], title: "Always select it" },
  { key: "x", label: "Exclude", field: "decision", value: "exclude", off: "", said: ["Excluded", "Stopped excluding"], title: "Never select it" },
  CORRECT,
  OK_TO_SHARE,
  { key: "h", label: "Hide", field: "is_hidden", value: true, off: false, said: ["Hid", "Stopped hiding"], title: "Keep it from viewers, exports and shared pages" },
  { key: "r", label: "Reference", field: "is_reference", value: true, off: false, said: ["The subject is now defined by", "The subject is no longer defined by"], title: "Let it define the subject", single: true },
  USE_ANYWAY,
];

const undoable = [];
const isOn = (action, photos) => photos.every(action.test ?? ((photo) => photo[action.field] === action.value));
const send = (body) => api(`${page.api}decisions/`, { method: "POST", body });

export const actionsFor = (photos) =>
  ACTIONS.filter(({ single, suits }) => (!single || photos.length === 1) && (!suits || photos.some(suits)));

/** Resolves to true once the change is saved and on screen. */
export function decide(action, photos) {
  if (action === CORRECT) return openCorrection(photos);
  return attempt(async () => {
    const wasOn = isOn(action, photos);
    const answer = await send({ ids: photos.map(({ id }) => id), [action.field]: wasOn ? action.off : action.value });
    const said = `${action.said[Number(wasOn)]} ${counted(photos.length, "photo")}`;
    undoable.push({ said, calls: answer.undo });
    await refresh({ eager: true });
    toast(`${said}.`, { label: "Undo", run: undo });
    return true;
  });
}

function undo() {
  const last = undoable.pop();
  if (!last) return toast("There is nothing to undo.");
  return attempt(async () => {
    try {
      for (const call of last.calls) await send(call);
    } catch (error) {
      if (!error.status) undoable.push(last);
      throw error;
    }
    await refresh({ eager: true });
    toast(`Undone: ${last.said.toLowerCase()}.`, undoable.length && { label: "Undo more", run: undo });
  });
}

export function drawActions(parent, photos, run, { withKeys }) {
  const actions = actionsFor(photos);
  const button = (action) => {
    const hint = withKeys && el("kbd", { "aria-hidden": "true" }, action.key.toUpperCase());
    return el("button", { class: "compact", title: action.title, "aria-keyshortcuts": withKeys && action.key, onclick: () => run(action) }, action.label, hint);
  };
  const buttons = reconcile(parent, actions, (action) => action.key, button);
  actions.forEach((action, index) => (buttons[index].ariaPressed = action === CORRECT ? null : `${isOn(action, photos)}`));
}

function drawBulk() {
  const count = tickedPhotos().length;
  document.getElementById("bulk").hidden = !count;
  if (!count) return;
  document.getElementById("bulk-count").textContent = `${counted(count, "photo")} ticked`;
  const run = async (action) => (await decide(action, tickedPhotos())) && untickAll();
  drawActions(document.getElementById("bulk-actions"), tickedPhotos(), run, { withKeys: false });
}

if (page.canEdit) {
  on("ticks", drawBulk);
  document.getElementById("bulk-clear").addEventListener("click", untickAll);
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input:not([type=checkbox], [type=range])")) return;
    if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z") undo();
  });
}
