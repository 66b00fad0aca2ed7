// Puts the server's report of an action on photos into words.
const photos = (count) => `${count.toLocaleString("en")} photo${count === 1 ? "" : "s"}`;

/** `verb` comes before "3 photos". `asked` is how many the action was meant for. */
export function describeReport(verb, { count, notes }, asked) {
  const said = count ? `${verb} ${photos(count)}` : "Nothing changed";
  const more = notes.map(({ text, ids }) => (asked > 1 ? `${text}: ${photos(ids.length)}` : text));
  return { said, text: `${[said, ...more].join(". ")}.` };
}
