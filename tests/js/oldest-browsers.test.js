import assert from "node:assert/strict";
import { test } from "node:test";
import { ESLint } from "eslint";

async function isRefused(code) {
  const [{ messages }] = await new ESLint().lintText(code, { filePath: "static/js/example.js" });
  return messages.some((each) => each.ruleId === "browsers/oldest");
}

test("the lint refuses what the oldest browsers lack, and nothing else", async () => {
  const tooNew = ["AbortSignal.timeout(1)", "[].toSorted()", "document.forms[0].requestSubmit()", "requestIdleCallback(print)", "/(?<=a)b/"];
  for (const code of tooNew) assert.equal(await isRefused(code), true, code);
  for (const code of ["[].at(-1)", "new BroadcastChannel('a')", "navigator.wakeLock?.request()"]) {
    assert.equal(await isRefused(code), false, code);
  }
});
