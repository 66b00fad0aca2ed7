// The volunteer's page: ties guidance, the camera, picking and the queue together.
import { byId, revealControls } from "../shared/dom.js";
import { toast } from "../shared/toast.js";
import { prepareCamera } from "./adding/camera.js";
import { addFiles, chosenIn, droppedIn } from "./adding/picking.js";
import { keepBriefed } from "./briefing.js";
import { askToErase } from "./erasing.js";
import { startGuide } from "./guidance/guide.js";
import { startSensors } from "./guidance/sensors.js";
import { prepareLanguageSwitch } from "./language.js";
import { showList, showNewest } from "./my-photos/list.js";
import { isSafeToLeave } from "./my-photos/status.js";
import { keepForOffline } from "./offline.js";
import { loadPart } from "./parts.js";
import { loadQueue } from "./photos.js";
import { prepareReports } from "./reports/menu.js";
import { loadReports } from "./reports/outbox.js";
import { followRows } from "./rows.js";
import { IS_DESK } from "./sending/link.js";
import { startSending } from "./sending/sender.js";
import { introduce, page, recall, remember } from "./session.js";
import { openSheet } from "./sheets.js";
import { fill, ngettext } from "./text.js";

const app = byId("app");

function showView(view) {
  app.dataset.view = view;
  for (const tab of document.querySelectorAll("[data-show]")) {
    tab.setAttribute("aria-pressed", tab.dataset.show === view);
  }
}

function agree() {
  if (app.dataset.agreed) return;
  app.dataset.agreed = "yes";
  remember({ agreed: page.licence });
  introduce({ agrees: true });
}

async function pick(named) {
  if (!named.length) return;
  agree();
  showView("photos");
  showNewest();
  const count = await addFiles(named);
  const text = ngettext("%(count)s photo had been added before", "%(count)s photos had been added before", count);
  if (count) toast({ text: fill(text, { count }) });
}

function takeChosenFiles() {
  // The filter opens a phone's gallery, but a desktop's dialog would hide HEIC files behind it.
  if (IS_DESK) byId("pick-photos").removeAttribute("accept");
  for (const input of document.querySelectorAll("#pick-photos, #pick-files, #pick-folder")) {
    input.onchange = () => pick(chosenIn(input));
    pick(chosenIn(input)); // Whatever was chosen while the scripts were loading.
  }
}

function takeDroppedFiles() {
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, async (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      app.classList.toggle("dragging", type === "dragover");
      if (type === "drop") pick(await droppedIn(event.dataTransfer));
    });
  }
}

function takeNickname() {
  const inputs = document.querySelectorAll("[name=nickname]");
  const save = (nickname) => {
    for (const input of inputs) input.value = nickname;
    introduce({ nickname });
  };
  for (const input of inputs) input.onchange = () => save(input.value);
  const typedEarly = [...inputs].find((input) => input.value !== input.defaultValue);
  if (typedEarly) save(typedEarly.value);
}

function wireButtons() {
  document.addEventListener("click", ({ target }) => {
    const { show, opens, closes } = target.closest("[data-show], [data-opens], [data-closes]")?.dataset ?? {};
    if (show) showView(show);
    if (opens) byId(opens).click();
    if (closes) byId(closes).close();
  });
  byId("agree").onclick = () => {
    agree();
    startSensors();
  };
  byId("open-about").onclick = () => openSheet(byId("about"));
  byId("delete-me")?.addEventListener("click", askToErase);
  prepareLanguageSwitch((text) => toast({ tone: "bad", text }));
}

if (recall().agreed === page.licence) app.dataset.agreed = "yes";
// On an iPhone, only a browser inside another app has HTTPS but no service worker.
byId("inside-an-app").hidden = IS_DESK || !isSecureContext || "serviceWorker" in navigator;
await Promise.all([loadQueue(), loadReports()]);
showList();
startGuide();
prepareReports();
followRows();
keepBriefed();
startSending();
takeNickname();
takeChosenFiles();
takeDroppedFiles();
prepareCamera();
wireButtons();
addEventListener("beforeunload", (event) => {
  if (!isSafeToLeave()) event.preventDefault();
});
byId("loading").remove();
revealControls();
if ((await keepForOffline()) && page.hasUploadedMap) (await loadPart("kept-map")).keepMap();
