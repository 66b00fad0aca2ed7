// A redundant photo beside the one that replaced it, with lines between their matching points.
import { api } from "../../shared/api.js";
import { el, svg } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { page, photoDetail, pictureUrl } from "../state/store.js";

const MOST_LINES = 40;
const SIDE = 1000;
const GAP = 16;
const BESIDE_BIAS = 1.3; // Side by side is easier to compare, even a little smaller.

/** The two go side by side or one above the other, whichever makes them larger in `stage`. */
export async function matchedPair(detail, twin, stage, signal) {
  const [other, { points }] = await Promise.all([
    photoDetail(twin.id, signal),
    api(`${page.api}results/photos/${detail.id}/matches/${twin.id}/`, { signal }),
  ]);
  const shapes = [detail, other].map((each) => each.width_px / each.height_px);
  const area = ({ width, height }) => width * height * Math.min(stage.clientWidth / width, stage.clientHeight / height) ** 2;
  const [beside, above] = [arrange(shapes, true), arrange(shapes, false)];
  const { boxes, width, height } = area(beside) * BESIDE_BIAS >= area(above) ? beside : above;
  const at = (box, x, y) => [box.x + x * box.width, box.y + y * box.height];
  const stride = Math.ceil(points.length / MOST_LINES);
  const lines = points.filter((_, index) => index % stride === 0).flatMap(([ax, ay, bx, by]) => {
    const ends = [at(boxes[0], ax, ay), at(boxes[1], bx, by)];
    return [svg("polyline", { points: ends.join(" ") }), ...ends.map(([cx, cy]) => svg("circle", { cx, cy, r: 5 }))];
  });
  const pictures = [detail, other].flatMap((each, index) =>
    ["thumbnail", "large"].map((size) => svg("image", { href: pictureUrl(each, size), ...boxes[index] })),
  );
  const [first, second] = boxes[1].x ? ["Left", "Right"] : ["Above", "Below"];
  const caption = `${first}: this photo. ${second}: no. ${twin.rank}. ${counted(points.length, "matching point")}.`;
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption }, pictures, lines);
  return el("figure", { class: "pair" }, drawing, el("figcaption", {}, caption));
}

function arrange([first, second], isBeside) {
  const size = (shape) => (isBeside ? { width: SIDE * shape, height: SIDE } : { width: SIDE, height: SIDE / shape });
  const one = { x: 0, y: 0, ...size(first) };
  const two = { x: isBeside ? one.width + GAP : 0, y: isBeside ? 0 : one.height + GAP, ...size(second) };
  return { boxes: [one, two], width: two.x + two.width, height: two.y + two.height };
}
