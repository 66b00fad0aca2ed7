// The form for something that the team should hear of at once.
import { byId, menuOptions } from "../../shared/dom.js";
import { route } from "../guidance/route.js";
import { currentFix } from "../guidance/sensors.js";
import { BESIDE_M, byDistance } from "../guidance/targets.js";
import { page } from "../session.js";
import { onSheetSubmit, openSheet } from "../sheets.js";
import { distance, gettext, shortened } from "../text.js";
import { keepTyped } from "./drafts.js";
import { addReport } from "./outbox.js";

const MOST_OFFERED = 8;
const dialog = byId("urgent");
const { note, task: where } = dialog.querySelector("form").elements;
let offered = [];

/** The target that guidance names may be streets away, so only one that they stand beside is taken for granted. */
function offerTargets() {
  const fix = currentFix();
  offered = fix ? byDistance(route.around, fix).slice(0, MOST_OFFERED) : [];
  const targets = offered.map(({ id, title, metres }) => [id, `${shortened(title)} · ${distance(metres)}`]);
  const here = ["", fix ? gettext("Where I am now") : gettext("I will say where")];
  where.replaceChildren(...menuOptions([here, ...targets], offered[0]?.metres < BESIDE_M ? offered[0].id : ""));
  note.required = !fix;
}

export function openUrgent() {
  if (!page.task) offerTargets();
  openSheet(dialog);
}

keepTyped(note, "urgent");
onSheetSubmit(dialog, () => {
  const target = page.task ?? offered.find(({ id }) => id === where.value);
  const { lat = null, lon = null } = currentFix() ?? {};
  const said = note.value.trim();
  const request = target
    ? { url: `/api/v1/tasks/${target.id}/findings/`, body: { urgent: true, note: said } }
    : { url: `${page.apiUrl}proposals/`, body: { urgent: true, note: said, lat, lon } };
  addReport({ kind: "urgent", title: target?.title, said, ...request });
});
