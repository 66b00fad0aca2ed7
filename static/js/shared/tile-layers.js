// Leaflet's layer for each kind of basemap.
import { el } from "./dom.js";
import { toGcj02 } from "./gcj02.js";

const TILE_PX = 256;
const COARSER_LEVELS = 8;
// OpenStreetMap's servers refuse a request with no Referer.
const referrerPolicy = "strict-origin";
const MERCATOR = L.CRS.EPSG3857;

export function tileLayer(layer) {
  const options = {
    attribution: layer.credit_html,
    maxZoom: 22,
    maxNativeZoom: layer.max_zoom,
    pane: layer.is_imagery ? "imagery" : "tilePane",
    referrerPolicy,
  };
  if (layer.kind === "wms") {
    const crs = layer.is_gcj02 ? { code: MERCATOR.code, project: (place) => MERCATOR.project(toGcj02(place)) } : MERCATOR;
    return L.tileLayer.wms(layer.url, { ...options, crs, layers: layer.wms_layers, format: "image/png", transparent: true });
  }
  if (layer.kind === "xyz" && !layer.is_gcj02) return L.tileLayer(layer.url, options);
  const fill = layer.is_gcj02 ? shifted : keptOrCoarser;
  return Object.assign(L.gridLayer(options), {
    createTile(coords, done) {
      const tile = el("div", { class: "pieced-tile" });
      fill(tile, layer.url, coords).then(() => done(null, tile), (error) => done(error, tile));
      return tile;
    },
  });
}

/** Puts a picture in the tile, and resolves once it has loaded. */
function piece(tile, template, { x, y, z }, left, top, size) {
  const url = L.Util.template(template, { x, y, z, "-y": 2 ** z - 1 - y, s: "abc"[(x + y) % 3], r: "" });
  return new Promise((resolve, reject) => {
    const onerror = () => {
      image.remove();
      reject(new Error("A tile did not load."));
    };
    const image = el("img", { alt: "", referrerPolicy, src: url, onload: resolve, onerror });
    Object.assign(image.style, { left: `${left}px`, top: `${top}px`, width: `${size}px`, height: `${size}px` });
    tile.append(image);
  });
}

/** With no signal, a tile that the phone did not keep is cut from a coarser one that it did. */
async function keptOrCoarser(tile, template, { x, y, z }, up = 0) {
  const count = 2 ** up;
  try {
    await piece(tile, template, { x: x >> up, y: y >> up, z: z - up }, -(x % count) * TILE_PX, -(y % count) * TILE_PX, count * TILE_PX);
  } catch (error) {
    if (up >= Math.min(z, COARSER_LEVELS) || !tile.isConnected) throw error;
    await keptOrCoarser(tile, template, { x, y, z }, up + 1);
  }
}

/** Positions stay in WGS 84. Each tile is put together from the four that lie where GCJ-02 moves it. */
function shifted(tile, template, { x, y, z }) {
  const middle = L.point(x + 0.5, y + 0.5).multiplyBy(TILE_PX);
  const corner = MERCATOR.latLngToPoint(toGcj02(MERCATOR.pointToLatLng(middle, z)), z).round().subtract([TILE_PX / 2, TILE_PX / 2]);
  const spanned = (from) => [...new Set([from, from + TILE_PX - 1].map((px) => Math.floor(px / TILE_PX)))];
  const pieces = spanned(corner.x).flatMap((column) =>
    spanned(corner.y).map((row) => piece(tile, template, { x: column, y: row, z }, column * TILE_PX - corner.x, row * TILE_PX - corner.y, TILE_PX)),
  );
  return Promise.any(pieces);
}
