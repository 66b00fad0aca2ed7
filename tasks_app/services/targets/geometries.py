"""A list's geometries, from GeoJSON or from a cell's text, as the place of a task."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape as from_geojson

from selection.geo import wrap_longitude
from selection.shapes import ShapeError, read_shape
from selection.tables.cells import check_position
from selection.tables.projections import Projection

# How many lists deep each type of geometry keeps its positions.
DEPTHS = {
    "Point": 0,
    "MultiPoint": 1,
    "LineString": 1,
    "MultiLineString": 2,
    "Polygon": 2,
    "MultiPolygon": 3,
}
WKT_START = re.compile(
    r"(?:SRID=(\d{1,6});)?(?=(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)"
    r" ?(?:ZM?|M)? ?(?:\(|EMPTY))",
    re.IGNORECASE,
)
# ODK's geotrace and geoshape: latitude, longitude, altitude and accuracy for each corner.
_ODK_CORNER = r"-?\d+\.\d+ -?\d+\.\d+(?: -?[\d.]+){2}"
_ODK_TRACE = re.compile(rf"{_ODK_CORNER}(?:; ?{_ODK_CORNER})+;?")


def is_geometry(text: str) -> bool:
    return bool(WKT_START.match(text) or _ODK_TRACE.fullmatch(text))


def of_text(text: str, projection: Projection | None) -> dict[str, Any]:
    """As `of_geojson`, for a cell that `is_geometry`."""
    if not (start := WKT_START.match(text)):
        corners = [each.split()[1::-1] for each in text.rstrip(";").split(";")]
        if len(corners) > 3 and corners[0] == corners[-1]:
            return of_geojson({"type": "Polygon", "coordinates": [corners]}, None)
        return of_geojson({"type": "LineString", "coordinates": corners}, None)
    is_nested = text.upper().count("GEOMETRYCOLLECTION") > 1
    geometry = None if is_nested else shapely.from_wkt(text[start.end() :], on_invalid="fix")
    if geometry is None:
        raise ValueError(f"{text[:40]!r} is not whole WKT; a spreadsheet may have cut it short")
    named = Projection(int(start[1])) if start[1] and not projection else projection
    return _place(shapely.force_2d(geometry), named)


def of_geojson(geometry: Any, projection: Projection | None) -> dict[str, Any]:
    """A task's `lat` and `lon`, and its `shape` unless it is a point. Raises `ValueError`."""
    if not isinstance(geometry, dict):
        raise ValueError("the position is missing")
    if projection is None:
        with suppress(ShapeError):  # Most are ready as they are. The rest take the slow way.
            return _shaped(geometry)
    parts = geometry.get("geometries")
    if geometry.get("type") == "GeometryCollection" and isinstance(parts, list):
        return _place(shapely.GeometryCollection([*map(_parsed, parts)]), projection)
    return _place(_parsed(geometry), projection)


def _parsed(geometry: Any) -> shapely.Geometry:
    kind = str(geometry.get("type") if isinstance(geometry, dict) else None)
    if kind not in DEPTHS:
        raise ValueError(f"a geometry of type {kind[:40]!r} is not one place")
    try:
        coordinates = _flattened(geometry["coordinates"], DEPTHS[kind])
        with np.errstate(invalid="ignore"):
            return from_geojson({"type": kind, "coordinates": coordinates})
    except (LookupError, OverflowError, ShapelyError, TypeError, ValueError):
        raise ValueError(f"the coordinates do not make a {kind}") from None


def _flattened(coordinates: Any, depth: int) -> Any:
    """Without heights."""
    if not isinstance(coordinates, list):
        raise TypeError
    if depth == 0:
        return float(coordinates[0]), float(coordinates[1])
    return [_flattened(part, depth - 1) for part in coordinates]


def _place(geometry: Any, projection: Projection | None) -> dict[str, Any]:
    if geometry.is_empty:
        raise ValueError("the position is missing")
    if isinstance(geometry, shapely.GeometryCollection):
        geometry = _main_parts(geometry)
    if projection:
        geometry = shapely.transform(geometry, projection.to_degrees)
    corners = shapely.get_coordinates(geometry)
    if not np.isfinite(corners).all():
        raise ValueError(f"the coordinates do not make a {geometry.geom_type}")
    farthest_lon, farthest_lat = corners[abs(corners).argmax(axis=0), (0, 1)].tolist()
    check_position(farthest_lat, farthest_lon)
    if isinstance(geometry, shapely.Point | shapely.MultiPoint):
        return _middle(*corners.T)
    try:
        return _shaped(geometry)
    except ShapeError as error:
        raise ValueError(f"shape: {error}") from None


def _shaped(geometry: object) -> dict[str, Any]:
    shape = read_shape(geometry)
    return {"lat": shape.label[0], "lon": shape.label[1], "shape": shape.to_json()}


def _main_parts(collection: Any) -> shapely.Geometry:
    """KML often pairs an outline with a point for its label."""
    parts = shapely.get_parts(shapely.get_parts(collection))
    dimensions = shapely.get_dimensions(parts)
    together = (shapely.multipoints, shapely.multilinestrings, shapely.multipolygons)
    main: shapely.Geometry = together[dimensions.max()](parts[dimensions == dimensions.max()])
    return main


def _middle(lons: Any, lats: Any) -> dict[str, Any]:
    east = (lons - lons[0] + 180) % 360 - 180  # Right across the antimeridian too.
    lon = wrap_longitude(float(lons[0] + (east.min() + east.max()) / 2))
    return {"lat": round(float(lats.min() + lats.max()) / 2, 9), "lon": round(lon, 9)}
