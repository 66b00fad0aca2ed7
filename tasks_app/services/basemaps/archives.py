"""Reads PMTiles and MBTiles files. What a file holds is told by its content, not by its name."""

import gzip
import io
import sqlite3
import time
import zlib
from abc import ABC, abstractmethod
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pmtiles.reader
from pmtiles.tile import Compression, SpecVersionUnsupported

from tasks_app.errors import Refusal
from tasks_app.services.basemaps.grid import MAX_ZOOM, Tile, bounds_of

MAX_TILE_BYTES = 16_000_000
QUERY_SECONDS = 60
GZIP = b"\x1f\x8b"
# What the libraries raise on a damaged file. A disk's own errors are not among them.
DAMAGE = (
    sqlite3.Error,
    SpecVersionUnsupported,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    ValueError,
    TypeError,
    LookupError,
    OverflowError,
)
_AXES = ("lon", "lat")
_EMPTY = "That file holds no tiles."
_pmtiles: Any = pmtiles.reader  # It claims to be typed, but this module is not.


@dataclass(frozen=True)
class Contents:
    min_zoom: int
    max_zoom: int
    bounds: list[float]  # West, south, east and north.
    attribution: str
    sample: bytes


class Archive(ABC):
    extension: str

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, tile: Tile) -> bytes | None:
        stored = self._stored(tile)
        return _unpacked(stored) if stored else None

    @abstractmethod
    def contents(self) -> Contents: ...

    @abstractmethod
    def _stored(self, tile: Tile) -> bytes | None: ...


class PMTiles(Archive):
    extension = "pmtiles"

    def contents(self) -> Contents:
        reader = _pmtiles.Reader(self._read)
        header = reader.header()
        if header["tile_data_offset"] + header["tile_data_length"] > self.path.stat().st_size:
            raise unreadable("That file is cut short. Download or copy it again.")
        unsupported = header["tile_compression"] in (Compression.BROTLI, Compression.ZSTD)
        if unsupported or header["internal_compression"] != Compression.GZIP:
            raise unreadable("That PMTiles file is not compressed with gzip. Export it with gzip.")
        bounds = [header[f"{end}_{axis}_e7"] / 1e7 for end in ("min", "max") for axis in _AXES]
        _, sample = next(_pmtiles.all_tiles(self._read), (None, None))
        if sample is None:
            raise unreadable(_EMPTY)
        return Contents(
            header["min_zoom"],
            min(header["max_zoom"], MAX_ZOOM),
            _within(bounds, [-180, -90, 180, 90]),
            str(dict(reader.metadata()).get("attribution") or ""),
            _unpacked(sample),
        )

    def _stored(self, tile: Tile) -> bytes | None:
        found: bytes | None = _pmtiles.Reader(self._read).get(*tile)
        return found

    def _read(self, offset: int, length: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(min(length, MAX_TILE_BYTES))


class MBTiles(Archive):
    """Its rows count from the south. Many files leave out their bounds and zooms."""

    extension = "mbtiles"

    def contents(self) -> Contents:
        [(min_zoom, max_zoom)] = self._query("SELECT min(zoom_level), max(zoom_level) FROM tiles")
        if max_zoom is None:
            raise unreadable(_EMPTY)
        z = min(max_zoom, MAX_ZOOM)
        [(left, right, low, high)] = self._query(
            "SELECT min(tile_column), max(tile_column) + 1, min(tile_row), max(tile_row) + 1"
            " FROM tiles WHERE zoom_level = ?",
            z,
        )
        tiled = bounds_of((left / 2**z, 1 - high / 2**z, right / 2**z, 1 - low / 2**z))
        metadata = dict(self._query("SELECT name, value FROM metadata"))
        stated = [float(each) for each in (metadata.get("bounds") or "0,0,0,0").split(",")]
        [(sample,)] = self._query("SELECT tile_data FROM tiles WHERE zoom_level = ? LIMIT 1", z)
        bounds = _within(stated, tiled)
        return Contents(min_zoom, z, bounds, metadata.get("attribution") or "", _unpacked(sample))

    def _stored(self, tile: Tile) -> bytes | None:
        rows = self._query(
            "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?",
            *(tile.z, tile.x, 2**tile.z - 1 - tile.y),
        )
        return rows[0][0] if rows else None

    def _query(self, sql: str, *values: int) -> list[Any]:
        deadline = time.monotonic() + QUERY_SECONDS
        with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as database:
            database.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
            return database.execute(sql, values).fetchall()


def open_archive(path: Path) -> Archive:
    with path.open("rb") as file:
        start = file.read(16)
    if start.startswith(b"PMTiles"):
        return PMTiles(path)
    if start == b"SQLite format 3\0":
        return MBTiles(path)
    raise unreadable("That is not a PMTiles 3 or MBTiles file. If it is a ZIP, unpack it.")


def unreadable(message: str) -> Refusal:
    return Refusal(message, "unreadable")


def _unpacked(stored: bytes) -> bytes:
    if not stored.startswith(GZIP):
        return stored
    return gzip.GzipFile(fileobj=io.BytesIO(stored)).read(MAX_TILE_BYTES)


def _within(stated: list[float], limits: list[float]) -> list[float]:
    """What both bounds share, or all of `limits` when the stated ones make no sense."""
    west, south = map(max, limits[:2], stated[:2])
    east, north = map(min, limits[2:], stated[2:])
    return [west, south, east, north] if west < east and south < north else limits
