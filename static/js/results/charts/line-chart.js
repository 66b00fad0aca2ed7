import { svg } from "../../shared/dom.js";

const [WIDTH, HEIGHT] = [380, 150];
const PLOT = { left: 40, right: WIDTH - 10, top: 18, bottom: HEIGHT - 22 };
const MOST_DOTS = 40;

/** `points` are `[x, y]` in order of x. `marked` is one of them, and gets `note` as its label. */
export function lineChart({ points, top, bottom = 0, xText, yText, stepped, marked, note }) {
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const x = (value) => PLOT.left + (PLOT.right - PLOT.left) * (last > first ? (value - first) / (last - first) : 0.5);
  const y = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - bottom)) / (top - bottom);
  const text = (atX, atY, anchor, words, style = "") => svg("text", { x: atX, y: atY, "text-anchor": anchor, class: style }, words);
  const line = points.map(([px, py], index) => (stepped && index ? `H${x(px)}V${y(py)}` : `${index ? "L" : "M"}${x(px)} ${y(py)}`)).join("");
  const words = ([px, py]) => `${xText(px)}: ${yText(py)}`;
  const dot = (point, r) => svg("circle", { cx: x(point[0]), cy: y(point[1]), r }, svg("title", {}, words(point)));
  const anchor = marked && ["start", "middle", "end"][Math.round((2 * (x(marked[0]) - PLOT.left)) / (PLOT.right - PLOT.left))];
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `From ${words(points[0])} to ${words(points.at(-1))}. ${note ?? ""}` },
    [bottom, (bottom + top) / 2, top].flatMap((value) => [
      svg("path", { class: "rule", d: `M${PLOT.left} ${y(value)}H${PLOT.right}` }),
      text(PLOT.left - 6, y(value) + 4, "end", yText(value)),
    ]),
    svg("path", { class: "area", d: `${line}V${PLOT.bottom}H${x(first)}Z` }),
    svg("path", { class: "line", d: line }),
    points.length <= MOST_DOTS ? points.map((point) => dot(point, 2.5)) : [],
    marked ? [dot(marked, 5), text(x(marked[0]), y(marked[1]) - 12, anchor, note, "note")] : [],
    last > first
      ? [text(PLOT.left, HEIGHT - 4, "start", xText(first)), text(PLOT.right, HEIGHT - 4, "end", xText(last))]
      : text(x(first), HEIGHT - 4, "middle", xText(first)),
  );
}
