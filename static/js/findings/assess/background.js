// What else is known of the task: its plan, its attributes, and who said what.
import { byId, el, say } from "../../shared/dom.js";
import { createMap, positionNear, sectorLayer } from "../../shared/map.js";
import { byline, findingBody, removeButton } from "../statements.js";

let plan;

/** Call while the map is on show. `onRemove` is given a finding; with none, nothing can be removed. */
export function showBackground({ coverage, description, attributes, findings }, onRemove) {
  plan ??= makePlan();
  plan.lon = coverage.lon;
  plan.bounds = plan.sides.draw(coverage);
  byId("coverage").textContent = coverage.headline;
  say("description", description);
  const facts = attributes.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  byId("attributes").replaceChildren(...facts);
  const entries = findings.map((finding) => entry(finding, onRemove));
  byId("history").replaceChildren(...(entries.length ? entries : [el("li", { class: "small muted" }, "Nothing yet.")]));
}

/** Shows on the plan where the photo was taken. */
export function showCamera(photo) {
  const position = photo?.lat != null && positionNear(photo.lat, photo.lon, plan.lon);
  if (position) plan.camera.setLatLng(position).addTo(plan.map);
  else plan.camera.remove();
  plan.map.invalidateSize().fitBounds(position ? plan.bounds.extend(position) : plan.bounds, { animate: false, padding: [8, 8] });
}

function makePlan() {
  const map = createMap(byId("map"), { keyboard: false, zoomControl: false });
  const camera = L.circleMarker([0, 0], { radius: 6, className: "camera", interactive: false, pane: "markerPane" });
  return { map, camera, sides: sectorLayer(map) };
}

function entry(finding, onRemove) {
  const body = findingBody(finding);
  const deed = finding.ends_urgency ? "Marked as handled." : !body.length && !finding.urgent && "Saw the photos.";
  return el(
    "li",
    { class: "statement" },
    el("div", { class: "row" }, el("p", { class: "muted" }, byline(finding)), onRemove && removeButton(`Remove what ${finding.author} said`, () => onRemove(finding))),
    finding.urgent && el("p", {}, el("span", { class: "badge bad" }, "Urgent")),
    body,
    deed && el("p", {}, deed),
  );
}
