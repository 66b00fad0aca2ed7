// Numbers and counts as text. The volunteer's translated sentences are in volunteer/text.js.

export function number(value, digits = 0) {
  return value.toLocaleString(document.documentElement.lang, { maximumFractionDigits: digits });
}

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const coordinates = ({ lat, lon }) => `${lat.toFixed(5)}, ${lon.toFixed(5)}`;

/** The server's report of an action on `asked` photos. `verb` comes before "3 photos". */
export function describeReport(verb, { count, notes }, asked) {
  const said = count ? `${verb} ${counted(count, "photo")}` : "Nothing changed";
  const more = notes.map(({ text, ids }) => (asked > 1 ? `${text}: ${counted(ids.length, "photo")}` : text));
  return { said, text: `${[said, ...more].join(". ")}.` };
}
