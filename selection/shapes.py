"""A task's footprint or line, and a station. The API, lists, forms and task files all read them
through `read_shape` and `read_station`. Shapely is imported late, as most tasks are points."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from selection.plane import XY, Plane, Point

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

MAX_CORNERS = 10_000
MAX_PARTS = 20
MAX_SPAN_M = 50_000
MIN_SPAN_M = 0.5
MAX_LATITUDE = 89  # Nearer a pole, degrees no longer make a flat map.
# Surveyed rings often touch or nick themselves. They are mended if the area changes this little.
MENDABLE_SHARE = 0.01
MOST_MENDED_CORNERS = 400  # Mending costs as much as there are crossings, which can be n².

Path = tuple[XY, ...]  # Longitude first, as in GeoJSON.
Part = tuple[Path, ...]  # A polygon's outer ring and its holes, or one line.

_KINDS = ("Polygon", "MultiPolygon", "LineString", "MultiLineString")
_NOT_DEGREES = "its coordinates must be degrees, with the longitude first"


class ShapeError(ValueError):
    """The message follows the name of the field, as in "shape: crosses itself"."""


@dataclass(frozen=True)
class Shape:
    """A footprint or a line. It has several parts only if they lie apart."""

    is_footprint: bool
    parts: tuple[Part, ...]

    @classmethod
    def stored(cls, geometry: Mapping[str, Any]) -> Self:
        """From `to_json`, with no checks."""
        is_footprint, parts = _nested_as_parts(geometry)
        rings = (tuple(tuple((x, y) for x, y in path) for path in part) for part in parts)
        return cls(is_footprint, tuple(rings))

    def to_json(self) -> dict[str, Any]:
        parts = [[[list(corner) for corner in path] for path in part] for part in self.parts]
        kind, each = ("Polygon", parts) if self.is_footprint else ("LineString", _firsts(parts))
        if len(each) == 1:
            return {"type": kind, "coordinates": each[0]}
        return {"type": f"Multi{kind}", "coordinates": each}

    def outlines(self, plane: Plane) -> list[list[XY]]:
        """Each part's outer ring or line, in metres."""
        return [[plane.xy(lat, lon) for lon, lat in part[0]] for part in self.parts]

    def on(self, plane: Plane) -> "BaseGeometry":
        import numpy as np
        import shapely

        return shapely.transform(
            self._in_degrees, lambda corners: np.column_stack(plane.xy(*corners.T[::-1]))
        )

    @cached_property
    def label(self) -> Point:
        """A point inside the footprint, or halfway along the line."""
        shape = self._in_degrees
        if not self.is_footprint:
            middle = shape.interpolate(0.5, normalized=True)
        elif not shape.contains(middle := shape.centroid):
            middle = shape.representative_point()
        return round(middle.y, 7), round((middle.x + 180) % 360 - 180, 7)

    def distance_m(self, point: Point) -> float:
        """To the nearest part of the shape, and 0 inside a footprint."""
        import shapely

        from selection.geo import bearing_and_distance

        plane, shape = self._in_metres
        line = shapely.shortest_line(shape, shapely.Point(plane.xy(*point)))
        if line.length < MAX_SPAN_M / 50:
            return float(line.length)
        x, y = line.coords[0]  # From afar, the Earth's curve counts.
        return bearing_and_distance(plane.point(x, y), point)[1]

    def extent_m(self, origin: Point) -> float:
        """From `origin` to the farthest corner."""
        return max(math.hypot(*each) for path in self.outlines(Plane(origin)) for each in path)

    @cached_property
    def _in_degrees(self) -> "BaseGeometry":
        import shapely

        if self.is_footprint:
            polygons = [shapely.Polygon(part[0], part[1:]) for part in self.parts]
            return shapely.MultiPolygon(polygons) if polygons[1:] else polygons[0]
        lines = [shapely.LineString(part[0]) for part in self.parts]
        return shapely.MultiLineString(lines) if lines[1:] else lines[0]

    @cached_property
    def _in_metres(self) -> tuple[Plane, "BaseGeometry"]:
        plane = Plane(self.label)
        return plane, self.on(plane)


@dataclass(frozen=True, slots=True)
class Station:
    """Stand here, and face this way."""

    lat: float
    lon: float
    heading_deg: float

    @property
    def position(self) -> Point:
        return self.lat, self.lon

    def to_json(self) -> dict[str, float]:
        return asdict(self)


def read_station(given: object) -> Station:
    """Raises ShapeError."""
    if isinstance(given, Station):
        return given
    limits = {"lat": 90, "lon": 180, "heading_deg": 360}
    if not isinstance(given, Mapping) or given.keys() != limits.keys():
        raise ShapeError('must be like {"lat": 43.77, "lon": 11.25, "heading_deg": 90}')
    for name, limit in limits.items():
        if not (_is_number(given[name]) and abs(given[name]) <= limit):
            raise ShapeError(f"{name} must be a number between -{limit} and {limit}")
    return Station(given["lat"], given["lon"], given["heading_deg"] % 360)


def read_shape(given: object) -> Shape:
    """From a GeoJSON geometry or feature, or a Shapely geometry. Raises ShapeError.

    Heights are dropped, rings are closed, and parts that touch are joined.
    """
    if isinstance(given, Shape):
        return given
    geometry = getattr(given, "__geo_interface__", given)
    if isinstance(geometry, Mapping) and geometry.get("type") == "Feature":
        geometry = geometry.get("geometry")
    if not isinstance(geometry, Mapping) or geometry.get("type") not in _KINDS:
        raise ShapeError("must be a GeoJSON Polygon or LineString")
    try:
        is_footprint, nested = _nested_as_parts(geometry)
        parts = [[_path(path, is_footprint) for path in part] for part in nested]
    except (TypeError, KeyError):
        raise ShapeError(f"its coordinates are not those of a {geometry['type']}") from None
    if not parts or not all(parts):
        raise ShapeError("has no coordinates")
    shape = _mended(Shape(is_footprint, _in_one_piece(parts)))
    if len(shape.parts) > MAX_PARTS:
        raise ShapeError(f"has {len(shape.parts):,} separate parts; the limit is {MAX_PARTS}")
    return shape


def _nested_as_parts(geometry: Mapping[str, Any]) -> tuple[bool, Any]:
    kind, nested = geometry["type"], geometry["coordinates"]
    parts = nested if kind.startswith("Multi") else [nested]
    return (True, parts) if kind.endswith("Polygon") else (False, [[line] for line in parts])


def _firsts(parts: list[Any]) -> list[Any]:
    return [part[0] for part in parts]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _path(corners: Any, is_ring: bool) -> list[XY]:
    path: list[XY] = []
    for corner in corners:
        if len(corner) < 2 or not (_is_number(corner[0]) and _is_number(corner[1])):
            raise TypeError
        lon, lat = corner[:2]
        if not (abs(lon) <= 360 and abs(lat) <= 90):  # A drawing may run on past 180°.
            raise ShapeError(_NOT_DEGREES)
        if abs(lat) > MAX_LATITUDE:
            raise ShapeError("lies too near a pole; use a point there")
        if not path or path[-1] != (lon, lat):
            path.append((lon, lat))
    if len(set(path)) < (least := 3 if is_ring else 2):
        raise ShapeError(f"needs at least {least} different corners")
    return [*path, path[0]] if is_ring and path[0] != path[-1] else path


def _in_one_piece(parts: list[list[list[XY]]]) -> tuple[Part, ...]:
    """Longitudes run on past ±180 from the first corner. Also checks the limits of size."""
    first_lon, first_lat = parts[0][0][0]

    def beside_first(path: list[XY]) -> Iterator[XY]:
        return ((lon + 360 * round((first_lon - lon) / 360), lat) for lon, lat in path)

    joined = tuple(tuple(tuple(beside_first(path)) for path in part) for part in parts)
    lons, lats = zip(*(each for part in joined for path in part for each in path), strict=True)
    if len(lons) > MAX_CORNERS:
        raise ShapeError(f"has {len(lons):,} corners; the limit is {MAX_CORNERS:,}")
    if min(map(abs, lons)) > 180:
        raise ShapeError(_NOT_DEGREES)
    plane = Plane((first_lat, first_lon))
    corners = plane.xy(min(lats), min(lons)), plane.xy(max(lats), max(lons))
    if (span_m := math.dist(*corners)) > MAX_SPAN_M:
        limit_km = MAX_SPAN_M // 1000
        raise ShapeError(f"is {span_m / 1000:,.1f} km across; the limit is {limit_km} km")
    if span_m < MIN_SPAN_M:
        raise ShapeError("is under half a metre across; use a point")
    return joined


def _mended(shape: Shape) -> Shape:
    """A sound shape comes back as it is, so its sides keep their numbers when it is read again."""
    import shapely

    geometry = shape._in_degrees
    if not shape.is_footprint:
        lines = shapely.line_merge(shapely.MultiLineString([part[0] for part in shape.parts]))
        joined = Shape.stored(shapely.geometry.mapping(lines))
        return joined if len(joined.parts) < len(shape.parts) else shape
    if geometry.is_valid:
        return shape
    if shapely.get_num_coordinates(geometry) > MOST_MENDED_CORNERS:
        raise ShapeError(f"is not one sound outline: {shapely.is_valid_reason(geometry)}")
    polygons = []
    for part in shapely.get_parts(geometry):
        mended = shapely.make_valid(part, method="structure", keep_collapsed=False)
        if mended.is_empty:
            raise ShapeError("has no area, as its corners lie on one line")
        if abs(mended.area - part.area) > MENDABLE_SHARE * mended.area:
            raise ShapeError("crosses itself; put its corners in order round the outline")
        polygons.append(mended)
    return Shape.stored(shapely.union_all(polygons).__geo_interface__)
