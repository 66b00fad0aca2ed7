// A link to a video or an archive that a worker may first have to make.
import { ApiError } from "../shared/api.js";
import { el, setText } from "../shared/dom.js";
import { causeOf } from "../shared/failures.js";

const ASK_AGAIN_MS = 1000;
const BEING_MADE = 202;

/** `urlOf` gives the address at the time of the click. `status` is told how it goes. */
export function downloadButton(label, urlOf, status) {
  let isWaiting = false;
  const button = el("button", { class: "compact", type: "button" }, label);
  button.addEventListener("click", async () => {
    if (isWaiting) return;
    isWaiting = true;
    const url = urlOf();
    try {
      while (!(await isReady(url))) {
        setText(status, "Making it. A long series takes a minute or two…");
        await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
      }
      el("a", { href: url, download: true }).click();
      setText(status, "");
    } catch (error) {
      setText(status, causeOf(error));
    }
    isWaiting = false;
  });
  return button;
}

async function isReady(url) {
  const response = await fetch(url);
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => null));
  await response.body.cancel(); // The browser's own download then fetches it, without holding it in memory.
  return response.status !== BEING_MADE;
}
