"""Which tiles a phone keeps. Only uploaded maps are kept: outside servers' terms may forbid it."""

import hashlib
from collections import Counter

from django.core.cache import cache
from django.db.models import QuerySet

from tasks_app.models import Basemap, Task
from tasks_app.services.basemaps import layers, library, pictures
from tasks_app.services.basemaps.grid import Tile, box_around, tiles_in

MAX_BYTES = 15_000_000
MAX_TILES = 600
COARSEST_ZOOM = 11
CLOSEST_ZOOM = 19
# Round each target a phone keeps this far at the closest zoom, and more at each zoom above it.
MARGIN_M = 100
MARGIN_GROWTH = 1.6
MAX_EXTENT_M = 2000
LISTED_SECONDS = 3600

Target = tuple[float, float, float]  # Its latitude, longitude and extent in metres.


def tiles_to_keep(tasks: QuerySet[Task]) -> list[str]:
    """The URLs, coarsest first. Where not all of a zoom fit, the busiest tiles do."""
    basemaps = list(library.uploaded())
    if not basemaps:
        return []
    rows = list(tasks.values_list("lat", "lon", "extent_m"))
    # Every phone in a campaign asks for the same list.
    asked = repr(([each.pk for each in basemaps], rows))
    key = f"kept-tiles:{hashlib.sha256(asked.encode()).hexdigest()}"
    return cache.get_or_set(key, lambda: _listed(basemaps, rows), LISTED_SECONDS) or []


def _listed(basemaps: list[Basemap], rows: list[Target]) -> list[str]:
    urls: list[str] = []
    homes = [library.covering(basemaps, lat, lon) for lat, lon, _ in rows]
    for z in range(COARSEST_ZOOM, CLOSEST_ZOOM + 1):
        for basemap in basemaps:
            farthest, closest = pictures.zoom_range(basemap)
            if farthest <= z <= closest or z == COARSEST_ZOOM > closest:
                theirs = [row for row, home in zip(rows, homes, strict=True) if home is basemap]
                template = layers.tile_url(basemap)
                tiles = _around(theirs, min(z, closest))
                urls += [template.format(**tile._asdict()) for tile in tiles]
        if len(urls) >= MAX_TILES:
            break
    return urls[:MAX_TILES]


def _around(targets: list[Target], z: int) -> list[Tile]:
    counts: Counter[Tile] = Counter()
    for lat, lon, extent_m in targets:
        reach_m = min(extent_m, MAX_EXTENT_M) + MARGIN_M * MARGIN_GROWTH ** (CLOSEST_ZOOM - z)
        counts.update(tiles_in(box_around(lat, lon, 2 * reach_m, 2 * reach_m), z))
    return [tile for tile, _ in counts.most_common(MAX_TILES)]
