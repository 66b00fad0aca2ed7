// What each stage kept, the clusters' legend, and the strip of picks.
import { byId, el, reconcile, say } from "../../shared/dom.js";
import { counted, number } from "../../shared/words.js";
import { allPhotos, on, page, store } from "../state/store.js";
import { linkTiles, tile, tileState } from "../photos/tiles.js";
import { currentPicks, setView, shown, toggleFilter, view } from "../state/view.js";
import { periodStart, sideOf, standingOf, tint } from "../words.js";

const MOST_IN_STRIP = 40;
const strip = byId("strip");
const photosWhere = (test) => allPhotos().filter((photo) => !photo.is_hidden && test(photo));

/** Each as `{ cluster, letter, size }`, in order. */
export function clusters() {
  const found = new Map();
  for (const { cluster, cluster_letter: letter } of photosWhere((photo) => photo.cluster != null)) {
    if (!found.has(cluster)) found.set(cluster, { cluster, letter, size: 0 });
    found.get(cluster).size += 1;
  }
  return [...found.values()].sort((a, b) => a.cluster - b.cluster);
}

function drawStages() {
  const [prefilter, viewpoints, visual] = store.selection.stages;
  const sizes = clusters().map(({ size }) => size);
  const inClusters = sizes.reduce((sum, size) => sum + size, 0);
  const knowsAll = page.isTeam || store.photos.size >= prefilter?.in;
  const inDoubt = photosWhere((photo) => photo.outcome === "needs_review" && !photo.unverified).length > 0;
  const some = inClusters < viewpoints?.out ? `kept, ${number(inClusters)} ` : "";
  const clustered = inClusters ? `${some}in ${counted(sizes.length, "cluster")}` : "kept, none clustered";
  const stages = visual && prefilter.in ? [
    [prefilter.in, "received", "Photos that the last run saw"],
    [prefilter.out, inDoubt ? "may meet the terms" : "meet the terms", "Stage I: format, time, distance, height and resolution"],
    [viewpoints.out, knowsAll ? clustered : "clustered", "Stage II: spectral clustering of viewpoints"],
    [visual.out, "selected", "Stage III: an independent set of the match graph"],
  ] : [];
  if (store.coverage.kind === "view") stages.splice(2, 1); // A station has one viewpoint.
  const rows = stages.map(([count, label, title]) => {
    const row = el("li", { title }, el("b", {}, number(count)), " ", el("span", {}, label));
    row.style.setProperty("--share", count / prefilter.in);
    return row;
  });
  byId("stages").replaceChildren(...rows);
  say("failure", store.selection.failure);
}

/** Says why sides are still missing although there are good photos. */
function drawSidelessNote() {
  const overhead = photosWhere((photo) => photo.looks === "down").length;
  const unplaced = photosWhere((photo) => photo.lat == null && photo.sector == null && photo.is_usable).length;
  const showNoSide = (count, which) => count && `${counted(count, "photo")} ${which}, which show${count === 1 ? "s" : ""} no side.`;
  const note = [showNoSide(overhead, "from straight above"), showNoSide(unplaced, "with no position")].filter(Boolean).join(" ");
  const hasGaps = store.coverage.sectors.some((sector) => sector.state === "missing");
  say("sideless", hasGaps && note);
}

function drawLegend() {
  const legend = byId("legend");
  const all = clusters();
  const chip = ({ cluster, letter, size }) => {
    const label = `Cluster ${letter}, ${counted(size, "photo")}`;
    const onclick = () => toggleFilter("cluster", `${cluster}`);
    return el("button", { class: `chip ${tint(cluster)}`, title: label, "aria-label": label, onclick }, letter);
  };
  const key = () => el("span", { class: "key" }, "not usable");
  const chips = reconcile(legend, [...all, null], JSON.stringify, (each) => (each ? chip(each) : key()));
  all.forEach(({ cluster }, index) => (chips[index].ariaPressed = `${view.cluster === `${cluster}`}`));
  legend.hidden = !all.length || store.coverage.kind === "view";
}

function pickItem(pick) {
  const period = page.period && pick.period && el("span", { class: "caption" }, periodStart(pick.period, page.period));
  const name = sideOf(pick, store.coverage);
  const isAlwaysTheSame = period && store.coverage.kind === "view";
  return el("li", {}, tile(pick), isAlwaysTheSame ? null : el("span", { class: "caption", title: name }, name), period || null);
}

function emptyStrip() {
  if (!page.isTeam) return "No selected photo has been shared yet.";
  if (!store.photos.size) return "No photos yet. Invite volunteers or add your own, and the best ones appear here.";
  const has = (standing) => photosWhere((photo) => standingOf(photo) === standing).length;
  if (has("pending")) return "The photos are being checked.";
  if (has("unsent")) return "The pictures are still on the device that they were added from. They are sent when its page is opened again.";
  return "Nothing is selected yet. Open a photo to see why it was left out.";
}

function drawStrip() {
  const picks = currentPicks();
  const first = picks.slice(0, MOST_IN_STRIP);
  byId("picks-title").textContent = picks.length ? `${number(picks.length)} selected` : "Selected";
  if (!picks.length) return strip.replaceChildren(el("li", { class: "note muted" }, emptyStrip()));
  const onclick = () => setView({ outcome: "selected", tab: "photos" });
  const more = () => el("li", { class: "note" }, el("button", { onclick }, "See all"));
  const items = reconcile(
    strip,
    picks.length > first.length ? [...first, null] : first,
    (pick) => (pick ? `${tileState(pick)} ${sideOf(pick, store.coverage)}` : "more"),
    (pick) => (pick ? pickItem(pick) : more()),
  );
  first.forEach((pick, index) => items[index].classList.toggle("faded", view.tab !== "review" && !shown.set.has(pick)));
}

linkTiles(strip);
on("data", drawStages);
on("data", drawSidelessNote);
on("data view", () => {
  if (!store.selection) return;
  drawLegend();
  drawStrip();
});
on("focus", (photo) => {
  if (photo?.rank && !strip.matches(":hover")) strip.querySelector(".lit")?.scrollIntoView({ block: "nearest", inline: "nearest" });
});
