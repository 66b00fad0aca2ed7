// Previews a list of places, and imports it once it has no errors.
import { api } from "../shared/api.js";
import { byId, el, menuOptions, say } from "../shared/dom.js";
import { coordinates, counted, number } from "../shared/words.js";
import { campaign, describeError, taskName } from "./campaign.js";
import { taskMap } from "./task-map.js";

const MAX_LISTED = 200;
const RESULTS = { create: ["New", "good"], update: ["Update", "warn"], keep: ["No change", ""], repeat: ["Repeated row", ""] };

const input = byId("file");
const places = taskMap();
let chosen;
let choices = {}; // The sheet, the encoding and the projection, once a person has set them.
let latest = 0;

function send(file, preview) {
  const body = new FormData();
  body.append("file", file);
  body.append("preview", preview);
  for (const [name, value] of Object.entries(choices)) body.append(name, value);
  return api(`${campaign.api}import/`, { method: "POST", body });
}

function choose(file) {
  if (!file) return;
  chosen = file;
  choices = {};
  byId("epsg").value = "";
  offerChoices({});
  preview();
}

async function preview() {
  const [file, turn] = [chosen, (latest += 1)];
  show({}, `Reading ${file.name}…`);
  try {
    // A copy, so that what is imported is what was previewed, even if the file is saved again.
    const copy = new File([await file.arrayBuffer()], file.name);
    if (turn !== latest) return;
    chosen = copy;
    const plan = await send(copy, true);
    if (turn === latest) offer(plan);
  } catch (error) {
    if (turn === latest) refuse(error);
  }
}

function offerChoices({ sheet, sheets = [], encoding, encodings, needs_projection: needsProjection }) {
  byId("epsg-choice").hidden = !needsProjection && !choices.epsg;
  byId("sheet").replaceChildren(...menuOptions(sheets.map((name) => [name, name]), sheet));
  byId("sheet-choice").hidden = sheets.length < 2;
  const known = Object.entries(encodings ?? {});
  byId("encoding").replaceChildren(...menuOptions(encodings?.[encoding] ? known : [["", encoding], ...known], encoding));
  byId("encoding-choice").hidden = !encoding;
}

function offer(plan) {
  const parts = [[plan.created, "new"], [plan.updated, "to update"], [plan.unchanged, "unchanged"]];
  const summary = parts.filter(([count]) => count).map(([count, what]) => `${number(count)} ${what}`);
  offerChoices(plan);
  show(plan, `${chosen.name}: ${summary.join(", ")}`);
  const changes = plan.created + plan.updated;
  byId("actions").hidden = changes === 0;
  Object.assign(byId("import"), { textContent: `Import ${counted(changes, "task")}`, disabled: false });
}

function refuse(error) {
  const plan = error.body?.errors ? error.body : {};
  const count = plan.errors?.length;
  if (count) offerChoices(plan); // Otherwise they stay, so that a bad choice can be taken back.
  show(plan, count ? `${chosen.name}: ${counted(count, "error")} to fix` : `${chosen.name} was not imported`);
  if (error.body?.code === "unknown_projection") byId("epsg-choice").hidden = false;
  const advice = plan.needs_projection
    ? "The positions are not in degrees. Give their projection below."
    : "Nothing is imported until every row is right. Fix the file, and choose it again.";
  say("problem", count ? advice : describeError(error));
}

function show(plan, verdict) {
  const { rows = [], errors = [] } = plan;
  byId("verdict").textContent = verdict;
  byId("guide").hidden = rows.length + errors.length > 0;
  byId("actions").hidden = true;
  say("problem", "");
  const notes = [
    ["Only one sheet or layer is imported at a time. Left out", plan.left_out_sheets],
    ["Columns kept with each task", plan.attribute_columns],
    ["Columns that are not used", plan.ignored_columns],
    ["Rows left out as units, totals or notes", plan.skipped_rows],
  ];
  const note = ([label, items]) => (items?.length ? el("li", { class: "notice" }, `${label}: ${items.join(", ")}.`) : []);
  byId("notes").replaceChildren(...notes.flatMap(note));
  const lines = [...errors.slice(0, MAX_LISTED).map(errorLine), ...mostNotable(rows).map(line)];
  byId("rows").hidden = lines.length === 0;
  byId("rows").tBodies[0].replaceChildren(...lines);
  const unlisted = rows.length + errors.length - lines.length;
  say("rest", unlisted && `And ${number(unlisted)} more.`);
  places.show(rows);
  places.fit();
}

function mostNotable(rows) {
  const order = ["update", "create", "repeat", "keep"];
  return order.flatMap((action) => rows.filter((row) => row.action === action)).slice(0, MAX_LISTED);
}

function errorLine(error) {
  return el("tr", {}, el("td", {}, error.row), el("td", { colspan: 2, class: "danger" }, error.message), el("td", {}, el("span", { class: "badge bad" }, "Error")));
}

function line(row) {
  const [label, tone] = RESULTS[row.action];
  const changes = [row.moved && `moves ${row.moved}`, ...row.changes.filter((name) => name !== "lat" && name !== "lon")];
  return el(
    "tr",
    { onmouseenter: () => places.highlight(row), onmouseleave: () => places.highlight(null) },
    el("td", {}, row.row),
    el("td", {}, taskName(row)),
    el("td", {}, coordinates(row), row.shape && el("div", { class: "muted" }, shapeText(row))),
    el("td", {}, el("span", { class: `badge ${tone}` }, label), el("div", { class: "muted" }, changes.filter(Boolean).join(", "))),
  );
}

function shapeText({ shape, sides }) {
  return shape.type.endsWith("Polygon") ? `Footprint, ${counted(sides, "wall")}` : `Line, ${counted(sides, "side")}`;
}

function takeChoice() {
  choose(input.files[0]);
  input.value = ""; // Or choosing the mended file again would not count as a change.
}

takeChoice(); // On a slow link, a file can be chosen before this script arrives.
input.addEventListener("change", takeChoice);
for (const name of ["sheet", "encoding"]) {
  byId(name).addEventListener("change", ({ target }) => {
    choices[name] = target.value;
    preview();
  });
}
byId("epsg-choice").addEventListener("submit", (event) => {
  event.preventDefault();
  choices.epsg = byId("epsg").value;
  preview();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  choose(event.dataTransfer.files[0]);
});
byId("import").addEventListener("click", async ({ target }) => {
  Object.assign(target, { textContent: "Importing…", disabled: true });
  try {
    await send(chosen, false);
    location.assign(campaign.page);
  } catch (error) {
    refuse(error);
  }
});
