// Every change made on this page, in order, and taking the last one back.
import { clearToast, toast } from "../../shared/toast.js";
import { describeReport } from "../../shared/words.js";
import { page, refresh } from "../state/store.js";

const undoable = [];
let queue = Promise.resolve();

/** Changes go one at a time, so that an undo never overtakes the change that it is meant for. */
export function inTurn(change) {
  const done = queue.then(change);
  queue = done.catch(() => {});
  return done;
}

/** With no answer, the request may still have got through. */
export const failureOf = (error) => (error.status ? error.message : "There is no connection, so this may not have been saved.");

export const showFailure = (error) => toast({ text: failureOf(error) });

/** Each of `steps` is a function that sends one request of the undo. */
export function remember(said, steps) {
  undoable.push({ said, steps });
}

/** Says what the server's report holds, once it is on screen. `verb` comes before "3 photos". */
export async function announce(verb, report, asked, sendUndo) {
  const { said, text } = describeReport(verb, report, asked);
  if (report.undo.length) remember(said, report.undo.map((body) => () => sendUndo(body)));
  await refresh({ eager: true });
  toast({ text, action: report.undo.length && { label: "Undo", run: undo } });
}

function undo() {
  return inTurn(undoLast).catch(showFailure);
}

async function undoLast() {
  const last = undoable.at(-1);
  if (!last) return toast({ text: "There is nothing to undo." });
  const notes = new Set();
  try {
    while (last.steps.length) {
      for (const { text } of (await last.steps[0]())?.notes ?? []) notes.add(`${text}.`);
      last.steps.shift();
    }
  } catch (error) {
    // After a lost connection or a busy server, the rest can be tried again.
    if ([400, 404, 409].includes(error.status)) undoable.pop();
    throw error;
  }
  undoable.pop();
  await refresh({ eager: true });
  const said = last.said.charAt(0).toLowerCase() + last.said.slice(1);
  toast({ text: [`Undone: ${said}.`, ...notes].join(" "), action: undoable.length && { label: "Undo more", run: undo } });
}

document.addEventListener("pointerdown", ({ target }) => target.closest(".toast") || clearToast());
document.addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  const isTyping = event.target.matches("input:not([type=checkbox], [type=range]), #correct *");
  if (page.canEdit && isUndo && !isTyping && !event.repeat) undo();
});
