// Sentences in the reader's language, from Django's JavaScript catalogue.
import { number } from "../shared/words.js";

export const { gettext, ngettext } = window;
const LONGEST_TITLE = 28;

/** Puts `values` into a sentence with %(name)s places. */
export function fill(sentence, values) {
  return interpolate(sentence, values, true);
}

/** A title that leaves room for the sentence around it. */
export function shortened(title) {
  const letters = [...title];
  return letters.length > LONGEST_TITLE ? `${letters.slice(0, LONGEST_TITLE - 1).join("").trimEnd()}…` : title;
}

export function distance(metres) {
  if (metres >= 1000) return `${number(metres / 1000, metres < 10_000 ? 1 : 0)} km`;
  return `${number(metres < 20 ? metres : Math.round(metres / 5) * 5)} m`;
}

export function megabytes(bytes) {
  return `${number(Math.max(bytes / 1e6, 0.1), bytes < 1e7 ? 1 : 0)} MB`;
}
