// The 3D tab: whether the picks join, where one more photo is needed, and the preview.
import { abortAfter, api } from "../../shared/api.js";
import { byId, el, say, setText } from "../../shared/dom.js";
import { causeOf } from "../../shared/failures.js";
import { counted } from "../../shared/words.js";
import { linkTiles, tile, tileState } from "../photos/tiles.js";
import { on, page, store } from "../state/store.js";
import { setView } from "../state/view.js";
import { capital } from "../words.js";
import { drawGaps, drawPlan, showGap } from "./marks.js";

const BUILDING_MS = 1000;
const IDLE_MS = 5000; // A teammate may start a build, which changes no photo.
const LONGEST_READ_MS = 30_000;

const part = (name) => byId(`model-${name}`);
const known = (ids) => ids.map((id) => store.photos.get(id)).filter(Boolean);
const named = (ids) => known(ids).map((photo) => el("li", {}, tile(photo), photo.file));
let answer, timer, drawn, refusal;
let latest = 0;

async function ask(method = "GET") {
  clearTimeout(timer);
  const number = ++latest;
  try {
    const read = await api(`${page.api}model/`, { method, signal: abortAfter(LONGEST_READ_MS) });
    if (number === latest) answer = read;
    if (method !== "GET") refusal = null;
  } catch (error) {
    // The page's own status tells of a read that failed.
    if (method !== "GET") refusal = causeOf(error);
  }
  if (number === latest) timer = setTimeout(poll, answer?.preview?.state === "building" ? BUILDING_MS : IDLE_MS);
  if (answer) draw();
}

const poll = () => document.hidden || ask();

function draw() {
  const { verdict, groups, gaps, preview } = answer;
  const strays = preview?.left_out ?? [];
  const tiles = known([...groups.flat(), ...gaps.flatMap((gap) => gap.between), ...strays]).map(tileState);
  const state = JSON.stringify([gaps, groups, strays, tiles]);
  if (state !== drawn) {
    drawn = state;
    part("gaps").replaceChildren(...gaps.map(gapRow));
    part("group-list").replaceChildren(...groups.flatMap((ids, at) => [el("p", { class: "small" }, `Group ${at + 1}`), el("ul", { class: "named-tiles" }, named(ids))]));
    part("stray-list").replaceChildren(...named(strays));
    drawGaps(gaps);
  }
  setText(part("verdict"), verdict);
  say("model-headline", gaps.length ? `3D has ${counted(gaps.length, "gap")}` : "");
  part("groups").hidden = groups.length < 2;
  part("strays").hidden = !strays.length;
  drawPreview(preview);
}

function gapRow(gap) {
  const locate = gap.lat != null && el("button", { class: "compact", onclick: () => showGap(gap) }, "Show on the map");
  const words = el("p", {}, el("b", {}, "One more photo between these two."), ` ${capital(gap.why)}.`);
  return el("li", {}, known(gap.between).map(tile), el("div", {}, words, locate));
}

function drawPreview(preview) {
  const [isBuilding, isBuilt] = ["building", "built"].map((state) => preview?.state === state);
  setText(part("state"), preview?.summary ?? answer.how_to_install ?? "COLMAP builds a quick, sparse model of the picks.");
  say("model-error", refusal ?? preview?.error);
  part("progress").hidden = !isBuilding;
  if (preview?.total) Object.assign(part("progress"), { max: preview.total, value: preview.done });
  else part("progress").removeAttribute("value");
  part("built").hidden = !isBuilt;
  if (isBuilt && part("plan").getAttribute("src") !== preview.plan_url) part("plan").src = preview.plan_url;
  part("placed").hidden = !preview?.bounds;
  part("unplaced").hidden = Boolean(preview?.bounds);
  drawPlan(part("on-map").checked ? preview : null);
  if (!page.canEdit) return;
  part("build").hidden = isBuilding;
  setText(part("build"), preview ? "Build again" : "Build a preview");
  say("model-discard", isBuilding ? "Stop" : isBuilt && "Remove");
}

linkTiles(part("panel"));
part("headline").addEventListener("click", () => setView({ tab: "model" }));
part("on-map").addEventListener("change", draw);
part("build")?.addEventListener("click", () => ask("POST"));
part("discard")?.addEventListener("click", () => ask("DELETE"));
on("data", () => ask());
document.addEventListener("visibilitychange", () => store.coverage && poll());
