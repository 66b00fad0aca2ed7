// A time series: the slider through its periods.
import { byId } from "../../shared/dom.js";
import { timeline } from "../state/history.js";
import { on, page } from "../state/store.js";
import { setView, view } from "../state/view.js";
import { periodName } from "../words.js";

const slider = byId("period");

const nameOf = (period) => periodName(period, page.period);

/** The slider's last stop shows every period at once. */
function drawSlider() {
  const { periods } = timeline;
  const at = periods.findIndex((each) => each.period === view.period);
  byId("periods").hidden = !periods.length;
  slider.max = periods.length;
  slider.value = at < 0 ? periods.length : at;
  slider.ariaValueText = at < 0 ? `All ${page.period}s` : nameOf(view.period);
  byId("period-name").textContent = slider.ariaValueText;
}

slider.addEventListener("input", () => setView({ period: timeline.periods[slider.valueAsNumber]?.period ?? "" }));
on("history view", drawSlider);
