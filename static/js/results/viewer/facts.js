// A photo's values in the viewer, each with where it came from.
import { el } from "../../shared/dom.js";
import { coordinates } from "../../shared/words.js";
import { volunteerNames } from "../people.js";
import { page, store } from "../state/store.js";
import { capital, clock, periodName, sideOf, wallClock } from "../words.js";

const SOURCES = {
  file: "from the file",
  sidecar: "from its sidecar file",
  track: "from a GPS track",
  browser: "from the phone's browser",
  typed: "typed in",
  matched: "from a matching photo",
  assumed: "assumed",
};

const rounded = (value, unit, digits = 0) => value != null && `${Number(value.toFixed(digits))}${unit}`;
const moment = (iso) => iso && `${clock(wallClock(iso))} (UTC${iso.slice(-6)})`;

function shift(seconds) {
  const [unit, size] = [["day", 86_400], ["hour", 3600]].find(([, each]) => seconds % each === 0) ?? ["minute", 60];
  return new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long", signDisplay: "always" }).format(seconds / size);
}

export function facts(photo, detail, showOnMap) {
  const accuracy = detail.accuracy_m ? ` ± ${Math.round(detail.accuracy_m)} m` : "";
  const position = detail.lat != null && `${coordinates(detail)}${accuracy}`;
  const standIn = detail.placed_by && `Near ${store.photos.get(detail.placed_by)?.file ?? "another photo"}`;
  const sources = { ...(standIn && { lat: "matched" }), ...detail.sources };
  const overruled = [...Object.keys(detail.waivers ?? {}), ...(detail.is_confirmed ? ["the checks of the picture"] : [])];
  const rows = [
    ["Taken", moment(detail.local_taken_at ?? detail.taken_at), "taken_at"],
    detail.local_other_taken_at && ["Or taken", moment(detail.local_other_taken_at)],
    detail.clock_shift_seconds && ["Clock", `Shifted by ${shift(detail.clock_shift_seconds)}`],
    ["Position", position || standIn, "lat"],
    ["Direction", rounded(detail.heading_deg, "°"), "heading_deg"],
    ["Height", rounded(detail.height_m, " m", 1), "height_m"],
    detail.pitch_deg != null && ["Tilt", rounded(detail.pitch_deg, "°"), "pitch_deg"],
    position && ["Side", `${sideOf(photo, store.coverage)}${detail.faces_target ? "" : ", but it points away from the target"}`],
    photo.period && page.period && ["Period", periodName(photo.period, page.period)],
    overruled.length > 0 && ["Overruled", capital(overruled.join(", "))],
    detail.width_px && ["Size", `${detail.width_px} × ${detail.height_px} ${detail.format?.toUpperCase() ?? ""}`],
    [page.isTeam ? "Sent by" : "Credit", detail.credit || volunteerNames.get(detail.volunteer) || "None given"],
    ["Licence", page.licences[detail.licence]],
  ].filter(Boolean);
  const row = ([term, value, field]) => [
    el("dt", {}, term),
    el("dd", {}, value || "Not known", value && sources[field] && el("small", {}, SOURCES[sources[field]])),
  ];
  return [
    ...warnings(photo, detail).map((text) => el("p", { class: "notice warn" }, text)),
    el("dl", { class: "facts" }, rows.flatMap(row)),
    el(
      "div",
      { class: "row" },
      position && el("button", { class: "compact", onclick: showOnMap }, "Show on the map"),
      detail.has_original && el("a", { class: "button compact", href: `/api/v1/photos/${photo.id}/original/` }, "Download the original"),
    ),
  ];
}

function warnings(photo, detail) {
  const waiting = detail.has_preview ? "The original has not arrived; this is its preview." : "The picture is still on the sender's device. It travels while their page is open, if it meets the terms or they send it anyway. If you added it, open Add photos there again.";
  return [
    detail.has_original === false && waiting,
    detail.preview_mismatch && "The original differed from the preview that came first, so the photo was judged again by its original.",
    photo.unverified && "No other photo confirms that this one shows the subject.",
  ].filter(Boolean);
}
