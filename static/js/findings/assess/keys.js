// The keyboard. A letter is a shortcut only while no text is being typed.
import { byId } from "../../shared/dom.js";
import { campaign } from "../../campaigns/campaign.js";
import { moveQuestion, pressDigit, useTheirs } from "./grade.js";
import { cancelMark, isPanning, movePhoto, startMark, zoom } from "./stage.js";

const TAKES_TEXT = "input:not([type=radio], [type=checkbox]), select";

/** `move` goes a number of tasks on. */
export function listenToKeys(move) {
  const betweenTasks = { j: () => move(1), k: () => move(-1) };
  const betweenQuestions = { arrowup: () => moveQuestion(-1), arrowdown: () => moveQuestion(1) };
  const onTask = {
    arrowleft: () => movePhoto(-1),
    arrowright: () => movePhoto(1),
    z: () => zoom(),
    ...(campaign.canEdit && { ...betweenQuestions, a: useTheirs, m: startMark, enter: () => byId("save").click() }),
  };

  function actionFor({ key, code, target }) {
    const name = key.toLowerCase();
    if (name === "escape") return leave;
    if (target.matches(TAKES_TEXT)) return target.matches("#grade input") && betweenQuestions[name];
    if (byId("target").hidden) return betweenTasks[name];
    if (name === "enter" && target.matches("a, button, summary")) return null;
    if (name.startsWith("arrow") && isPanning()) return null;
    // By its place too, as a French keyboard's top row gives digits only with Shift.
    const digit = /^[1-9]$/.test(key) ? key : code.match(/^Digit([1-9])$/)?.[1];
    return digit ? () => pressDigit(Number(digit)) : (betweenTasks[name] ?? onTask[name]);
  }

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!(event.repeat && event.key === "Enter")) action();
  });

  // After a click, Enter saves. A button that was reached with Tab keeps its own Enter.
  addEventListener("click", (event) => {
    if (event.detail && document.activeElement.matches(".assess button:not(.pin)")) byId("name").focus({ preventScroll: true });
  });
}

function leave() {
  cancelMark();
  zoom(false);
  byId("name").focus({ preventScroll: true });
}
