// Opens dialogs so that the phone's Back closes the top one instead of leaving the page.
// While any is open, the history has one extra entry.

let opened = [];
let isGoingBack = false;

function matchHistory() {
  opened = opened.filter((dialog) => dialog.open);
  if (isGoingBack) return;
  if (opened.length && !history.state?.isSheet) history.pushState({ isSheet: true }, "");
  if (!opened.length && history.state?.isSheet) {
    isGoingBack = true;
    history.back();
  }
}

export function openSheet(dialog) {
  if (dialog.open) return;
  dialog.showModal();
  dialog.addEventListener("close", matchHistory, { once: true });
  opened.push(dialog);
  matchHistory();
}

/** Calls `act` once for the sheet's form, and closes and empties it, unless `act` returns false. */
export function onSheetSubmit(dialog, act) {
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    if (!dialog.open || act(event) === false) return;
    dialog.close();
    event.target.reset();
  };
}

addEventListener("popstate", () => {
  if (!isGoingBack) opened.at(-1)?.close();
  isGoingBack = false;
  matchHistory();
});
history.replaceState(null, ""); // The page may have been reloaded under a dialog.
