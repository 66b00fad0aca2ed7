// A point task whose photos all stand on its pin offers to become a station.
import { api } from "../../shared/api.js";
import { byId } from "../../shared/dom.js";
import { toast } from "../../shared/toast.js";
import { on, page, store } from "../state/store.js";

const form = byId("station-offer");
const DECLINED = `station-declined:${page.api}`;

function draw() {
  const offer = store.stationOffer;
  form.hidden = !offer || DECLINED in localStorage;
  form.heading.hidden = form.heading.disabled = offer?.heading_deg != null;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { stationOffer: offer } = store;
  const station = { ...offer, heading_deg: offer.heading_deg ?? Number(form.heading.value) };
  try {
    await api(page.api, { method: "PATCH", body: { station } });
    location.reload(); // A station's page has other links.
  } catch (error) {
    toast({ text: error.status ? error.message : "No connection, so the task was not changed.", tone: "bad" });
  }
});
form.decline.addEventListener("click", () => {
  localStorage.setItem(DECLINED, "");
  draw();
});
on("data", draw);
