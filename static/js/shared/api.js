// Calls to the server's API, as the signed-in user or the volunteer that the cookies name.

const LONGEST_CALL_MS = 60_000;

export class ApiError extends Error {
  constructor(status, body) {
    const problems = Object.values(body ?? {}).flat().filter((each) => typeof each === "string");
    super(body?.detail ?? (problems.join(" ") || `The server answered ${status}.`));
    this.status = status;
    this.code = body?.code;
    this.body = body;
  }
}

export function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.body.dataset.csrf;
}

/** Sends `body` as a form if it is FormData, else as JSON. Throws ApiError on a refusal. */
export async function api(url, { method = "GET", body, signal, submission } = {}) {
  const headers = { "X-CSRFToken": csrfToken() };
  if (submission) headers["X-Submission"] = submission;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  if (!(body instanceof FormData)) signal ??= abortAfter(LONGEST_CALL_MS); // A file may take far longer.
  const response = await fetch(url, { method, headers, body, signal });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? await response.json() : null;
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

/** The reader is signed out or has lost access, or what they asked for has gone. */
export const isShutOut = (error) => [401, 403, 404].includes(error.status);

/** A request on a dead link may never fail by itself. `AbortSignal.timeout` needs iOS 16. */
export function abortAfter(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}
