// The photos that wait for a task, or those sorted into one, and moving them by hand.
import { api } from "../shared/api.js";
import { byId, el, menuOptions, say, urlOf } from "../shared/dom.js";
import { counted, describeReport } from "../shared/words.js";
import { attempt, campaign, taskName } from "./campaign.js";
import { loadProgress } from "./progress.js";
import { taskMap } from "./task-map.js";

const NEAR_M = 2000;
const PAGE = 200;
const LARGEST_PAGE = 1000;
const source = byId("source");
const destination = byId("destination");
const places = taskMap({ onClick: chooseTask });
const cameras = L.layerGroup().addTo(places.map);
const renderer = L.svg();
let tasks = [];
let photos = [];
let next, isChanging;

const boxes = () => [...byId("photos").querySelectorAll("input")];
const selected = () => boxes().filter((box) => box.checked).map((box) => box.value);
const isAllTicked = () => !next && photos.length > 0 && selected().length === photos.length;
const isPlacing = () => byId("place")?.getAttribute("aria-pressed") === "true";

async function start() {
  ({ tasks } = await loadProgress());
  tasks.sort((first, second) => taskName(first).localeCompare(taskName(second), undefined, { numeric: true }));
  const options = (label) => el("optgroup", { label }, menuOptions(tasks.map((task) => [task.id, taskName(task)])));
  source.append(options("Sorted into"));
  destination?.append(options("Tasks"));
  source.value = new URLSearchParams(location.search).get("task") ?? "";
  source.disabled = false;
  places.show(tasks);
  await reload();
  fit();
}

async function reload() {
  const wanted = source.value;
  const page = await api(`${campaign.api}tray/${wanted && `?task=${wanted}`}`);
  if (wanted !== source.value) return;
  photos = [];
  cameras.clearLayers();
  byId("photos").replaceChildren();
  append(page);
}

function append(page) {
  next = page.next;
  photos.push(...page.results);
  byId("photos").append(...page.results.map(tile));
  byId("more").hidden = !next;
  const empty = source.value ? "No photo sent to the campaign is in this task." : "No photo is waiting. One that fits no task, or has no position, comes here.";
  say("nothing", photos.length === 0 && empty);
  showSelection();
}

/** A page that comes after the list was replaced is dropped. */
async function loadMore(pageSize) {
  const [url, list] = [next, photos];
  const larger = new URL(url);
  larger.searchParams.set("page_size", pageSize);
  const page = await api(larger);
  if (next === url && photos === list) append(page);
}

async function tickAll() {
  const [checked, list] = [!isAllTicked(), photos];
  while (next && photos === list) await loadMore(LARGEST_PAGE);
  if (photos !== list) return;
  for (const box of boxes()) box.checked = checked;
  showSelection();
}

function fit() {
  const around = source.value ? tasks.filter((task) => task.id === source.value) : tasks;
  // One photo from another country must not shrink the tasks to a dot.
  const isNear = (photo) => photo.lat !== null && around.some((task) => places.map.distance(places.position(task), places.position(photo)) < NEAR_M);
  places.fit([...around, ...photos.filter(isNear)]);
}

function tile(photo) {
  const box = campaign.canEdit && el("input", { type: "checkbox", value: photo.id, onchange: showSelection });
  const picture = photo.thumbnail_url
    ? el("img", { class: "picture", src: photo.thumbnail_url, alt: "", loading: "lazy" })
    : el("span", { class: "picture" }, "No picture yet");
  const isPlaced = photo.lat !== null;
  if (isPlaced) {
    const options = { renderer, radius: 6, className: "camera", bubblingMouseEvents: false };
    const marker = L.circleMarker(places.position(photo), options).bindTooltip(el("span", {}, photo.file));
    marker.on("click", () => box && box.click()).addTo(cameras);
  }
  const link = photo.thumbnail_url && el("a", { href: `/api/v1/photos/${photo.id}/large/`, target: "_blank", "aria-label": `Enlarge ${photo.file}` }, "Enlarge");
  const facts = [photo.credit, photo.local_taken_at?.slice(0, 16).replace("T", " ")].filter(Boolean);
  return el(
    "li",
    { onmouseenter: () => places.highlight(isPlaced && photo), onmouseleave: () => places.highlight(null) },
    el("label", {}, box, picture, el("span", { class: "name" }, photo.file)),
    el("p", {}, photo.placement),
    ["rejected", "needs_review"].includes(photo.outcome) && el("p", {}, el("a", { href: `/tasks/${photo.task}/?photo=${photo.id}` }, photo.reason)),
    el("p", {}, facts.map((fact) => `${fact} · `), link),
  );
}

function showSelection() {
  if (!campaign.canEdit) return;
  const count = selected().length;
  byId("move").hidden = count === 0;
  byId("assign").textContent = `Move ${counted(count, "photo")}`;
  byId("all").hidden = photos.length === 0;
  byId("all").textContent = isAllTicked() ? "Untick all" : "Tick all";
  if (count === 0) setPlacing(false);
}

function setPlacing(placing) {
  byId("place").setAttribute("aria-pressed", placing);
  byId("map").classList.toggle("placing", placing);
  if (placing) byId("map").scrollIntoView({ block: "nearest" });
}

function chooseTask(task) {
  if (selected().length) {
    destination.value = task.id;
    return;
  }
  source.value = task.id;
  source.dispatchEvent(new Event("change"));
}

/** `send` resolves to the server's report. */
async function change(verb, send) {
  if (isChanging) return;
  isChanging = true;
  const ids = selected();
  say("done", "");
  await attempt(async () => {
    const report = await send(ids);
    byId("done").className = `notice ${report.count && !report.notes.length ? "good" : "warn"}`;
    say("done", describeReport(verb, report, ids.length).text);
    byId("done").scrollIntoView({ block: "nearest" });
    await reload();
  });
  isChanging = false;
}

/** Each photo takes a request of its own, so a failure partway still reports how many were deleted. */
async function deleteEach(ids) {
  const gone = { text: "Already deleted, or no longer yours to delete", ids: [] };
  const report = { count: 0, notes: [] };
  for (const [at, id] of ids.entries()) {
    try {
      await api(`/api/v1/photos/${id}/`, { method: "DELETE" });
      report.count += 1;
    } catch (error) {
      if (error.status === 404) gone.ids.push(id);
      else if (!report.count) throw error;
      else {
        report.notes.push({ text: "Not deleted, as the server stopped taking requests", ids: ids.slice(at) });
        break;
      }
    }
  }
  if (gone.ids.length) report.notes.push(gone);
  return report;
}

function listenToEditor() {
  const post = (path, body) => api(campaign.api + path, { method: "POST", body });
  byId("all").addEventListener("click", () => attempt(tickAll));
  byId("move").addEventListener("submit", (event) => {
    event.preventDefault();
    const where = { automatic: { automatic: true }, tray: { task: null } }[destination.value] ?? { task: destination.value };
    change("Moved", (ids) => post("assignments/", { ids, ...where }));
  });
  byId("place").addEventListener("click", () => setPlacing(!isPlacing()));
  places.map.on("click", ({ latlng }) => {
    const { lat, lng: lon } = latlng.wrap();
    if (isPlacing()) change("Set the position of", (ids) => post("corrections/", { ids, lat, lon }));
  });
  byId("delete").addEventListener("click", () => {
    if (!confirm(`Delete ${counted(selected().length, "photo")} for good?`)) return;
    change("Deleted", deleteEach);
  });
}

source.addEventListener("change", () => {
  history.replaceState(null, "", urlOf({ task: source.value }));
  say("done", "");
  attempt(() => reload().then(fit));
});
byId("more").addEventListener("click", () => attempt(() => loadMore(PAGE)));
if (campaign.canEdit) listenToEditor();
attempt(start);
