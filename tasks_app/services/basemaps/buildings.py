"""The footprint under a click, whole, though tiles cut it at their edges."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from tasks_app.services.basemaps import features, library
from tasks_app.services.basemaps.archives import DAMAGE, Archive
from tasks_app.services.basemaps.grid import Tile, to_degrees, to_world
from tasks_app.services.basemaps.schemas import Kind

MAX_PIECES = 64


@dataclass(frozen=True)
class Building:
    name: str
    shape: dict[str, Any]  # A GeoJSON Polygon.


@dataclass(frozen=True)
class Piece:
    """A building as one tile has it."""

    tile: Tile
    outline: BaseGeometry
    name: str
    step: float


def building_at(lat: float, lon: float) -> Building | None:
    for basemap in library.with_buildings():
        if basemap.covers(lat, lon):
            with suppress(*DAMAGE):
                if found := _building_in(library.archive_of(basemap), basemap.max_zoom, lat, lon):
                    return found
    return None


def _building_in(archive: Archive, z: int, lat: float, lon: float) -> Building | None:
    @cache
    def sheet_of(tile: Tile) -> features.Sheet:
        return features.sheet_of(tile, (archive.get(tile) if tile.exists else None) or b"")

    x, y = to_world(lat, lon)
    click = shapely.Point(x, y)
    under = list(_pieces(sheet_of(Tile(z, int(x * 2**z), int(y * 2**z))), click))
    if not under:
        return None
    # Some maps draw a tower or a dome as a building of its own, inside the whole one.
    pieces = [max(under, key=lambda each: each.outline.area)]
    for piece in pieces:  # The list grows as it is read.
        for beyond, border in _borders(piece.tile):
            if len(pieces) < MAX_PIECES and piece.outline.intersects(border):
                met = (each for each in _pieces(sheet_of(beyond), border) if each not in pieces)
                pieces += [each for each in met if _continues(piece, each, border)]
    return Building(pieces[0].name, _as_geojson(_joined(pieces)))


def _pieces(sheet: features.Sheet, touching: BaseGeometry) -> Iterator[Piece]:
    for each in sheet.near(touching):
        if each.kind is Kind.BUILDING:
            mended = shapely.make_valid(each.geometry, method="structure", keep_collapsed=False)
            for part in shapely.get_parts(mended):
                if part.intersects(touching):
                    yield Piece(sheet.tile, part, each.name, sheet.step)


def _borders(tile: Tile) -> Iterator[tuple[Tile, BaseGeometry]]:
    z, x, y = tile
    for beyond in (Tile(z, x - 1, y), Tile(z, x + 1, y), Tile(z, x, y - 1), Tile(z, x, y + 1)):
        yield beyond, shapely.box(*tile.box) & shapely.box(*beyond.box)


def _continues(piece: Piece, other: Piece, border: BaseGeometry) -> bool:
    """Both cross the border at one place. Ids cannot tell: many maps have none, or share them."""
    here, there = piece.outline & border, other.outline & border
    if (here & there).length <= min(here.length, there.length) / 2:
        return False
    # Most tiles overlap, and then two pieces of one building do; neighbours only touch.
    are_cut_flush = all(shapely.box(*each.tile.box).covers(each.outline) for each in (piece, other))
    shared = (piece.outline & other.outline).area
    if are_cut_flush:
        return piece.name == other.name and (here ^ there).length <= 4 * piece.step
    return shared > min(piece.outline.area, other.outline.area, piece.step * here.length) / 2


def _joined(pieces: list[Piece]) -> BaseGeometry:
    whole = shapely.union_all([each.outline for each in pieces])
    if len(pieces) > 1:
        whole = whole.simplify(pieces[0].step)  # Drops the corners that the cuts made.
    largest: BaseGeometry = max(shapely.get_parts(whole), key=shapely.area)
    return largest


def _as_geojson(outline: BaseGeometry) -> dict[str, Any]:
    rings = [[to_degrees(x, y) for x, y in ring] for ring in mapping(outline)["coordinates"]]
    corners = [[[round(lon, 7), round(lat, 7)] for lat, lon in ring] for ring in rings]
    return {"type": "Polygon", "coordinates": corners}
