// Loads the scripts that only some tasks need, and keeps them for use with no signal.
import { pause } from "./clock.js";
import { keepFiles } from "./offline.js";
import { deadline } from "./sending/link.js";
import { page } from "./session.js";

const RETRY_MS = 3000;
const loading = {};

/** Resolves to the part's module, however long the signal takes. The server names the parts and their files. */
export function loadPart(name) {
  return (loading[name] ??= load(page.parts[name]));
}

async function fetchWhole(url) {
  const response = await fetch(url, { signal: deadline() });
  await response.blob();
  if (!response.ok) throw new Error(`${url} did not load.`);
}

async function load(urls) {
  // A browser never tries a failed import again, so the files are fetched first.
  while (!(await Promise.all(urls.map(fetchWhole)).catch(() => false))) await pause(RETRY_MS);
  keepFiles(urls);
  return import(urls[0]);
}
