// A correction holds new values by name. Null takes an earlier one back or, if the name is also
// listed in `unknown`, says that the value is wrong and that there is none to put in its place.

/** The later one wins, value by value. */
export function combined(earlier, later) {
  const stillUnknown = earlier?.unknown?.filter((name) => !(name in later)) ?? [];
  return { ...earlier, ...later, unknown: [...stillUnknown, ...(later.unknown ?? [])] };
}

/** As the API takes it. */
export function bodyOf({ unknown = [], ...values }) {
  const known = Object.fromEntries(Object.entries(values).filter(([name]) => !unknown.includes(name)));
  return unknown.length ? { ...known, unknown } : known;
}
