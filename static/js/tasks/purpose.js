// Fits a task's or a campaign's form to the purpose that is chosen.
// It is loaded ahead of the form's buttons and not deferred, so nothing is sent before it has run.
{
  const { purpose, budget } = document.getElementById("id_purpose").form;

  const follow = () => {
    for (const part of document.querySelectorAll("[data-purpose]")) part.hidden = part.dataset.purpose !== purpose.value;
  };
  // The suggested budget suits a survey; a 3D model or a time series has none by default.
  const dropBudget = () => {
    if (purpose.value !== "survey" && budget.value === budget.defaultValue) budget.value = "";
  };

  purpose.addEventListener("change", follow);
  purpose.addEventListener("change", dropBudget);
  follow();
  if (!purpose.selectedOptions[0].defaultSelected) dropBudget();
}
