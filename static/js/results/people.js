// The task's volunteers: whose photos are whose, and blocking.
import { api } from "../shared/api.js";
import { byId, el, reconcile } from "../shared/dom.js";
import { toast } from "../shared/toast.js";
import { counted } from "../shared/words.js";
import { allPhotos, emit, on, page } from "./state/store.js";
import { inTurn, remember, showFailure } from "./deciding/undo.js";
import { clearFilters, view } from "./state/view.js";

const panel = byId("people-panel");
const note = (text) => panel.replaceChildren(el("p", { class: "empty" }, text));

export const volunteerNames = new Map();

async function load() {
  if (!panel.children.length) note("Loading…");
  const answer = await api(`${page.api}volunteers/`).catch(() => null);
  if (!answer) return note("The volunteers could not be loaded.");
  for (const { id, name } of answer.volunteers) volunteerNames.set(id, name);
  emit("people");
  if (answer.volunteers.length) reconcile(panel, answer.volunteers, JSON.stringify, row);
  else note("No one has joined yet.");
}

function row({ id, name, photos, selected, is_blocked: blocked }) {
  const verb = blocked ? "Unblock" : "Block";
  const setBlocked = async (value) => {
    await api(`${page.api}volunteers/${id}/`, { method: "PUT", body: { is_blocked: value } });
    await load();
  };
  const block = () => inTurn(async () => {
    await setBlocked(!blocked);
    remember(`${verb}ed ${name}`, [() => setBlocked(blocked)]);
    toast({ text: blocked ? `${name} can send photos again.` : `${name} can send no more photos. Those already here stay until you hide them.` });
  }).catch(showFailure);
  const showPhotos = () => clearFilters({ volunteer: id, tab: "photos" });
  return el(
    "div",
    { class: "person" },
    el(
      "div",
      {},
      el("strong", {}, name), " ", blocked && el("span", { class: "badge bad" }, "Blocked"),
      el("p", { class: "small muted" }, `${counted(photos, "photo")}, ${selected} selected`),
    ),
    photos > 0 && el("button", { class: "compact quiet", "aria-label": `Photos by ${name}`, onclick: showPhotos }, "Photos"),
    page.canEdit && blocked !== null && el("button", { class: "compact", "aria-label": `${verb} ${name}`, onclick: block }, verb),
  );
}

function hasNameless() {
  return allPhotos().some(({ volunteer, credit }) => volunteer && !credit && !volunteerNames.has(volunteer));
}

if (page.isTeam) on("data view", () => (view.tab === "people" || hasNameless()) && load());
