// The volunteer's answers, notes, urgent reports and proposed places: on the device, and on their way.
import { api } from "../../shared/api.js";
import { newId } from "../../shared/ids.js";
import { database } from "../database.js";
import { changed } from "../photos.js";
import { deadline, deleteIfThere, isRefusal, refusalText } from "../sending/link.js";
import { join, page } from "../session.js";

const transact = database("triselect-reports", ["reports"]);
// While the server fails on one report, photos and other reports get their turn.
const SERVER_FAULT_WAIT_MS = 15_000;

/**
 * Each report has:
 *
 *   kind             "answers", "note", "urgent", "place", or the "removal" of a note
 *   title, said      what it is about, and what it says
 *   id, url, body    the request. The id makes a repeat harmless.
 *   apiUrl, madeAt   the task or campaign on whose page it was made, and when
 *   task, photo      the ids of its subject, where it has them
 *   isKept           it is in the device's storage
 *   sentAt, receipt  when the server took it, and its answer
 *   refusal          why the server did not
 */
const reports = new Map();

const newestFirst = () => [...reports.values()].sort((a, b) => b.madeAt - a.madeAt);

/** This page's, newest first. */
export const reportsHere = () => newestFirst().filter((report) => report.apiUrl === page.apiUrl);

export const notesOn = (photoId) => newestFirst().filter((report) => report.photo === photoId);

export const waitingReports = () => newestFirst().filter((report) => !report.sentAt && !report.refusal);

/** Urgent ones first, then the oldest. */
export function nextReport() {
  const due = waitingReports().filter((report) => !(report.retryAt > Date.now()));
  return due.reverse().find((report) => report.kind === "urgent") ?? due[0];
}

export async function loadReports() {
  const stored = await transact("readonly", (tables) => tables.reports.getAll()).catch(() => []);
  // Whatever stopped one may have passed.
  for (const report of stored) reports.set(report.id, { ...report, refusal: null, retryAt: 0, failures: 0 });
}

/** With storage denied or full, the report is sent from memory and the page says to stay open. */
export async function updateReport(report, values) {
  if (!reports.has(report.id)) return;
  Object.assign(report, values);
  changed();
  const put = (tables) => tables.reports.put({ ...report, isKept: true }, report.id);
  report.isKept = await transact("readwrite", put, { durability: "strict" }).then(() => true, () => false);
  changed();
}

export async function addReport(details) {
  const report = { ...details, id: newId(), apiUrl: page.apiUrl, madeAt: Date.now(), failures: 0 };
  reports.set(report.id, report);
  await updateReport(report);
  return report;
}

export async function removeReport({ id }) {
  reports.delete(id);
  changed();
  await transact("readwrite", (tables) => tables.reports.delete(id)).catch(() => {});
}

export async function removeAllReports() {
  reports.clear();
  await transact("readwrite", (tables) => tables.reports.clear()).catch(() => {});
}

async function post(report) {
  const { body, id, madeAt } = report;
  const request = { method: "POST", body: { ...body, id, made_at: new Date(madeAt).toISOString() }, signal: deadline() };
  const receipt = await api(report.url, request);
  if (receipt?.id !== id) throw new Error("That was not the server's answer."); // A hotel's sign-in page, say.
  // One that has gained a photo meanwhile goes again.
  if (report.body === body) await updateReport(report, { sentAt: Date.now(), receipt });
}

async function remove(report) {
  await deleteIfThere(report.url);
  await removeReport(report);
}

/** Rejects only when the link is down, so that the sender rests. */
export async function sendReport(report) {
  try {
    if (report.apiUrl === page.apiUrl) await join(); // Another task was joined on its own page.
    await (report.kind === "removal" ? remove : post)(report);
  } catch (error) {
    if (isRefusal(error)) return updateReport(report, { refusal: refusalText(error) });
    report.failures += 1;
    if (!error.status) throw error;
    report.retryAt = Date.now() + SERVER_FAULT_WAIT_MS;
  }
}
