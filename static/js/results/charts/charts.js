// The Charts tab: why the selection came out as it did.
import { byId, el } from "../../shared/dom.js";
import { darkMode } from "../../shared/paint.js";
import { counted, number, percent } from "../../shared/words.js";
import { budgetRange } from "../selection/budget.js";
import { graphDrawing } from "./graph.js";
import { perRun, timeline } from "../state/history.js";
import { lineChart } from "./line-chart.js";
import { drawEdges } from "../map/photo-map.js";
import { on, page, store } from "../state/store.js";
import { view } from "../state/view.js";
import { clock, periodName, wallClock } from "../words.js";

const WAITING = { loading: "Loading…", failed: "This could not be loaded." };
const onMap = byId("graph-on-map");
const graph = { edges: [], total: 0, state: "loading" };

const empty = (text) => el("p", { class: "empty small" }, text);

function budgetChart() {
  const points = store.selection.budget_curve.slice(0, budgetRange()).map((share, index) => [index + 1, share]);
  if (!points.length) return empty("The last run gave no such curve.");
  const marked = points[store.selection.stages[2].out - 1];
  const note = marked && `${marked[0]} selected: ${percent(marked[1])}`;
  return lineChart({ points, top: 1, xText: (count) => counted(count, "photo"), yText: percent, marked, note });
}

function historyChart() {
  if (timeline.state !== "ready") return empty(WAITING[timeline.state]);
  const shared = { top: store.coverage.sectors.length, yText: (sides) => number(sides, 1) };
  if (page.period && timeline.periods.length) {
    const names = new Map(timeline.periods.map(({ period }) => [wallClock(period), periodName(period, page.period)]));
    const points = timeline.periods.map(({ period, states }) => [wallClock(period), states.filter((state) => state === "covered").length]);
    return lineChart({ ...shared, points, xText: (at) => names.get(at) });
  }
  const points = timeline.covered.map(({ at, sides }) => [wallClock(at), sides]);
  return points.length ? lineChart({ ...shared, points, xText: clock, stepped: true }) : empty("No side is covered yet.");
}

function silhouetteChart() {
  const points = Object.entries(store.selection.silhouette).map(([k, score]) => [Number(k), score]);
  if (!points.length) return empty("Too few distinct positions to compare numbers of clusters.");
  const marked = points.reduce((best, point) => (point[1] > best[1] ? point : best));
  const bottom = points.some(([, score]) => score < 0) ? -1 : 0;
  const xText = (k) => counted(k, "cluster");
  return lineChart({ points, top: 1, bottom, xText, yText: (score) => score.toFixed(2), marked, note: `Highest: ${xText(marked[0])}` });
}

function knownEdges() {
  const edges = graph.edges.map((edge) => ({ ...edge, a: store.photos.get(edge.a), b: store.photos.get(edge.b) }));
  return edges.filter(({ a, b }) => a && b);
}

function graphChart() {
  if (graph.state !== "ready") return empty(WAITING[graph.state]);
  const edges = knownEdges();
  if (!edges.length) return empty("No two photos match yet.");
  const sample = edges.length < graph.total ? `A sample of ${number(edges.length)} from ` : "";
  const caption = `${sample}${counted(graph.total, "matching pair")}. Numbers are the selected photos.`;
  return el("div", {}, graphDrawing(edges, caption), el("p", { class: "small muted" }, caption));
}

function draw() {
  if (!store.selection) return;
  drawEdges(onMap.checked ? knownEdges() : []);
  if (view.tab !== "charts") return;
  const charts = { budget: budgetChart, history: historyChart, graph: graphChart, silhouette: silhouetteChart };
  for (const [name, build] of Object.entries(charts)) byId(`${name}-chart`).replaceChildren(build());
}

const loadGraph = perRun("graph", (answer) => {
  Object.assign(graph, answer, { state: answer ? "ready" : "failed" });
  draw();
});

onMap.addEventListener("change", draw);
darkMode.addEventListener("change", draw);
on("data view history", draw);
on("data view", () => store.selection && (view.tab === "charts" || onMap.checked) && loadGraph());
