// What each target asks of a volunteer besides photos: its questions, and a station's direction and reference.
// The page keeps this for the targets near the volunteer and those that they have photographed.
import { api } from "../shared/api.js";
import { pause } from "./clock.js";
import { route } from "./guidance/route.js";
import { photosHere } from "./rows.js";
import { deadline } from "./sending/link.js";
import { join, page, recall, remember } from "./session.js";

const FRESH_MS = 120_000;
const RETRY_MS = 5000;
const TICK_MS = 500;
const listeners = [];
// A task's page holds its own briefing, but may be an old copy.
const remembered = recall().briefing;
let briefing = remembered && (!page.task || remembered.as_of > page.briefing.as_of) ? remembered : page.briefing;

/** As {title, questions, facing, reference_url}, or as much of that as is known. */
export function briefingOf(task) {
  const { form, ...rest } = briefing.tasks[task] ?? {};
  return { ...rest, questions: briefing.forms[form] ?? [] };
}

export const referenceUrls = () => Object.values(briefing.tasks).flatMap((each) => each.reference_url ?? []);

/** The task that a photo is for, as far as the page knows. */
export const taskOf = ({ row, entry }) => page.task?.id ?? (row ? row.task : (entry?.browser?.task ?? entry?.beside));

function tell(listener) {
  listener({ hasReferences: referenceUrls().length > 0, hasQuestions: briefing.forms.some((form) => form.length) });
}

/** Calls `listener` now, and after each change. */
export function followBriefing(listener) {
  listeners.push(listener);
  tell(listener);
}

function wantedTasks() {
  const onRoute = route.guidance?.route.map((spot) => spot.task) ?? [];
  const around = route.around.map(({ id }) => id);
  const photographed = photosHere().sort((a, b) => b.addedAt - a.addedAt).map(taskOf);
  const ids = [page.task?.id, route.guidance?.task, ...onRoute, ...around, ...photographed];
  return [...new Set(ids.filter(Boolean))].slice(0, page.limits.briefed);
}

export async function keepBriefed() {
  let asked = page.task ? [page.task.id] : [];
  let staleAt = page.task ? Date.now() + FRESH_MS : 0;
  for (;;) {
    await pause(TICK_MS);
    const wanted = wantedTasks();
    const isDue = Date.now() > staleAt || wanted.some((id) => !asked.includes(id));
    if (document.hidden || route.refusal || !wanted.length || !isDue) continue;
    try {
      await join();
      const query = new URLSearchParams(wanted.map((id) => ["task", id]));
      briefing = await api(`${page.apiUrl}briefing/?${query}`, { signal: deadline() });
      [asked, staleAt] = [wanted, Date.now() + FRESH_MS];
      remember({ briefing });
      listeners.forEach(tell);
    } catch {
      await pause(RETRY_MS);
    }
  }
}
