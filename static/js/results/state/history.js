// Coverage over time, fetched only for a time series or while the charts are open.
import { api } from "../../shared/api.js";
import { emit, on, page, store } from "./store.js";
import { view } from "./view.js";
import { periodName } from "../words.js";

/** Returns a function that fetches `path` anew whenever the results have moved on. */
export function perRun(path, take) {
  let loaded;
  return async () => {
    const version = `${store.selection.run} ${store.photos.size}`;
    if (version === loaded) return;
    loaded = version;
    const answer = await api(`${page.api}results/${path}/`).catch(() => null);
    if (version !== loaded) return;
    if (!answer) loaded = null;
    take(answer);
  };
}

export const timeline = { covered: [], periods: [], state: "loading" };

/** The coverage of the period on show, or of all the task's photos. */
export function coverageOnShow() {
  const period = timeline.periods.find((each) => each.period === view.period);
  const { states, headline, gaps, sideless } = period ?? store.coverage.all_periods ?? {};
  if (states?.length !== store.coverage.sectors.length) return store.coverage;
  return {
    ...store.coverage,
    headline: period ? `${periodName(view.period, page.period)}: ${headline.toLowerCase()}` : headline,
    gaps,
    sideless,
    sectors: store.coverage.sectors.map((sector, index) => ({ ...sector, state: states[index], photos: null })),
  };
}

const load = perRun("history", (answer) => {
  Object.assign(timeline, answer, { state: answer ? "ready" : "failed" });
  emit("history");
});

on("data view", () => store.selection && (page.period || view.tab === "charts") && load());
