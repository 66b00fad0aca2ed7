// The read-only link, and approving the photos that it shows.
import { api } from "../../shared/api.js";
import { OK_TO_SHARE, decide } from "./decisions.js";
import { on, page, store } from "../state/store.js";
import { attempt, toast } from "../toast.js";
import { counted } from "../words.js";

const dialog = document.getElementById("share");
const approve = document.getElementById("approve-picks");
const part = (name) => document.getElementById(`share-${name}`);
const unapprovedPicks = () => store.picks.filter((pick) => !pick.is_approved);

function link(method) {
  return attempt(async () => {
    const answer = await api(`${page.api}share/`, { method });
    part("url").value = answer?.url ?? "";
    part("copy").textContent = "Copy";
    part("link").hidden = !answer?.url;
    part("create").hidden = Boolean(answer?.url);
    if (method === "DELETE") toast("That link no longer works.");
  });
}

function drawApprovals() {
  const approved = [...store.photos.values()].filter((photo) => photo.is_approved && !photo.is_hidden);
  document.getElementById("approved-count").textContent = `The link shows ${counted(approved.length, "photo")}`;
  approve.hidden = !unapprovedPicks().length;
  approve.textContent = `Add ${counted(unapprovedPicks().length, "selected photo")}`;
}

for (const button of document.querySelectorAll("[data-open-share]")) {
  button.addEventListener("click", () => {
    drawApprovals();
    dialog.showModal();
    link("GET");
  });
}
approve.addEventListener("click", () => decide(OK_TO_SHARE, unapprovedPicks()));
part("create").addEventListener("click", () => link("POST"));
part("revoke").addEventListener("click", () => link("DELETE"));
on("data", () => dialog.open && drawApprovals());
