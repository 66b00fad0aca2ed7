export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** ISO 8601 in the device's own zone, with its offset. */
export function localTime(date) {
  const offsetMs = -date.getTimezoneOffset() * 60_000;
  const offset = (offsetMs < 0 ? "-" : "+") + new Date(Math.abs(offsetMs)).toISOString().slice(11, 16);
  return new Date(date.getTime() + offsetMs).toISOString().replace("Z", offset);
}
