"""An uploaded map's tiles, and pictures of any part of it. What is drawn is cached on the disk."""

import logging
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

from tasks_app.models import Basemap
from tasks_app.services.basemaps import library, raster
from tasks_app.services.basemaps.archives import DAMAGE
from tasks_app.services.basemaps.grid import TILE_PX, Tile, Window, tiles_in

logger = logging.getLogger(__name__)

KEPT_SECONDS = 7 * 24 * 3600
MAX_CACHED = 10_000
VECTOR_MAX_ZOOM = 20  # Closer in, the browser enlarges it.
COARSER_LEVELS = 4  # How far up to look for a tile that the file lacks.
MAX_SOURCE_TILES = 64
SVG = "image/svg+xml"


class Picture(NamedTuple):
    content: bytes
    content_type: str


def zoom_range(basemap: Basemap) -> tuple[int, int]:
    """The zooms at which its tiles are worth asking for."""
    closest = VECTOR_MAX_ZOOM if basemap.kind == Basemap.Kind.VECTOR else basemap.max_zoom
    return max(0, basemap.min_zoom - 2), closest


def ready_tile(basemap: Basemap, tile: Tile) -> Picture | None:
    """From the file or the cache. None if it has yet to be drawn."""
    if basemap.kind == Basemap.Kind.RASTER:
        stored = _stored(basemap, [tile], levels=0).get(tile)
        if stored and (content_type := raster.type_of(stored)):
            return Picture(stored, content_type)
    return _cached(basemap, Window(tile.box, tile.z))


def picture_of(basemap: Basemap, window: Window) -> Picture:
    if (picture := _cached(basemap, window)) is None:
        cache().set(_key(basemap, window), tuple(picture := _draw(basemap, window)))
    return picture


def _cached(basemap: Basemap, window: Window) -> Picture | None:
    found = cache().get(_key(basemap, window))
    return Picture(*found) if found else None


def _key(basemap: Basemap, window: Window) -> str:
    return ":".join(map(str, (basemap.sha256, window.zoom, *window.box)))


def cache() -> FileBasedCache:
    options = {"TIMEOUT": KEPT_SECONDS, "OPTIONS": {"MAX_ENTRIES": MAX_CACHED}}
    return FileBasedCache(str(Path(settings.DATA_DIR, "basemap-tiles")), options)


def _draw(basemap: Basemap, window: Window) -> Picture:
    is_vector = basemap.kind == Basemap.Kind.VECTOR
    # Vector tiles are made to be shown at 512 pixels, which is one zoom closer.
    z = min(max(round(window.zoom) - is_vector, basemap.min_zoom), basemap.max_zoom)
    width_px, height_px = Window(window.box, z).size_px
    wanted = [] if width_px * height_px / TILE_PX**2 > MAX_SOURCE_TILES else tiles_in(window.box, z)
    tiles = _stored(basemap, wanted, COARSER_LEVELS)
    if not is_vector:
        return Picture(raster.draw(window, tiles), "image/webp")
    from tasks_app.services.basemaps import features, vector  # Shapely loads only when needed.

    return Picture(vector.draw(window, [features.sheet_of(*each) for each in tiles.items()]), SVG)


def _stored(basemap: Basemap, tiles: list[Tile], levels: int) -> dict[Tile, bytes]:
    """Each tile, or else the nearest coarser one that the file has."""
    archive, found = library.archive_of(basemap), {}
    read = lru_cache(archive.get)
    for tile in tiles:
        for each in map(tile.above, range(min(levels, tile.z) + 1)):
            try:
                content = read(each)
            except DAMAGE as error:
                logger.warning("The basemap %s has a damaged tile %s: %r", basemap.pk, each, error)
                continue
            if content:
                found[each] = content
                break
    return found
