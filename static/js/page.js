// Behaviour that any page gets from an attribute: data-confirm, data-copy and data-print.
// The style sheet hides those buttons unless this has run, so nothing is deleted unasked.
document.documentElement.classList.add("scripted");

addEventListener("error", ({ target }) => {
  if (target instanceof HTMLScriptElement) document.documentElement.classList.add("script-failed");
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
