// The volunteer's page: ties guidance, the camera, picking and the queue together.
import { api } from "../api.js";
import { prepareCamera } from "./camera.js";
import { problemText } from "./corrections.js";
import { startGuide } from "./guide.js";
import { IS_DESK } from "./link.js";
import { showList } from "./list.js";
import { forgetPages, keepForOffline } from "./offline.js";
import { loadQueue, photos, remove } from "./photos.js";
import { addFiles, chosenIn, droppedIn } from "./picking.js";
import { startSending } from "./sender.js";
import { startSensors } from "./sensors.js";
import { followRows, introduce, notes, page } from "./session.js";
import { queueOf } from "./status.js";
import { fill, gettext, ngettext } from "./text.js";
import { toast } from "./toast.js";

const part = (id) => document.getElementById(id);
const app = part("app");
const queueLoaded = loadQueue();

function showView(view) {
  app.dataset.view = view;
  for (const tab of document.querySelectorAll("[data-show]"))
    tab.setAttribute("aria-pressed", tab.dataset.show === view);
}

function agree() {
  if (app.dataset.agreed) return;
  app.dataset.agreed = "yes";
  notes({ agreed: page.licence });
  introduce({ agrees: true }).catch(() => {}); // It goes with the first photo if there is no signal.
}

async function pick(named) {
  if (!named.length) return;
  agree();
  showView("photos");
  await queueLoaded;
  const count = await addFiles(named);
  const text = ngettext(
    "%(count)s photo had been added before",
    "%(count)s photos had been added before",
    count,
  );
  if (count) toast({ tone: "", text: fill(text, { count }) });
}

function takeFiles() {
  // The filter opens a phone's gallery, but a desktop's dialog would hide HEIC files behind it.
  if (IS_DESK) part("pick-photos").removeAttribute("accept");
  for (const input of document.querySelectorAll("#pick-photos, #pick-files, #pick-folder")) {
    input.onchange = () => pick(chosenIn(input));
    pick(chosenIn(input)); // Whatever was chosen while the scripts were loading.
  }
  const markDrag = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    app.classList.toggle("dragging", isOver);
  };
  addEventListener("dragover", markDrag(true));
  addEventListener("dragleave", markDrag(false));
  addEventListener("drop", markDrag(false));
  addEventListener("drop", async (event) => pick(await droppedIn(event.dataTransfer)));
  addEventListener("beforeunload", (event) => queueOf([...photos.values()]).isSafe || event.preventDefault());
}

function saveNickname(nickname) {
  for (const input of document.querySelectorAll("[name=nickname]")) input.value = nickname;
  introduce({ nickname }).catch(() => {});
}

async function deleteEverything() {
  if (!confirm(gettext("Delete all your photos, in every task on this site? This cannot be undone."))) return;
  try {
    await api("/api/v1/me/", { method: "DELETE" });
  } catch (error) {
    return alert(problemText(error));
  }
  await Promise.all([...photos.values()].map(remove));
  await forgetPages();
  localStorage.clear();
  location.assign("/explore/");
}

document.addEventListener("click", ({ target }) => {
  const { show, opens, closes } = target.closest("[data-show], [data-opens], [data-closes]")?.dataset ?? {};
  if (show) showView(show);
  if (opens) part(opens).click();
  if (closes) part(closes).close();
});
part("agree").onclick = () => {
  agree();
  startSensors();
};
part("open-about").onclick = () => part("about").showModal();
part("delete-me")?.addEventListener("click", deleteEverything);
for (const input of document.querySelectorAll("[name=nickname]")) {
  input.onchange = () => saveNickname(input.value);
  if (input.value !== input.defaultValue) saveNickname(input.value); // Typed while this was loading.
}
if (notes().agreed === page.licence) app.dataset.agreed = "yes";
takeFiles();
showList();
prepareCamera();
await queueLoaded;
startGuide();
followRows();
startSending();
part("loading").remove();
for (const button of document.querySelectorAll("[data-needs-script]")) button.disabled = false;
keepForOffline();
