// The budget slider, drawn over the curve of coverage against budget.
import { api } from "../../shared/api.js";
import { byId, svg } from "../../shared/dom.js";
import { percent } from "../../shared/words.js";
import { on, page, refresh, store } from "../state/store.js";
import { inTurn, remember, showFailure } from "../deciding/undo.js";

const LEAST_RANGE = 24;
const slider = byId("budget");
let isHeld = false;
let moves = 0;

const presentBudget = () => store.selection.budget ?? store.picks.length;

/** The share of what the crowd saw that this many picks show, if the run worked it out. */
function shareSeen(picks) {
  const curve = store.selection.budget_curve;
  return curve[Math.min(picks, curve.length) - 1];
}

/** The largest budget worth offering: past a few times the present one, the curve is flat. */
export function budgetRange() {
  const { stages } = store.selection;
  const now = presentBudget();
  return Math.max(now, Math.min(Math.max(LEAST_RANGE, 3 * now), stages[0]?.out ?? 0), 2);
}

function showShare(picks) {
  const share = page.period ? null : shareSeen(picks);
  byId("seen").textContent = share ? `${percent(share)} of what the crowd saw` : "";
}

function draw() {
  if (isHeld) return;
  const { budget, budget_curve: curve, stages } = store.selection;
  showShare(store.picks.length === stages[2]?.out ? store.picks.length : 0);
  if (!slider) return;
  byId("budget-control").hidden = !store.picks.length;
  slider.max = budgetRange();
  slider.value = presentBudget();
  byId("budget-value").textContent = slider.value;
  byId("budget-auto").ariaPressed = `${budget == null}`;
  const points = curve.slice(0, slider.max).map((share, index) => `${(100 * index) / (slider.max - 1)},${20 - 20 * share}`);
  const area = points.length ? `0,20 ${points.join(" ")} 100,${20 - 20 * shareSeen(slider.max)} 100,20` : "";
  byId("budget-spark").replaceChildren(svg("polygon", { points: area }));
}

const send = (budget) => api(page.api, { method: "PATCH", body: { budget } });

/** A save that a later move has overtaken is skipped. */
function save(budget) {
  const move = ++moves;
  inTurn(async () => {
    if (move !== moves) return;
    const before = store.selection.budget;
    const isSaved = await send(budget).catch(showFailure);
    if (isSaved && budget !== before) remember("Changed the budget", [() => send(before)]);
    await refresh({ eager: true });
    isHeld = move !== moves;
    draw();
  });
}

slider?.addEventListener("input", () => {
  isHeld = true;
  byId("budget-value").textContent = slider.value;
  showShare(slider.valueAsNumber);
});
slider?.addEventListener("change", () => save(slider.valueAsNumber));
byId("budget-auto")?.addEventListener("click", () => save(store.selection.budget ? null : slider.valueAsNumber));
// Dragging back to where it began fires no change.
slider?.addEventListener("pointerup", () => slider.valueAsNumber === presentBudget() && (isHeld = false));
on("data", draw);
