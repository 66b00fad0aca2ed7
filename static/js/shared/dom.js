// Finding, building and updating elements.

export const byId = (id) => document.getElementById(id);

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

/** Builds an SVG element, as `el` does an HTML one. */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

/** A menu's options, from `[value, label]` pairs. */
export function menuOptions(pairs, chosen) {
  return pairs.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
}

/** Writes only a change, so that a screen reader does not repeat a live region. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows `text` in the element, which is hidden when there is none. */
export function say(id, text) {
  byId(id).hidden = !text;
  setText(byId(id), text || "");
}

/** Puts `items` in `parent`, reusing each child whose key is the same, so focus and pictures stay. */
export function reconcile(parent, items, keyOf, build) {
  const existing = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const wanted = items.map((item) => {
    const key = keyOf(item);
    const child = existing.get(key) ?? build(item);
    existing.delete(key);
    child.dataset.key = key;
    return child;
  });
  for (const child of existing.values()) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
  return wanted;
}

/** Shows the controls of class `needs-script`. A page calls it once they all work. */
export function revealControls() {
  for (const each of document.querySelectorAll(".needs-script")) each.classList.remove("needs-script");
}

/** The data that a template passed with `json_script`. */
export function pageData(id) {
  return JSON.parse(byId(id).textContent);
}

/** This page's address, with those of `values` that are set as its query. */
export function urlOf(values) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return query ? `?${query}` : location.pathname;
}
