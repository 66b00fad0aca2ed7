"""An uploaded vector map: what its tiles cost, what a phone keeps, and clicks on cut buildings.

python -m benchmarks.basemaps SHARED
"""

import argparse
import gzip
import random
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import httpx
import mapbox_vector_tile
import psutil
import shapely
from pmtiles.reader import MemorySource, all_tiles
from shapely.affinity import affine_transform
from shapely.geometry import shape

from harness.live import Server, serving
from tasks_app.services.basemaps import grid

CENTRE = (43.7715, 11.2545)
CAMPAIGN_M = 1000
CLICKS = 200
UPLOAD = """
import os, pathlib
from tasks_app.services.basemaps import layers, library
print(layers.tile_url(library.add(pathlib.Path(os.environ["MAP"]), "Florence")))
"""


def cpu_seconds(server: Server) -> float:
    parent = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children(recursive=True)))


def cut_buildings(path: Path) -> list[shapely.Polygon]:
    """Those that cross an edge of the four central tiles, joined by ids that the site ignores."""
    central = grid.tiles_in(grid.box_around(*CENTRE, 1700, 1700), 14)
    pieces = defaultdict(list)
    for zxy, content in all_tiles(MemorySource(path.read_bytes())):
        if (tile := grid.Tile(*zxy)) in central:
            options = {"y_coord_down": True}
            layers = mapbox_vector_tile.decode(gzip.decompress(content), default_options=options)
            step = 2**-tile.z / layers["buildings"]["extent"]
            for each in layers["buildings"]["features"]:
                at = (step, 0, 0, step, *tile.box[:2])
                placed = affine_transform(shape(each["geometry"]), at)
                pieces[each["id"]].append(shapely.make_valid(placed))
    wholes = (shapely.union_all(each) for each in pieces.values() if len(each) > 1)
    return [
        each
        for each in wholes
        if each.geom_type == "Polygon" and len(set(grid.tiles_in(each.bounds, 14))) > 1
    ]


def measure_tiles(server: Server, api: httpx.Client, template: str) -> None:
    for z in (13, 15, 17, 19):
        side_m = 2 * grid.EQUATOR_M / 2**z
        tiles = grid.tiles_in(grid.box_around(*CENTRE, side_m, side_m), z)
        costs = []
        for _ in ("drawn", "cached"):
            before = cpu_seconds(server)
            answers = [api.get(template.format(**each._asdict())) for each in tiles]
            costs.append(1000 * (cpu_seconds(server) - before) / len(tiles))
        size = statistics.mean(each.raise_for_status().num_bytes_downloaded for each in answers)
        print(f"zoom {z}: {size / 1000:.1f} kB a tile, {costs[0]:.0f} ms CPU, then {costs[1]:.0f}")


def measure_keeping(server: Server, api: httpx.Client) -> None:
    campaign = api.post("/api/v1/campaigns/", json={"title": "Old town"}).json()["id"]
    left, top, right, bottom = grid.box_around(*CENTRE, CAMPAIGN_M, CAMPAIGN_M)
    chance = random.Random(0)
    for _ in range(40):
        lat, lon = grid.to_degrees(chance.uniform(left, right), chance.uniform(top, bottom))
        task = {"title": "House", "campaign": campaign, "lat": lat, "lon": lon}
        api.post("/api/v1/tasks/", json=task).raise_for_status()
    before = cpu_seconds(server)
    urls = api.get(f"/api/v1/campaigns/{campaign}/basemap/").json()["tiles"]
    answers = [api.get(each).raise_for_status() for each in urls]
    print(
        f"40 targets in a square kilometre: {len(urls)} tiles to zoom {urls[-1].split('/')[-3]},"
        f" {sum(each.num_bytes_downloaded for each in answers) / 1e6:.1f} MB sent,"
        f" {sum(len(each.content) for each in answers) / 1e6:.1f} MB kept,"
        f" {cpu_seconds(server) - before:.0f} s CPU for the first phone"
    )


def measure_clicks(api: httpx.Client, path: Path) -> None:
    buildings, whole = cut_buildings(path)[:CLICKS], 0
    for building in buildings:
        lat, lon = grid.to_degrees(*building.representative_point().coords[0])
        if found := api.get("/api/v1/building/", params={"lat": lat, "lon": lon}).json()["shape"]:
            rings = [[grid.to_world(y, x) for x, y in ring] for ring in found["coordinates"]]
            outline = shapely.make_valid(shapely.Polygon(rings[0], rings[1:]))
            whole += (outline & building).area > 0.9 * (outline | building).area
    print(f"{whole} of {len(buildings)} buildings on a tile's edge come whole (90% overlap)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds maps/florence.pmtiles")
    path = parser.parse_args().shared.resolve() / "maps" / "florence.pmtiles"
    with tempfile.TemporaryDirectory() as scratch, serving(scratch) as server:
        api = server.new_user("mapper")
        measure_tiles(server, api, server.shell(UPLOAD, MAP=str(path)))
        measure_keeping(server, api)
        measure_clicks(api, path)


if __name__ == "__main__":
    main()
