// A blurred copy is made when it is first wanted, so a busy server may refuse it at first.
const PAUSE_MS = 3000;
const MOST_RETRIES = 3;

/** Asks again for each picture in `parent` that fails to load, or has failed already. */
export function retryPictures(parent) {
  const retries = new WeakMap();
  function retry(picture) {
    const count = (retries.get(picture) ?? 0) + 1;
    retries.set(picture, count);
    if (count <= MOST_RETRIES) setTimeout(() => picture.setAttribute("src", picture.src), count * PAUSE_MS);
  }
  parent.addEventListener("error", ({ target }) => retry(target), true);
  [...parent.querySelectorAll("img")].filter((each) => each.complete && !each.naturalWidth).forEach(retry);
}
