"""GeoJSON features as the rows of a table. A building's outline stands for its middle."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from pyproj import Transformer
from pyproj.exceptions import ProjError

from selection.geo import wrap_longitude
from selection.tables.cells import POSITION_COLUMNS
from selection.tables.files import TableError
from selection.tables.rows import Columns, Row, find_columns

# How many lists deep each type of geometry keeps its positions.
DEPTHS = {
    "Point": 0,
    "MultiPoint": 1,
    "LineString": 1,
    "MultiLineString": 2,
    "Polygon": 2,
    "MultiPolygon": 3,
}
_OPENS_AS_JSON = re.compile(rb'[\0\s\xef\xbb\xbf\xfe\xff]*(\[[\0\s]*)?\{[\0\s]*["}]')


def is_json(content: bytes) -> bool:
    return _OPENS_AS_JSON.match(content) is not None


def read(
    content: bytes, columns: Columns, max_rows: int
) -> tuple[list[Row], list[tuple[int, str]]]:
    """The features, numbered from 1, and those with no usable place. Raises `TableError`."""
    document = _parse(content)
    features = _features(document)
    if len(features) > max_rows:
        raise TableError(f"The list is too long: the limit is {max_rows:,} features")
    to_degrees = _transformer(document)
    # The geometry says where a feature is, whatever its properties do.
    columns = {name: columns[name] for name in columns.keys() - {*POSITION_COLUMNS, "position"}}
    names = list(dict.fromkeys(name for each in features for name in _properties(each)))
    headings = {name: names[at] for name, at in find_columns(names, columns).items()}
    unused = tuple(name for name in names if name not in headings.values())
    rows, errors = [], []
    for number, feature in enumerate(features, 1):
        try:
            lon, lat = _middle(feature.get("geometry"), to_degrees)
        except ValueError as error:
            errors.append((number, str(error)))
            continue
        properties = _properties(feature)
        cells = {name: _text(properties.get(heading)) for name, heading in headings.items()}
        if "id" not in headings:
            cells["id"] = _text(feature.get("id"))
        cells |= {"lat": f"{lat:.9f}", "lon": f"{lon:.9f}"}
        rows.append(Row(number, cells, headings, unused))
    return rows, errors


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise TableError(f"The GeoJSON is broken at {where}: {error.msg}") from None
    except UnicodeDecodeError:
        raise TableError("GeoJSON must be saved as UTF-8") from None
    except (RecursionError, ValueError):
        raise TableError("The GeoJSON is nested too deeply, or holds too long a number") from None


def _features(document: Any) -> list[dict[str, Any]]:
    features = document.get("features", [document]) if isinstance(document, dict) else document
    if isinstance(features, list) and all(
        isinstance(each, dict) and ("geometry" in each or each.get("type") == "Feature")
        for each in features
    ):
        return features
    raise TableError("This is JSON, but not a GeoJSON FeatureCollection or Feature")


def _transformer(document: Any) -> Transformer | None:
    """GIS programs still name a projection, which today's GeoJSON no longer has."""
    if not isinstance(document, dict) or not document.get("crs"):
        return None
    # Only a code is passed on, as PROJ's own syntax can name files.
    code = re.search(r"EPSG\W+(?:[\d.]+[:/])?(\d{4,6})\b", str(document["crs"]), re.IGNORECASE)
    if "CRS84" in str(document["crs"]):
        return None
    try:
        return Transformer.from_crs(f"EPSG:{code[1] if code else 0}", "EPSG:4326", always_xy=True)
    except ProjError:
        raise TableError("The file's projection is not known. Save it as WGS 84") from None


def _properties(feature: dict[str, Any]) -> dict[str, Any]:
    properties = feature.get("properties")
    return properties if isinstance(properties, dict) else {}


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def _middle(geometry: Any, to_degrees: Transformer | None) -> tuple[float, float]:
    """The middle of the box around a geometry, longitude first."""
    if not isinstance(geometry, dict):
        raise ValueError("the position is missing")
    if (kind := str(geometry.get("type"))) not in DEPTHS:
        raise ValueError(f"a geometry of type {kind[:40]!r} is not one place")
    try:
        points = np.array([*_positions(geometry["coordinates"], DEPTHS[kind])], dtype=np.float64)
        xs, ys = to_degrees.transform(*points.T) if to_degrees else points.T
        if not np.isfinite([xs, ys]).all() or xs.ndim != 1:
            raise ValueError
    except (KeyError, OverflowError, TypeError, ValueError):
        raise ValueError(f"the coordinates do not make a {kind}") from None
    lat = float(ys.min() + ys.max()) / 2
    if abs(xs).max() > 180:
        return float(xs[abs(xs).argmax()]), lat  # For the range check to refuse.
    east = (xs - xs[0] + 180) % 360 - 180  # Right across the antimeridian too.
    return wrap_longitude(float(xs[0] + (east.min() + east.max()) / 2)), lat


def _positions(coordinates: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    if not isinstance(coordinates, list):
        raise TypeError
    if depth == 0:
        x, y, *_ = coordinates
        yield x, y
        return
    for part in coordinates:
        yield from _positions(part, depth - 1)
