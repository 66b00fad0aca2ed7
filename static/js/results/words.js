// How outcomes, clusters, sides and times are put on screen.

/** A photo's outcome or, while the server has only its record, "unsent". In the order of the grid. */
export const STANDINGS = {
  selected: { label: "Selected", tone: "good" },
  needs_review: { label: "Needs review", tone: "warn", hint: "a value or the subject is in doubt" },
  unsent: { label: "Not sent yet", tone: "warn", hint: "waits for its sender's page" },
  pending: { label: "Being checked" },
  redundant: { label: "Redundant", hint: "a selected photo shows this" },
  over_budget: { label: "Over budget", hint: "usable, but adds less" },
  low_quality: { label: "Low quality", tone: "bad", hint: "blurred or unclear" },
  off_topic: { label: "Off topic", tone: "bad", hint: "does not show the subject" },
  rejected: { label: "Rejected", tone: "bad", hint: "outside the terms, or excluded" },
  unreadable: { label: "Unreadable", tone: "bad" },
};

export const standingOf = (photo) => (photo.outcome === "pending" && photo.is_unsent ? "unsent" : photo.outcome);

/** What can be true of a photo beside its outcome. A tile shows `tag`, or else the label. */
export const MARKS = {
  pinned: { label: "Pinned", test: (photo) => photo.decision === "pin" },
  excluded: { label: "Excluded", test: (photo) => photo.decision === "exclude" },
  overruled: { label: "Used anyway", tag: "", test: (photo) => photo.is_overruled },
  reference: { label: "Reference", test: (photo) => photo.is_reference },
  hidden: { label: "Hidden", test: (photo) => photo.is_hidden },
  unverified: { label: "Unverified", test: (photo) => photo.unverified },
  mismatch: { label: "Preview differed", test: (photo) => photo.preview_mismatch },
  waiting: { label: "No original yet", test: (photo) => photo.has_original === false },
  unchecked: { label: "Check for people", test: (photo) => photo.is_approved && photo.blur_state === "waiting" },
  approved: { label: "OK to share", tag: "✓", test: (photo) => photo.is_approved },
};

const CLUSTER_COLOURS = 12;
const DAY = { day: "numeric", month: "short", year: "numeric" };
const HOUR = { hour: "2-digit", minute: "2-digit" };

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const marksOf = (photo) => Object.values(MARKS).filter((mark) => mark.test(photo));

/** A CSS class that sets `--tint`, and the name of the colour's own variable. */
export const tint = (cluster) => (cluster == null ? "no-cluster" : `cluster-${cluster % CLUSTER_COLOURS}`);

/** Names a sector of a photo or of the coverage, in the URL and in menus. */
export const sideKey = ({ sector, band }) => (band ? `${sector}.${band}` : `${sector}`);

/** Every side that a photo shows: a corner shot has two. */
export const sideKeys = (photo) => [photo.sector, ...photo.other_sectors].map((sector) => sideKey({ sector, band: photo.band }));

const SIDE_STATES = {
  covered: "covered",
  weak: "needs a better photo",
  missing: "missing",
  party_wall: "not needed, as a neighbour shuts it in",
  switched_off: "not needed",
};

export const sideState = (side) => SIDE_STATES[side.why_not_needed ?? side.state];
export const isOpen = (side) => ["missing", "weak"].includes(side.state);

/** The sides as `[value, label]`, for a menu. */
export const sideChoices = ({ sectors }) => [...sectors.map((each) => [sideKey(each), capital(each.full_name)]), ["null", "No one side"]];

/** Where a photo looks from, as a caption. */
export function sideOf(photo, { sectors }) {
  const shown = sideKeys(photo).flatMap((key) => sectors.filter((each) => sideKey(each) === key));
  if (shown.length) return capital(shown.map((each) => each.full_name).join(" and "));
  if (photo.looks === "down") return "From above";
  if (photo.lat == null) return "No position";
  return photo.height_m == null && sectors[0].heights_m ? "Height unknown" : "No one side";
}

/** Shared pages have no file names, so there a photo goes by its side. */
export const photoName = (photo, coverage) => photo.file ?? sideOf(photo, coverage);

/** The local time at the place, as if it were UTC, so that the reader's own zone never shifts it. */
export const wallClock = (iso) => Date.parse(iso.length > 10 ? `${iso.slice(0, 16)}Z` : iso);

export function clock(milliseconds, parts = { ...DAY, ...HOUR }) {
  return new Date(milliseconds).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
}

export function periodStart(period, unit) {
  const parts = { hour: { ...DAY, ...HOUR, year: undefined }, month: { month: "long", year: "numeric" } }[unit] ?? DAY;
  return clock(wallClock(period), parts);
}

export const periodName = (period, unit) => `${unit === "week" ? "Week of " : ""}${periodStart(period, unit)}`;
