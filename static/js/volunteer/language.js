// Switches the language without leaving the page for a request that may fail.
import { ApiError } from "../shared/api.js";
import { deadline, problemText } from "./sending/link.js";

export function prepareLanguageSwitch(showProblem) {
  const form = document.querySelector("form.language");
  form.onsubmit = async (event) => {
    event.preventDefault();
    const body = new FormData(form);
    body.set("language", event.submitter.value);
    body.delete("next"); // Without it, Django answers 204.
    try {
      const headers = { Accept: "application/json" };
      const response = await fetch(form.action, { method: "POST", headers, body, signal: deadline() });
      if (!response.ok) throw new ApiError(response.status, null);
      location.reload();
    } catch (error) {
      showProblem(problemText(error));
    }
  };
}
