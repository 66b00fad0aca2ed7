// Answers and other reports on their way, against a stand-in for the server.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { apiUrl, rowOf, until } from "./page.js";
import { isSafeToLeave, queueStatus } from "../../static/js/volunteer/my-photos/status.js";
import { add, removeAll } from "../../static/js/volunteer/photos.js";
import * as outbox from "../../static/js/volunteer/reports/outbox.js";
import { statusOfReport } from "../../static/js/volunteer/reports/status.js";
import { link } from "../../static/js/volunteer/sending/link.js";
import { startSending } from "../../static/js/volunteer/sending/sender.js";
import { withdraw } from "../../static/js/volunteer/withdrawals.js";

let taken; // What the server has stored, in order.
let interfere; // Answers in the server's place, or throws.

const noSignal = () => Promise.reject(new TypeError("Failed to fetch"));

globalThis.fetch = async (url, { method, body }) => {
  if (url.endsWith("/join/")) return Response.json({});
  const sent = typeof body === "string" ? JSON.parse(body) : Object.fromEntries(body ?? []);
  const answer = await interfere(sent);
  if (answer) return answer;
  taken.push(sent);
  if (method === "DELETE") return new Response(null, { status: 204 });
  return Response.json(sent.made_at ? { id: sent.id, team_alerted: true } : rowOf(sent, { has_original: url.endsWith("/photos/") }));
};

const shoot = () => add(new Blob(["pixels"]), { apiUrl, name: "a.jpg", isShot: true, browser: {} });
const report = (kind, details) => outbox.addReport({ kind, url: `${apiUrl}findings/`, body: { note: kind }, ...details });

beforeEach(async () => {
  [taken, interfere] = [[], () => null];
  Object.assign(link, { isDown: false, problem: null });
  await Promise.all([removeAll(), outbox.removeAllReports()]);
});
startSending();

test("when the signal is back, an urgent report goes first, then answers, then photos", async () => {
  interfere = noSignal;
  const photo = shoot();
  await until(() => link.isDown);
  await report("answers");
  const urgent = await report("urgent");
  await until(() => outbox.waitingReports().every((each) => each.failures) || urgent.failures);
  assert.match(queueStatus().text, /No signal · 2 reports still to send/);
  assert.match(statusOfReport(urgent).text, /not sent yet/);
  interfere = () => null;
  await until(() => photo.row?.has_original);
  assert.deepEqual(taken.map((each) => each.note ?? each.name), ["urgent", "answers", "a.jpg", "a.jpg"]);
  assert.match(statusOfReport(urgent).text, /being emailed/);
});

test("a report whose answer was lost goes again under the same id, and then no more", async () => {
  interfere = (sent) => {
    interfere = () => null;
    taken.push(sent);
    return noSignal();
  };
  const answers = await report("answers");
  await until(() => answers.sentAt);
  await outbox.loadReports();
  assert.deepEqual([taken.length, taken[0], outbox.waitingReports()], [2, taken[1], []]);
});

test("a page that is not the server's does not count as sent", async () => {
  interfere = () => new Response("<h1>Sign in to the hotel's network</h1>");
  const urgent = await report("urgent");
  await until(() => urgent.failures);
  assert.deepEqual([statusOfReport(urgent).tone, isSafeToLeave()], ["bad", true]);
});

test("a report that the server fails on does not hold photos up", async () => {
  interfere = (sent) => sent.made_at && new Response("", { status: 500 });
  const answers = await report("answers");
  const photo = shoot();
  await until(() => photo.row?.has_original);
  assert.deepEqual(outbox.waitingReports(), [answers]);
});

test("a refused urgent report says that nobody knows, and is tried again at the next visit", async () => {
  interfere = () => Response.json({ code: "closed", detail: "This task is closed." }, { status: 409 });
  const urgent = await report("urgent");
  await until(() => urgent.refusal);
  assert.match(statusOfReport(urgent).text, /Nobody has been told. This task is closed/);
  interfere = (sent) => Response.json({ id: sent.id, team_alerted: false });
  await outbox.loadReports();
  await until(() => outbox.reportsHere()[0].sentAt);
  assert.match(statusOfReport(outbox.reportsHere()[0]).text, /no email went out/);
});

test("a withdrawn photo takes its waiting note along", async () => {
  interfere = noSignal;
  const photo = shoot();
  await report("note", { photo: photo.id });
  await withdraw(photo);
  await outbox.loadReports();
  assert.deepEqual(outbox.reportsHere(), []);
});
