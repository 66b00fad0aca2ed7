// What every page does with its forms, and with data-confirm, data-copy and data-print buttons.
// The style sheet hides those buttons unless this has run, so nothing is deleted unasked.
document.documentElement.classList.add("scripted");

addEventListener("error", ({ target }) => {
  if (target instanceof HTMLScriptElement) document.documentElement.classList.add("script-failed");
}, true);

// The browser can point at a wrong value only in a section that is open.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// A form that the server turned down opens at its first error.
document.addEventListener("DOMContentLoaded", () => {
  const errors = [...document.querySelectorAll("form .errorlist")];
  if (!errors.length) return;
  document.title = `Error: ${document.title}`;
  for (const error of errors) error.closest("details")?.setAttribute("open", "");
  const [first] = errors;
  // A screen reader reads what has the focus, and a field is described by its error.
  const field = first.id && document.querySelector(`:is(input, select, textarea)[aria-describedby~="${first.id}"]`);
  const alert = document.createElement("div");
  alert.setAttribute("role", "alert");
  alert.tabIndex = -1;
  first.replaceWith(alert);
  alert.append(first);
  history.scrollRestoration = "manual";
  (field || alert).focus({ preventScroll: true });
  alert.scrollIntoView({ block: "center" });
});

// Back refills a form, but not its hidden fields: the drawn shape, and the token by which the server knows a repeat.
const hiddenFields = () => [...document.querySelectorAll("[data-is-fresh] [type=hidden]")];
document.addEventListener("submit", ({ target }) => {
  if ("isFresh" in target.dataset) history.replaceState({ sent: hiddenFields().map(({ value }) => value) }, "");
});
// This event comes before the page's own scripts read the fields.
document.addEventListener("readystatechange", () => {
  if (!history.state?.sent || performance.getEntriesByType("navigation")[0].type !== "back_forward") return;
  hiddenFields().forEach((field, at) => (field.value = history.state.sent[at]));
}, { once: true });

// The second click of a double click sends no form again, and presses no button that has moved under the pointer.
let firstClicked;
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail === 1) firstClicked = button;
  if (event.detail < 2 || !button) return;
  if (button === firstClicked && !button.matches("form[method=post] :not([type=button])")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target) || event.target.closest("button")) menu.open = false;
  }
  const button = event.target.closest("[data-confirm], [data-copy], [data-print]");
  if (!button) return;
  if ("confirm" in button.dataset && !confirm(button.dataset.confirm)) event.preventDefault();
  if ("print" in button.dataset) print();
  if ("copy" in button.dataset) {
    const input = document.getElementById(button.dataset.copy);
    input.select();
    await navigator.clipboard.writeText(input.value);
    button.textContent = "Copied";
  }
});

// A menu is a <details>, which the browser closes neither on Escape nor when Tab leaves it.
document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector("details.menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
document.addEventListener("keyup", ({ key, target }) => {
  if (key !== "Tab") return;
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
});
