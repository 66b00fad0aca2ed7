// The public page and its embed: the time-lapse, and one photo at a time, large.
import { byId, pageData } from "../shared/dom.js";
import { retryPictures } from "./retrying.js";

const items = [...(byId("gallery")?.children ?? [])];
const part = (name) => byId(`lightbox-${name}`);
let at = 0;

function show(index) {
  at = (index + items.length) % items.length;
  part("picture").src = items[at].querySelector("a").href;
  part("caption").textContent = items[at].textContent;
}

items.forEach((item, index) => {
  item.querySelector("a").addEventListener("click", (event) => {
    event.preventDefault();
    show(index);
    byId("lightbox").showModal();
  });
});
part("previous")?.addEventListener("click", () => show(at - 1));
part("next")?.addEventListener("click", () => show(at + 1));
byId("lightbox")?.addEventListener("keydown", ({ key }) => show(at + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)));

/** The photos are there already, so a time-lapse that cannot be shown leaves a whole page. */
async function showTimeLapse() {
  const { mountPlayer } = await import("../series/player.js");
  byId("player").hidden = !(await mountPlayer(byId("player"), pageData("page")));
}

if (items.length) retryPictures(byId("gallery"));
if (byId("player")) showTimeLapse().catch(() => {});
