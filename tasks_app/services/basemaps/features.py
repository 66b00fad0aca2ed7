"""A vector tile's features as Shapely geometries, placed in the world's unit square."""

import re
import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import mapbox_vector_tile
import shapely
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from tasks_app.services.basemaps import schemas
from tasks_app.services.basemaps.grid import Tile
from tasks_app.services.basemaps.schemas import Kind

TILES_KEPT = 12  # One of a dense city takes about 10 MB.
MAX_NAME_LENGTH = 80

_DIMENSIONS = {"Point": 0, "LineString": 1, "Polygon": 2}
_decoding = threading.Lock()


@dataclass(frozen=True)
class Feature:
    kind: Kind
    geometry: BaseGeometry
    name: str


@dataclass(frozen=True, eq=False)
class Sheet:
    """One tile's features. They may reach a little past its edges."""

    tile: Tile
    features: list[Feature]
    step: float  # The spacing of the grid that the tile's corners were rounded to.

    @cached_property
    def _index(self) -> shapely.STRtree:
        return shapely.STRtree([each.geometry for each in self.features])

    def near(self, area: BaseGeometry) -> list[Feature]:
        """Those whose bounds meet the area's."""
        return [self.features[at] for at in sorted(self._index.query(area))]


def decode(content: bytes) -> dict[str, Any]:
    try:
        return dict(mapbox_vector_tile.decode(content, default_options={"y_coord_down": True}))
    except (DecodeError, AssertionError, LookupError) as error:
        raise ValueError("This is not a vector tile.") from error


def sheet_of(tile: Tile, content: bytes) -> Sheet:
    with _decoding:  # A screen's tiles arrive together, and mostly need the same sheet.
        try:
            return _read(tile, content)
        except ValueError:
            return Sheet(tile, [], 0)  # A damaged tile shows bare land.


@lru_cache(TILES_KEPT)
def _read(tile: Tile, content: bytes) -> Sheet:
    layers, features, step = decode(content), list[Feature](), 0.0
    is_known = any(map(schemas.is_known, layers))
    for layer_name, layer in layers.items():
        found = []
        for each in layer["features"]:
            geometry, properties = each["geometry"], each["properties"]
            dimensions = _DIMENSIONS[geometry["type"].removeprefix("Multi")]
            kind = schemas.kind_of(layer_name, dimensions, properties)
            kind = kind or (None if is_known else schemas.plain_kind(dimensions))
            if kind and (made := _geometry(geometry)):
                found.append((kind, made, _printable(properties.get("name", ""))))
        if found:
            step = 2**-tile.z / (layer["extent"] or 1)
            kinds, geometries, names = zip(*found, strict=True)
            features += map(Feature, kinds, _placed(geometries, step, tile), names)
    return Sheet(tile, features, step)


def _geometry(geojson: dict[str, Any]) -> BaseGeometry | None:
    try:
        return shape(geojson)
    except (ValueError, shapely.errors.ShapelyError):
        return None  # Rounding can shrink a line to one point.


def _placed(geometries: tuple[BaseGeometry, ...], step: float, tile: Tile) -> list[BaseGeometry]:
    return list(shapely.transform(geometries, lambda points: points * step + tile.box[:2]))


def _printable(name: object) -> str:
    """XML cannot hold control characters."""
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", str(name)[:MAX_NAME_LENGTH]).strip()
