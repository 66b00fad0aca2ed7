// Thousands of dots, footprints and lines, drawn on canvas tiles.
// A pan moves the tiles that are there and draws only the new ones, so its cost does not grow with the tasks.
import { circle, palette } from "../shared/paint.js";

const TILE_PX = 256;
const SMALLEST_SHAPE_PX = 5; // Anything smaller is drawn as a dot.
const REACH_PX = 12; // How far a mark's paint or its hit area goes beyond its box.
// Tiles are stretched between whole zoom levels, so they get more pixels than the screen has.
const SHARPNESS = Math.min(1.5 * devicePixelRatio, 2.5);

const project = (lat, lon) => L.CRS.EPSG3857.latLngToPoint(L.latLng(lat, lon), 0);
const projected = new WeakMap(); // By shape.

function boxOf(points) {
  const { min, max } = L.bounds(points);
  return { left: min.x, top: min.y, right: max.x, bottom: max.y };
}

/** A shape's rings or lines, in the pixels of zoom 0. */
function figureOf(shape) {
  if (!projected.has(shape)) {
    const depth = { LineString: 0, MultiLineString: 1, Polygon: 1, MultiPolygon: 2 }[shape.type];
    const paths = [shape.coordinates].flat(depth).map((path) => path.map(([lon, lat]) => project(lat, lon)));
    projected.set(shape, { paths, isArea: shape.type.endsWith("Polygon"), ...boxOf(paths.flat()) });
  }
  return projected.get(shape);
}

/** `look` is `{ colour, isHollow, isUrgent }`. */
export function markOf(task, look) {
  const label = project(task.lat, task.lon);
  const figure = task.shape ? figureOf(task.shape) : { left: label.x, right: label.x, top: label.y, bottom: label.y };
  return { task, look, label, ...figure };
}

/** Two opposite corners of the box around a task. */
export function cornersOf(task) {
  const { left, top, right, bottom } = markOf(task);
  const corners = [L.point(left, top), L.point(right, bottom)].map((corner) => L.CRS.EPSG3857.pointToLatLng(corner, 0));
  return corners.map(({ lat, lng }) => ({ lat, lon: lng }));
}

const isDrawnWhole = (mark, scale) => mark.paths && Math.max(mark.right - mark.left, mark.bottom - mark.top) * scale >= SMALLEST_SHAPE_PX;
const dotRadius = (count, zoom) => (count < 500 ? 7 : Math.min(Math.max(zoom - 11, 2), 7));

/** Those that come near a square, which is in pixels at that `scale`. */
function near(marks, scale, x, y, size) {
  const [left, top] = [x, y].map((each) => (each - REACH_PX) / scale);
  const [right, bottom] = [x, y].map((each) => (each + size + REACH_PX) / scale);
  return marks.filter((mark) => mark.right >= left && mark.left <= right && mark.bottom >= top && mark.top <= bottom);
}

function trace(context, mark, scale, x, y) {
  context.beginPath();
  for (const path of mark.paths) {
    path.forEach((point, at) => context[at ? "lineTo" : "moveTo"](point.x * scale - x, point.y * scale - y));
  }
}

export function taskTiles(map) {
  const canvases = new Map(); // Each tile that is on the map, with its place.
  const probe = document.createElement("canvas").getContext("2d");
  let marks = [];
  let colour = palette();

  function paint(canvas, { x, y, z }) {
    const [scale, top] = [2 ** z, y * TILE_PX];
    // A shape that crosses the antimeridian reaches into the next copy of the world.
    const lefts = [x - scale, x, x + scale].map((column) => column * TILE_PX);
    const here = lefts.flatMap((left) => near(marks, scale, left, top, TILE_PX).map((mark) => [mark, left]));
    // An empty tile takes no memory.
    canvas.width = canvas.height = here.length ? Math.round(TILE_PX * SHARPNESS) : 1;
    if (!here.length) return;
    const context = canvas.getContext("2d");
    context.scale(canvas.width / TILE_PX, canvas.width / TILE_PX);
    context.lineJoin = context.lineCap = "round";
    for (const [mark, left] of here) draw(context, mark, scale, left, top, dotRadius(marks.length, z));
  }

  function draw(context, mark, scale, left, top, dotPx) {
    const { look } = mark;
    const isWhole = isDrawnWhole(mark, scale);
    const [x, y] = [mark.label.x * scale - left, mark.label.y * scale - top];
    const stroke = (style, width) => {
      Object.assign(context, { strokeStyle: style, lineWidth: width, globalAlpha: 1 });
      context.stroke();
    };
    if (isWhole) trace(context, mark, scale, left, top);
    else circle(context, x, y, dotPx);
    if (isWhole && !mark.isArea) {
      if (!look.isHollow) stroke(colour("muted"), 6.5);
      stroke(look.colour, look.isHollow ? 2 : 4.5);
    } else {
      Object.assign(context, { fillStyle: look.colour, globalAlpha: look.isHollow ? 0.15 : 0.85 });
      context.fill("evenodd");
      if (look.isHollow) stroke(look.colour, 1.25);
      else if (dotPx > 3) stroke(colour(isWhole ? "surface" : "muted"), 1); // It parts adjoining houses.
    }
    if (!look.isUrgent) return;
    circle(context, x, y, 10);
    stroke(colour("surface"), 4);
    stroke(colour("bad"), 2.5);
  }

  const Tiles = L.GridLayer.extend({
    createTile(place) {
      const canvas = document.createElement("canvas");
      canvases.set(canvas, place);
      paint(canvas, place);
      return canvas;
    },
  });
  map.createPane("tasks").style.zIndex = 350; // Over the basemap, and under everything else.
  new Tiles({ pane: "tasks", maxZoom: 30, updateWhenIdle: false, updateWhenZooming: false, updateInterval: 50 })
    .on("tileunload", ({ tile }) => canvases.delete(tile))
    .addTo(map);

  return {
    show(shown, looksDifferent) {
      [marks, colour] = [shown, palette()];
      if (looksDifferent) for (const [canvas, place] of canvases) paint(canvas, place);
    },
    /** The task at a place on the map. One that the place is inside comes before one that it is near. */
    at(latlng) {
      const scale = 2 ** map.getZoom();
      const { x, y } = map.project(latlng.wrap());
      probe.lineWidth = REACH_PX;
      const distance = (mark) => {
        const toLabel = Math.hypot(mark.label.x * scale - x, mark.label.y * scale - y);
        if (!isDrawnWhole(mark, scale)) return toLabel;
        trace(probe, mark, scale, x, y);
        if (mark.isArea && probe.isPointInPath(0, 0, "evenodd")) return REACH_PX / 2;
        return probe.isPointInStroke(0, 0) ? REACH_PX - 1 : Infinity;
      };
      const hits = near(marks, scale, x, y, 0).map((mark) => [distance(mark), mark.task]);
      return hits.filter(([away]) => away < REACH_PX).sort(([a], [b]) => a - b)[0]?.[1];
    },
  };
}
