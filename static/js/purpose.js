// Fits a task's or a campaign's form to the purpose that is chosen.
const { form } = document.getElementById("id_purpose");

function explain() {
  for (const part of form.querySelectorAll("[data-purpose]")) part.hidden = part.dataset.purpose !== form.purpose.value;
}

form.purpose.addEventListener("change", () => {
  explain();
  // The suggested budget suits a survey; a model or a series needs as many photos as it needs.
  if (form.purpose.value !== "survey" && form.budget.value === form.budget.defaultValue) form.budget.value = "";
});
explain();
