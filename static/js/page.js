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

document.addEventListener("click", async (event) => {
  // The second click of a double click sends no form again.
  if (event.detail > 1 && event.target.closest("form[method=post] button:not([type=button])")) return event.preventDefault();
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
