"""Small simulated map files: a town of square blocks, as vector or raster PMTiles or MBTiles."""

import gzip
import io
import json
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import mapbox_vector_tile
import shapely
from PIL import Image
from pmtiles.tile import Compression, TileType, zxy_to_tileid
from pmtiles.writer import write

from tasks_app.services.basemaps import grid

TOWN = (-33.9, 151.1)
ZOOMS = (12, 13, 14)
EXTENT = 4096
CREDIT = '<a href="https://example.org">Simulated</a> &amp; made up'
HALL_M = (40, 20)
STREET = "Simulated Street 模拟路"


def hall_at(centre):
    """The town's hall, in the world's unit square. Its middle is the town's."""
    return shapely.box(*grid.box_around(*centre, *HALL_M))


def town_layers(centre):
    """The hall, a house that adjoins it to the east, and streets and houses round them."""
    x, y = grid.to_world(*centre)
    metre = grid.box_around(*centre, 2, 2)[2] - x

    def block(east, south, width, height):
        corners = (east, south, east + width, south + height)
        return shapely.box(*(at + m * metre for at, m in zip((x, y, x, y), corners, strict=True)))

    buildings = [(hall_at(centre), {"name": "Town hall"}), (block(20, -10, 12, 20), {})]
    roads = []
    for row in range(-5, 6):
        south = y + (20 + 80 * row) * metre
        line = shapely.LineString([(x - 500 * metre, south), (x + 500 * metre, south)])
        roads.append((line, {"kind": "minor_road", "name": STREET}))
        buildings += [(block(30 * each, 32 + 80 * row, 22, 18), {}) for each in range(-12, 12)]
    return {"buildings": buildings, "roads": roads, "water": [(block(-500, 480, 1000, 40), {})]}


def vector_tile(layers, tile, buffer=64):
    left, top, right, _ = tile.box
    scale = EXTENT / (right - left)
    frame = shapely.box(-buffer, -buffer, EXTENT + buffer, EXTENT + buffer)
    encoded = []
    for name, features in layers.items():
        placed = (
            (shapely.transform(shape, lambda xy: (xy - (left, top)) * scale) & frame, properties)
            for shape, properties in features
        )
        kept = [{"geometry": shape, "properties": each} for shape, each in placed if shape]
        encoded.append({"name": name, "features": kept})
    content = mapbox_vector_tile.encode(encoded, default_options={"y_coord_down": True})
    return gzip.compress(content, mtime=0)


def colour_of(tile):
    return 40 + 50 * (tile.x % 4), 40 + 50 * (tile.y % 4), 10 * tile.z


def raster_tile(tile):
    content = io.BytesIO()
    Image.new("RGB", (256, 256), colour_of(tile)).save(content, "PNG")
    return content.getvalue()


def town_file(path, centre=TOWN, raster=False, layers=None, buffer=64):
    """Writes a map that reaches 1 km from `centre`. The path's ending chooses the format."""
    box, layers = grid.box_around(*centre, 2000, 2000), layers or town_layers(centre)
    tiles = {
        tile: raster_tile(tile) if raster else vector_tile(layers, tile, buffer)
        for z in ZOOMS
        for tile in grid.tiles_in(box, z)
    }
    writer = _write_mbtiles if path.suffix == ".mbtiles" else _write_pmtiles
    writer(path, tiles, grid.bounds_of(box), raster)
    return path


def add_town(folder, centre=TOWN, **options):
    from tasks_app.services.basemaps import library

    return library.add(town_file(folder / "town.pmtiles", centre, **options), "Simulated town")


def add_town_to(server, folder, centre=TOWN):
    code = (
        "import os, pathlib; from tasks_app.services.basemaps import library; "
        "library.add(pathlib.Path(os.environ['MAP']), 'Simulated town')"
    )
    server.shell(code, MAP=str(town_file(folder / "town.pmtiles", centre)))


def _write_pmtiles(path, tiles, bounds, raster):
    names = ("min_lon_e7", "min_lat_e7", "max_lon_e7", "max_lat_e7")
    header = {name: round(each * 1e7) for name, each in zip(names, bounds, strict=True)}
    header["tile_type"] = TileType.PNG if raster else TileType.MVT
    header["tile_compression"] = Compression.NONE if raster else Compression.GZIP
    with write(path) as writer:
        for tile in sorted(tiles, key=lambda each: zxy_to_tileid(*each)):
            writer.write_tile(zxy_to_tileid(*tile), tiles[tile])
        writer.finalize(header, {"attribution": CREDIT})


def _write_mbtiles(path, tiles, bounds, raster):
    metadata = {
        "format": "png" if raster else "pbf",
        "bounds": ",".join(map(str, bounds)),
        "attribution": CREDIT,
    }
    rows = [(z, x, 2**z - 1 - y, content) for (z, x, y), content in tiles.items()]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE metadata (name, value)")
        database.execute("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
        database.executemany("INSERT INTO metadata VALUES (?, ?)", metadata.items())
        database.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", rows)


@contextmanager
def search_stub():
    """Stands in for Nominatim. It finds the town, breaks on "broken", and notes each request."""
    lat, lon = TOWN
    town = {
        "display_name": "Simulated town <b>",
        "lat": str(lat),
        "lon": str(lon),
        "boundingbox": [str(each) for each in (lat - 0.001, lat + 0.001, lon - 0.001, lon + 0.001)],
        "licence": "Simulated data",
    }
    stub = SimpleNamespace(requests=[])

    class Search(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            stub.requests.append((time.monotonic(), query, self.headers["User-Agent"]))
            found = [town] if "town" in query["q"].lower() else []
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>" if query["q"] == "broken" else json.dumps(found).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Search) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stub.url = f"http://127.0.0.1:{server.server_port}/search?key=1"
        try:
            yield stub
        finally:
            server.shutdown()
