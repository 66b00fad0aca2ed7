// The sender, the queue and withdrawals together, against a stand-in for the server.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { apiUrl, rowOf, until } from "./page.js";
import { queueStatus, statusOf } from "../../static/js/volunteer/my-photos/status.js";
import { add, keep, photos, removeAll, update } from "../../static/js/volunteer/photos.js";
import { stayAwake } from "../../static/js/volunteer/sending/awake.js";
import { link } from "../../static/js/volunteer/sending/link.js";
import { startSending } from "../../static/js/volunteer/sending/sender.js";
import { isWithdrawn, settleWithdrawals, withdraw } from "../../static/js/volunteer/withdrawals.js";

let asked; // Such as "POST records".
let interfere; // Answers in the server's place, or throws.

const refusal = (status, code, detail) => Response.json({ code, detail }, { status });
const noSignal = () => Promise.reject(new TypeError("Failed to fetch"));
const badGateway = () => new Response("<h1>Bad gateway</h1>", { status: 502 });

globalThis.fetch = async (url, { method, body }) => {
  if (url.endsWith("/join/")) return Response.json({});
  const call = method === "DELETE" ? method : `${method} ${url.split("/").at(-2)}`;
  asked.push(call);
  const answer = await interfere(call, body);
  if (answer) return answer;
  if (method === "DELETE") return new Response(null, { status: 204 });
  const isWhole = call === "POST photos";
  return Response.json(rowOf({ id: body.get("id") }, { has_original: isWhole, original_wanted: !isWhole }));
};

const shoot = () => add(new Blob(["pixels"]), { apiUrl, name: "a.jpg", isShot: true, browser: {} });
const arrival = (photo) => until(() => photo.row?.has_original && !photo.isSending);

beforeEach(async () => {
  [asked, interfere] = [[], () => null];
  Object.assign(link, { isDown: false, problem: null });
  await removeAll();
});
startSending();

test("a photo outlasts a lost signal and a failing server, and each is called by its name", async () => {
  interfere = noSignal;
  const photo = shoot();
  await until(() => queueStatus().text.startsWith("No signal"));
  interfere = badGateway;
  await until(() => queueStatus().text.startsWith("The server has a problem"));
  interfere = () => null;
  await arrival(photo);
  assert.deepEqual([asked.slice(-2), queueStatus().text], [["POST records", "POST photos"], ""]);
});

test("nothing more of a far-away photo is sent until the volunteer says so", async () => {
  interfere = (call, body) => body.get("only_if_near") === "true" && refusal(422, "far_away", "Taken 9 km away");
  const photo = shoot();
  await until(() => photo.isHeld && !photo.isSending);
  assert.deepEqual([asked, statusOf(photo).text], [["POST records"], "Taken 9 km away"]);
  await update(photo, { anyway: true });
  await arrival(photo);
});

test("a shot whose task has gone stays on the device, and says why", async () => {
  interfere = () => refusal(404, "not_found", "No Task matches the given query.");
  const photo = shoot();
  await keep(photo);
  await until(() => photo.entry.refusal);
  assert.match(statusOf(photo).text, /task has been deleted/);
  assert.equal(photo.hasBytes, true);
});

test("a refused correction does not make a photo that has arrived read as not sent", async () => {
  const photo = shoot();
  await arrival(photo);
  interfere = () => refusal(403, "blocked", "The requester has stopped your uploads.");
  await update(photo, { correction: { height_m: 3 } });
  await until(() => !photo.entry.correction && !photo.isSending);
  assert.equal(statusOf(photo).badge, "Sent");
});

for (const [failure, words] of [[noSignal, "No signal"], [badGateway, "The server has a problem. Trying again"]]) {
  test(`a withdrawal waits its turn after "${words}"`, async () => {
    const photo = shoot();
    await arrival(photo);
    interfere = failure;
    await withdraw(photo);
    await settleWithdrawals();
    assert.deepEqual([photos.size, queueStatus().text], [0, `${words} · 1 withdrawal still to send`]);
    [asked, interfere] = [[], () => null];
    await settleWithdrawals();
    await settleWithdrawals();
    assert.deepEqual(asked, ["DELETE"]);
  });
}

test("a withdrawal that the server refuses is not claimed, nor tried for ever", async () => {
  const photo = shoot();
  await arrival(photo);
  interfere = () => refusal(403, "forbidden", "No.");
  await withdraw(photo);
  await settleWithdrawals();
  assert.deepEqual([isWithdrawn(photo.id), queueStatus().text], [false, ""]);
});

test("the screen stays on while photos travel, but not through a long loss of signal", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1e6 });
  const locks = [];
  navigator.wakeLock = {
    request: async () => locks[locks.push({ released: false, release() { this.released = true; } }) - 1],
  };
  const held = () => locks.filter((lock) => !lock.released).length;
  await Promise.all([stayAwake(true), stayAwake(true)]);
  link.isDown = true;
  await stayAwake(true);
  assert.equal(held(), 1);
  t.mock.timers.tick(121_000);
  await stayAwake(true);
  assert.equal(held(), 0);
  link.isDown = false;
  await stayAwake(true);
  assert.equal(held(), 1);
  await stayAwake(false);
  assert.equal(held(), 0);
});
