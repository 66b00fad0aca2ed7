// Shows photos as they will leave the team, and lets an editor draw or lift what is blurred.
import { api } from "../shared/api.js";
import { byId, el, reconcile, say, svg } from "../shared/dom.js";
import { causeOf } from "../shared/failures.js";
import { number } from "../shared/words.js";
import { onBoxDrawn } from "./drawing.js";
import { retryPictures } from "./retrying.js";

const STRIP_PHOTOS = 40;
const dialog = byId("blur");
const part = (name) => byId(`blur-${name}`);
let ids = [];
let at = 0;
let copy, chosenId;
let unsaved = []; // Changes that have not reached the server, oldest first.
let queue = Promise.resolve();

const chosen = () => copy?.regions.find(({ id }) => id === chosenId);

/** Resolves to true if the button named `confirm` is pressed. Regions are saved as they change. */
export function reviewBlur(photoIds, confirm = "Done") {
  if (dialog.open) return Promise.resolve(false);
  ids = photoIds;
  part("confirm").textContent = confirm;
  part("confirm").disabled = true;
  for (const name of ["strip", "previous", "place", "next"]) part(name).hidden = ids.length < 2;
  part("strip").replaceChildren();
  say("blur-failure", "");
  unsaved = [];
  queue = Promise.resolve();
  dialog.returnValue = "";
  dialog.showModal();
  show(0).then(() => part("confirm").focus());
  return outcome();
}

/** Waits for changes that are still on their way at closing, and opens again if one then fails. */
async function outcome() {
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const [reviewed, isConfirmed, hadWarned] = [ids, dialog.returnValue === "confirmed", !part("failure").hidden];
  await saveInTurn();
  if (reviewed !== ids || hadWarned || part("failure").hidden) return isConfirmed;
  dialog.showModal();
  return outcome();
}

async function show(index) {
  at = (index + ids.length) % ids.length;
  const id = ids[at];
  copy = chosenId = null;
  part("place").textContent = `${number(at + 1)} of ${number(ids.length)}`;
  part("status").textContent = "Looking for people…";
  drawControls();
  try {
    await load(id);
  } catch (error) {
    if (id !== ids[at]) return;
    part("status").replaceChildren(causeOf(error), el("button", { onclick: () => show(at) }, "Try again"));
    if (ids.length > 1) drawStrip();
  }
}

/** Reads a photo's regions, or changes them, and draws the answer unless another photo is open by then. */
async function load(id, change) {
  const answer = await api(`/api/v1/photos/${id}/blur/`, change && { method: "PATCH", body: change });
  if (id !== ids[at]) return;
  // A photo that waits has no blurred copy yet, so its regions are painted over the sharp one.
  part("picture").src = answer.url ?? `/api/v1/photos/${id}/large/`;
  await part("picture").decode();
  if (id !== ids[at]) return;
  copy = answer;
  part("frame").style.setProperty("--shape", part("picture").naturalWidth / part("picture").naturalHeight);
  part("status").textContent = "";
  part("confirm").disabled = false;
  drawControls();
  if (ids.length > 1) drawStrip();
}

function save(change) {
  unsaved.push([ids[at], change]);
  saveInTurn();
}

/** One at a time, so that the last answer drawn is the last change made. */
function saveInTurn() {
  const changes = unsaved;
  return (queue = queue.then(() => saveAll(changes)));
}

async function saveAll(changes) {
  while (changes.length) {
    try {
      await load(...changes[0]);
    } catch (error) {
      // An EncodingError comes after the save: another picture took this one's place.
      if (error.name !== "EncodingError") {
        if (error.status < 500) changes.shift(); // It would be refused again.
        say("blur-failure", `That is not saved. ${causeOf(error)}`);
        return drawControls();
      }
    }
    changes.shift();
    say("blur-failure", "");
  }
}

function drawControls() {
  const region = chosen();
  const isWaiting = copy?.blur_state === "waiting";
  part("frame").hidden = !copy;
  part("frame").classList.toggle("unchecked", isWaiting);
  part("waiting").hidden = !isWaiting;
  part("checked").checked = false;
  part("help").hidden = Boolean(region);
  part("lift").hidden = !region;
  part("lift").textContent = region?.is_lifted ? "Blur this region again" : "Lift this region";
  const outlines = reconcile(part("regions"), copy?.regions ?? [], ({ id }) => id, outlineOf);
  copy?.regions.forEach(({ id, is_lifted: isLifted }, index) => {
    outlines[index].classList.toggle("lifted", isLifted);
    outlines[index].setAttribute("aria-pressed", id === chosenId);
    outlines[index].setAttribute("aria-label", `${isLifted ? "Lifted" : "Blurred"} region ${index + 1}`);
  });
}

function outlineOf({ id, outline }) {
  const polygon = svg("polygon", { points: outline.join(" "), role: "button", tabindex: 0 });
  polygon.addEventListener("keydown", ({ key }) => ["Enter", " "].includes(key) && choose(id));
  return polygon;
}

function choose(id) {
  chosenId = id === chosenId ? null : id;
  drawControls();
}

function drawStrip() {
  const first = at - (at % STRIP_PHOTOS);
  const shown = ids.slice(first, first + STRIP_PHOTOS);
  const button = (id) => {
    const picture = el("img", { src: `/api/v1/blurred/${id}/thumbnail/`, alt: "", loading: "lazy" });
    return el("button", { "aria-label": `Photo ${ids.indexOf(id) + 1}`, onclick: () => show(ids.indexOf(id)) }, picture);
  };
  const buttons = reconcile(part("strip"), shown, (id) => id, button);
  buttons.forEach((each, index) => (each.ariaPressed = `${first + index === at}`));
  if (copy?.url) buttons[at - first].firstChild.src = copy.url;
  buttons[at - first].scrollIntoView({ block: "nearest", inline: "nearest" });
}

retryPictures(part("strip"));
onBoxDrawn(part("regions"), (box) => save({ draw: [box] }), (tapped) => choose(tapped.dataset.key));
part("lift").addEventListener("click", () => {
  save({ [chosen().is_lifted ? "restore" : "lift"]: [chosenId] });
  choose(null);
});
part("checked").addEventListener("change", () => save({ is_checked: true }));
part("previous").addEventListener("click", () => show(at - 1));
part("next").addEventListener("click", () => show(at + 1));
// Every region must be on the server before the photo leaves it, so those that failed are sent again.
part("confirm").addEventListener("click", async ({ detail }) => {
  if (detail > 1) return; // A double click would pass over a refusal.
  const [reviewed, wasSaving] = [ids, unsaved.length > 0];
  await saveInTurn();
  if (reviewed !== ids) return; // The dialog has been opened on other photos since.
  if (!wasSaving || part("failure").hidden) dialog.close("confirmed");
});
dialog.addEventListener("keydown", ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && ids.length > 1) show(at + step);
});
