// Just enough of a browser for the queue's modules. A test imports this before them.
import "fake-indexeddb/auto";

const notes = new Map();
const page = { apiUrl: "/api/v1/tasks/1/", join: { token: "link" }, keepOut: [] };

Object.assign(globalThis, {
  window: globalThis,
  addEventListener() {},
  matchMedia: () => ({ matches: false }),
  gettext: (text) => text,
  ngettext: (one, many, count) => (count === 1 ? one : many),
  interpolate: (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name]),
  document: {
    cookie: "csrftoken=token",
    documentElement: { lang: "en" },
    addEventListener() {},
    querySelectorAll: () => [],
    getElementById: () => ({ textContent: JSON.stringify(page) }),
  },
});
// Newer versions of Node have their own, which cannot be assigned to.
Object.defineProperties(globalThis, {
  navigator: { value: {} },
  localStorage: { value: { getItem: (key) => notes.get(key) ?? null, setItem: (key, value) => notes.set(key, value) } },
});

export const { apiUrl } = page;

/** The server's row for a photo of which only the record has come. */
export function rowOf({ id }, values = {}) {
  const verdict = { status: "passed", message: "Meets the task's terms", checks: [] };
  return { id, verdict, outcome: "pending", has_preview: false, has_original: false, original_wanted: true, ...values };
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 2));
}
