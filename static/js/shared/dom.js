/** Builds an element. Strings become text nodes, so users' words are never read as markup. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** Shows the controls of class `needs-script`. A page calls it once they all work. */
export function revealControls() {
  for (const each of document.querySelectorAll(".needs-script")) each.classList.remove("needs-script");
}

/** The data that a template passed with `json_script`. */
export function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}
