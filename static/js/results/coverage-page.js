// What an onlooker or a volunteer sees of a task: which sides still need photos.
import { api, isShutOut } from "../shared/api.js";
import { byId, pageData } from "../shared/dom.js";
import { createMap } from "../shared/map.js";
import { coverageView } from "./map/coverage.js";
import { showStatus } from "./state/status.js";

const PAUSE_MS = 2500;
const page = pageData("page");
const map = createMap(byId("map"), { zoomSnap: 0.1 }).setView(page.target, 18);
const draw = coverageView(map);
let isFitted = false;
map.zoomControl.setPosition("topright");

async function poll() {
  try {
    if (document.hidden && isFitted) return;
    const bounds = draw(await api(`${page.api}coverage/`));
    if (!isFitted) map.fitBounds(bounds.pad(0.15), { animate: false });
    isFitted = true;
    showStatus("current");
  } catch (error) {
    if (isShutOut(error) && isFitted) location.reload();
    showStatus("offline");
  } finally {
    setTimeout(poll, PAUSE_MS);
  }
}

poll();
