// The read-only link, and approving the photos that it shows.
import { api } from "../../shared/api.js";
import { byId } from "../../shared/dom.js";
import { toast } from "../../shared/toast.js";
import { counted } from "../../shared/words.js";
import { BLUR, OK_TO_SHARE, decide } from "./decisions.js";
import { allPhotos, on, page, store } from "../state/store.js";
import { showFailure } from "./undo.js";

const dialog = byId("share");
const approve = byId("approve-picks");
const part = (name) => byId(`share-${name}`);
const unapprovedPicks = () => store.picks.filter((pick) => !pick.is_approved);
const approved = () => allPhotos().filter((photo) => photo.is_approved && !photo.is_hidden);
const waiting = () => approved().filter((photo) => photo.blur_state === "waiting");
const link = (method) => requestLink(method).catch(showFailure);

async function requestLink(method) {
  const answer = await api(`${page.api}share/`, { method });
  part("url").value = answer?.url ?? "";
  part("open").href = part("url").value;
  part("embed").value = answer?.embed ?? "";
  part("copy").textContent = part("copy-embed").textContent = "Copy";
  part("link").hidden = !answer?.url;
  part("create").hidden = Boolean(answer?.url);
  if (method === "DELETE") toast({ text: "That link no longer works." });
}

function drawApprovals() {
  byId("approved-count").textContent = `The link shows ${counted(approved().length - waiting().length, "photo")}`;
  part("waiting").hidden = !waiting().length;
  part("waiting-count").textContent = `${counted(waiting().length, "photo")} to check for people first`;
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
part("check").addEventListener("click", () => decide(BLUR, waiting()));
part("create").addEventListener("click", () => link("POST"));
part("revoke").addEventListener("click", () => link("DELETE"));
on("data", () => dialog.open && drawApprovals());
