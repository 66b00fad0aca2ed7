// The page behind a campaign's shared link.
import { api } from "../shared/api.js";
import { byId, el, say } from "../shared/dom.js";
import { campaign, describeError, taskName } from "./campaign.js";
import { groupOf, nameOf, pairList, situation } from "./situation.js";

const PAUSE_MS = 30_000;
const view = situation({ newRow, onAnswer: ({ summary }) => say("headline", summary), onClick: open, pauseMs: PAUSE_MS });
let opened;

function newRow(task) {
  const name = el("button", { class: "row-title", onclick: () => open(task) });
  const facts = el("p", { class: "muted small" });
  function update(latest) {
    task = latest;
    name.replaceChildren(el("span", {}, nameOf(task)));
    facts.replaceChildren(groupOf(task) ?? task.summary);
  }
  return { row: el("li", {}, el("div", {}, name, facts)), update };
}

async function open(task) {
  opened = task;
  say("place-name", taskName(task));
  byId("place-answers").replaceChildren(pairList([...view.pairsOf(task), ["Coverage", task.summary]]));
  byId("place-photos").replaceChildren();
  say("place-note", "Loading its photos…");
  byId("place").showModal();
  try {
    const photos = await api(`${campaign.api}tasks/${task.id}/photos/`);
    if (opened !== task) return;
    say("place-note", !photos.length && "No photo of it has been shared.");
    byId("place-photos").replaceChildren(...photos.map(tile));
  } catch (error) {
    say("place-note", `Its photos did not load. ${describeError(error)}`);
  }
}

function tile({ thumbnail, large, credit, licence }, at) {
  const picture = el("img", { src: thumbnail, alt: `Photo ${at + 1}`, loading: "lazy" });
  return el("li", {}, el("a", { href: large, target: "_blank" }, picture), el("p", {}, `${credit}, ${licence}`));
}
