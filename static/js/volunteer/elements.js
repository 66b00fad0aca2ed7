export const byId = (id) => document.getElementById(id);

/** Writes only a change, so that a screen reader does not repeat a live region. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows the picture at `url`, or nothing. Setting the same source again would make it blink. */
export function setPicture(image, url) {
  image.hidden = !url;
  if (url && image.getAttribute("src") !== url) image.src = url;
}
