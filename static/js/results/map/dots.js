// Every photo's position and viewing direction on one canvas, which stays quick with 20,000.
import { positionNear } from "../../shared/map.js";
import { circle, freshContext, palette } from "../../shared/paint.js";
import { tint } from "../words.js";

const CONE_HALF_ANGLE = 0.42;
const PICK_CONE_PX = 64;
const MOST_WIDE_CONES = 60;
const REACH_PX = 14;
const MARGIN_PX = 40;
/** The more photos in view, the smaller their marks. One mark is drawn for each cell. */
const SIZES = [
  { upTo: 250, radius: 7, cone: 24, cell: 1, lettered: true },
  { upTo: 1500, radius: 4, cone: 13, cell: 3 },
  { upTo: Infinity, radius: 3, cone: 9, cell: 7 },
];

export const Dots = L.Layer.extend({
  onAdd(map) {
    this.map = map;
    this.canvas = L.DomUtil.create("canvas", "dots leaflet-zoom-animated", map.createPane("dots"));
    this.scene = { photos: [], shown: new Set(), picks: [], edges: [], nearLon: 0 };
    this.placed = [];
  },

  getEvents() {
    return { moveend: this.redraw, zoom: this.redraw, resize: this.redraw, zoomanim: this.followZoom };
  },

  update(changes) {
    Object.assign(this.scene, changes);
    this.redraw();
  },

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = null;
      this.paint();
    });
  },

  /** The nearest photo on show to a point of the map's container. */
  photoAt({ x, y }) {
    let [nearest, least] = [null, REACH_PX];
    for (const spot of this.placed) {
      const distance = Math.hypot(spot.x - x, spot.y - y);
      if (distance <= least) [nearest, least] = [spot.photo, distance];
    }
    return nearest;
  },

  followZoom({ center, zoom }) {
    if (!this.corner) return;
    const { map } = this;
    const inContainer = map.project(this.corner, zoom).subtract(map.project(center, zoom)).add(map.getSize().divideBy(2));
    L.DomUtil.setTransform(this.canvas, map.containerPointToLayerPoint(inContainer), map.getZoomScale(zoom, this.zoom));
  },

  paint() {
    const { map, canvas } = this;
    const { photos, shown, picks, edges, nearLon } = this.scene;
    const { x: width, y: height } = map.getSize();
    [this.corner, this.zoom] = [map.containerPointToLatLng([0, 0]), map.getZoom()];
    L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const [context, colour] = [freshContext(canvas, width, height), palette()];
    const origin = map.getPixelBounds().min;
    const locate = (photo) => {
      const { x, y } = map.project(positionNear(photo.lat, photo.lon, nearLon));
      return { photo, x: x - origin.x, y: y - origin.y };
    };
    const inView = ({ x, y }) => x > -MARGIN_PX && y > -MARGIN_PX && x < width + MARGIN_PX && y < height + MARGIN_PX;
    const spots = photos.map(locate).filter(inView);
    const size = SIZES.find((each) => spots.length <= each.upTo);
    this.placed = spots.filter((spot) => shown.has(spot.photo));

    for (const { a, b, same_view: sameView } of edges) {
      if (a.lat == null || b.lat == null || !(shown.has(a) || shown.has(b))) continue;
      const [from, to] = [locate(a), locate(b)];
      context.globalAlpha = sameView ? 0.6 : 0.2;
      context.strokeStyle = colour(sameView ? tint(a.cluster) : "muted");
      context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
    }
    context.globalAlpha = 0.25;
    context.fillStyle = colour("no-cluster");
    for (const { x, y } of thinned(spots.filter((spot) => !shown.has(spot.photo)), size.cell)) {
      circle(context, x, y, Math.min(size.radius, 3.5));
      context.fill();
    }
    const picked = picks.filter((pick) => pick.lat != null && shown.has(pick)).map(locate);
    const others = thinned(this.placed, size.cell);
    for (const spot of picked.length <= MOST_WIDE_CONES ? picked.filter(({ photo }) => !photo.looks) : []) cone(context, colour, spot, PICK_CONE_PX, 0.26);
    for (const spot of others) cone(context, colour, spot, size.cone, 0.32);
    for (const spot of others) dot(context, colour, spot, size);
    for (const spot of picked) dot(context, colour, spot, { ...size, radius: Math.max(size.radius, 5) }, "ink");
  },
});

function thinned(spots, cell) {
  const key = ({ x, y }) => Math.round(x / cell) * 100_000 + Math.round(y / cell);
  return [...new Map(spots.map((spot) => [key(spot), spot])).values()];
}

/** A wedge the way that the camera looked; a disc for a 360° photo, a square for one from above. */
function cone(context, colour, { photo, x, y }, length, opacity) {
  const [angle, half] = [((photo.heading_deg - 90) * Math.PI) / 180, length * 0.45];
  context.globalAlpha = opacity;
  context.fillStyle = colour(tint(photo.cluster));
  context.beginPath();
  if (photo.looks === "around") context.arc(x, y, half, 0, 2 * Math.PI);
  else if (photo.looks === "down") context.rect(x - half, y - half, 2 * half, 2 * half);
  else if (photo.heading_deg != null) {
    context.moveTo(x, y);
    context.arc(x, y, length, angle - CONE_HALF_ANGLE, angle + CONE_HALF_ANGLE);
  }
  context.fill();
}

/** Hollow once the photo has been found not to be usable. */
function dot(context, colour, { photo, x, y }, { radius, lettered }, rim = "surface") {
  const [own, hollow] = [colour(tint(photo.cluster)), !photo.is_usable && photo.outcome !== "pending"];
  context.globalAlpha = 1;
  context.fillStyle = hollow ? colour("surface") : own;
  context.strokeStyle = hollow ? own : colour(rim);
  context.lineWidth = lettered || rim === "ink" ? 1.75 : 0.75;
  circle(context, x, y, hollow ? radius * 0.65 : radius);
  context.fill();
  context.stroke();
  if (!lettered || hollow || photo.cluster == null) return;
  Object.assign(context, { fillStyle: "#fff", font: "700 9px Inter, system-ui, sans-serif", textAlign: "center" });
  context.fillText(photo.cluster_letter, x, y + 3.25);
}
