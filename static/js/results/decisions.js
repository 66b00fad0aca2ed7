// The requester's word on one photo or many, and taking it back.
import { api } from "../api.js";
import { el } from "../dom.js";
import { openCorrection } from "./corrections.js";
import { on, page, refresh } from "./store.js";
import { tickedPhotos, untickAll } from "./ticks.js";
import { reconcile } from "./tiles.js";
import { attempt, toast } from "./toast.js";
import { counted } from "./words.js";

/** Each one toggles: on photos that all have its value, it sets `off`. */
export const ACTIONS = [
  { key: "p", label: "Pin", field: "decision", value: "pin", off: "", said: ["Pinned", "Unpinned"], title: "Always select it" },
  { key: "x", label: "Exclude", field: "decision", value: "exclude", off: "", said: ["Excluded", "Stopped excluding"], title: "Never select it" },
  { key: "a", label: "Accept", field: "decision", value: "accept", off: "", said: ["Accepted", "Stopped accepting"], title: "Let it compete, whatever the checks say" },
  { key: "s", label: "Approve", field: "is_approved", value: true, off: false, said: ["Approved", "Withdrew approval of"], title: "Show it on shared and public pages" },
  { key: "h", label: "Hide", field: "is_hidden", value: true, off: false, said: ["Hid", "Stopped hiding"], title: "Keep it from viewers, exports and shared pages" },
  { key: "r", label: "Reference", field: "is_reference", value: true, off: false, said: ["The subject is now defined by", "The subject is no longer defined by"], title: "Let it define the subject", single: true },
];

const undoable = [];
const isOn = (action, photos) => photos.every((photo) => photo[action.field] === action.value);
const send = (body) => api(`${page.api}decisions/`, { method: "POST", body });

/** Resolves to true once the change is saved and on screen. */
export function decide(action, photos) {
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

/** Fills `parent` with a button for each action on the photos that `photosNow` gives. */
export function drawActions(parent, photosNow, run, { withKeys }) {
  const photos = photosNow();
  const actions = ACTIONS.filter((action) => !action.single || photos.length === 1);
  const correct = { key: "c", label: "Correct", title: "Set the position, direction, height or time" };
  const button = (action) => {
    const onclick = () => (action === correct ? openCorrection(photosNow()) : run(action));
    const hint = withKeys && el("kbd", { "aria-hidden": "true" }, action.key.toUpperCase());
    return el("button", { class: "compact", title: action.title, "aria-keyshortcuts": withKeys && action.key, onclick }, action.label, hint);
  };
  const buttons = reconcile(parent, [...actions, correct], (action) => action.key, button);
  actions.forEach((action, index) => (buttons[index].ariaPressed = `${isOn(action, photos)}`));
}

function drawBulk() {
  const count = tickedPhotos().length;
  document.getElementById("bulk").hidden = !count;
  if (!count) return;
  document.getElementById("bulk-count").textContent = `${counted(count, "photo")} ticked`;
  const run = async (action) => (await decide(action, tickedPhotos())) && untickAll();
  drawActions(document.getElementById("bulk-actions"), tickedPhotos, run, { withKeys: false });
}

if (page.canEdit) {
  on("ticks", drawBulk);
  document.getElementById("bulk-clear").addEventListener("click", untickAll);
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input:not([type=checkbox], [type=range])")) return;
    if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z") undo();
  });
}
