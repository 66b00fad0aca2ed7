// When most photos wait for a value that the task checks, one press lets them all in.
import { byId } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { USE_ANYWAY, decide } from "./decisions.js";
import { allPhotos, on } from "../state/store.js";
import { clearFilters } from "../state/view.js";

const part = (name) => byId(`waiting-${name}`);
const waiting = () => allPhotos().filter((photo) => photo.outcome === "needs_review" && photo.awaits_review && !photo.unverified);

function draw() {
  const photos = waiting();
  const lack = photos.every((photo) => photo.lat == null) ? "no position" : "an unknown place, time or height";
  part("bar").hidden = !photos.length || photos.length < allPhotos().filter((photo) => photo.is_usable).length;
  part("count").textContent = `${counted(photos.length, "photo")} ${photos.length === 1 ? "has" : "have"} ${lack}.`;
}

part("use").addEventListener("click", async ({ currentTarget: button }) => {
  button.disabled = true;
  await decide(USE_ANYWAY, waiting());
  button.disabled = false;
});
part("review").addEventListener("click", () => clearFilters({ tab: "review" }));
on("data", draw);
