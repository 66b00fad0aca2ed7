// The side that was clicked: what it has, and for an editor, the switch that says it is not needed.
import { api } from "../../shared/api.js";
import { byId, setText } from "../../shared/dom.js";
import { clearToast, toast } from "../../shared/toast.js";
import { coverageOnShow } from "../state/history.js";
import { on, page, refresh, store } from "../state/store.js";
import { view } from "../state/view.js";
import { capital, sideKey, sideState } from "../words.js";

const button = byId("side-switch");
const chosen = () => store.coverage && coverageOnShow().sectors.find((side) => sideKey(side) === view.sector);

function draw() {
  const side = chosen();
  byId("chosen-side").hidden = !side;
  if (!side) return;
  setText(byId("side-name"), capital(side.full_name));
  setText(byId("side-state"), capital(sideState(side)));
  button.hidden = !page.canEdit || store.coverage.kind === "view";
  setText(button, side.why_not_needed ? "Switch on" : "Switch off");
}

button.addEventListener("click", async () => {
  // Not `disabled`, which would take the focus away.
  if (button.ariaBusy) return;
  const side = chosen();
  button.ariaBusy = "true";
  try {
    await api(`${page.api}sides-off/${side.sector}/`, { method: side.why_not_needed ? "DELETE" : "PUT" });
    clearToast();
    await refresh({ eager: true });
  } catch (error) {
    toast({ text: error.status ? error.message : "No connection, so the side was not changed.", tone: "bad" });
  }
  button.ariaBusy = null;
});
on("data view history", draw);
