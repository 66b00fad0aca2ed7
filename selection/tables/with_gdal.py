"""The process that reads a map file, with only the allowed drivers loaded. See `apart`."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyogrio
import shapely
from pyogrio import raw
from shapely.geometry.base import BaseGeometry

from selection.tables.apart import serve
from selection.tables.files import MAX_COLUMNS, TOO_WIDE, TableError
from selection.tables.map_files import ALL_FOLDERS
from selection.tables.projections import Projection

MAX_LAYERS = 500
_PLACEMARK_ID = "placemark id"
_OPTIONS = {
    "LIBKML_EXTERNAL_STYLE": False,
    "LIBKML_RESOLVE_STYLE": False,
    "LIBKML_READ_GROUND_OVERLAY": False,
    "LIBKML_LAUNDER_FIELD_NAMES": False,
    "LIBKML_ID_FIELD": _PLACEMARK_ID,
    "SHAPE_RESTORE_SHX": True,
}
# These say how to draw a placemark. Its id is a count, which the next file starts again.
_KML_FIELDS = {"altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"}
_KML_FIELDS |= {_PLACEMARK_ID}
_KML_TIMES = ("timestamp", "begin", "end")  # GDAL lists these, and all of GPX's, used or not.
_GPX_CORNERS = ("route_points", "track_points")
_NO_PROJECTION = "undefined"  # How GeoPackage's two stand-ins for one are named.


@dataclass(frozen=True)
class _Source:
    path: Path
    layer: str
    encoding: str | None


def read(
    folder: Path,
    sources: Mapping[str, str],
    encodings: Mapping[str, str],
    wanted: str | None,
    epsg: int | None,
    max_features: int,
) -> dict[str, Any]:
    pyogrio.set_gdal_config_options(_OPTIONS)
    layers = _layers(folder, sources, encodings)
    choices = {name: [source] for name, source in layers.items()}
    if len(layers) > 1 and all(each.path.suffix == ".kml" for each in layers.values()):
        choices = {ALL_FOLDERS: list(layers.values())} | choices
    if not choices:
        raise TableError("The file has no points, lines or polygons in it")
    name = wanted or next(iter(choices))
    if name not in choices:
        raise TableError(f"The file has no layer named {name[:40]!r}")
    features: list[dict[str, Any]] = []
    for source in choices[name]:
        more = {"folder": source.layer} if len(choices[name]) > 1 else {}
        # One over the limit is enough for the caller to refuse the list.
        if (room := max_features + 1 - len(features)) > 0:
            features += _features(source, epsg, room, more)
    return {"features": features, "name": name, "names": list(choices)}


def _layers(
    folder: Path, sources: Mapping[str, str], encodings: Mapping[str, str]
) -> dict[str, _Source]:
    """Those that hold places, by the name that the user is shown."""
    found: dict[str, _Source] = {}
    for file, called in sources.items():
        path = folder / file
        layers = _layers_in(path)
        if len(found) + len(layers) > MAX_LAYERS:
            raise TableError(f"The file has too many layers or folders: the limit is {MAX_LAYERS}")
        for layer in layers:
            if len(raw.read(path, layer=layer, columns=[], max_features=1)[2]):
                name = called if path.suffix == ".shp" else layer
                name = f"{name} ({len(found) + 1})" if name in found else name
                found[name] = _Source(path, layer, encodings.get(file))
    return found


def _layers_in(path: Path) -> list[str]:
    """A KMZ's first file may only link to its others, and then has no layer."""
    if path.suffix == ".kml" and b"Placemark" not in path.read_bytes():
        return []
    return [
        str(name)
        for name, kind in pyogrio.list_layers(path)
        if kind and not (path.suffix == ".gpx" and name in _GPX_CORNERS)
    ]


def _features(
    source: _Source, epsg: int | None, most: int, more: Mapping[str, str]
) -> list[dict[str, Any]]:
    meta, _, geometries, columns = raw.read(
        source.path,
        layer=source.layer,
        max_features=most,
        force_2d=True,
        datetime_as_string=True,
        encoding="ISO-8859-1" if source.encoding else None,  # Which leaves the bytes as they are.
    )
    if len(columns) > MAX_COLUMNS:
        raise TableError(TOO_WIDE)
    stated = meta["crs"] if _NO_PROJECTION not in str(meta["crs"])[:60].lower() else None
    projection = Projection(named) if (named := epsg or stated) and named != "EPSG:4326" else None
    fields = zip(meta["fields"], meta["ogr_types"], meta["ogr_subtypes"], columns, strict=True)
    values = {
        _value(name, "", source.encoding): [
            _value(each, kind + subtype, source.encoding) for each in column.tolist()
        ]
        for name, kind, subtype, column in fields
        if not (source.path.suffix == ".kml" and name in _KML_FIELDS)
    }
    filled = {
        name: column
        for name, column in values.items()
        if any(map(_is_given, column)) or not (source.path.suffix == ".gpx" or name in _KML_TIMES)
    }
    return [
        {"properties": {**more, **{name: column[at] for name, column in filled.items()}}}
        | _geometry(geometry, projection)
        for at, geometry in enumerate(shapely.from_wkb(geometries, on_invalid="fix"))
    ]


def _is_given(value: object) -> bool:
    return value not in (None, "")


def _value(value: Any, kind: str, encoding: str | None) -> Any:
    """A column of whole numbers that has a gap comes as floats, with NaN in the gap."""
    if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, str):
        return value.encode("latin-1").decode(encoding, "replace") if encoding else value
    if value is None or "List" in kind:
        return value if value is None else value.tolist()
    if "Boolean" in kind:
        return bool(value)
    if "Float32" in kind:
        return float(f"{value:.7g}")
    with suppress(TypeError):
        return int(value) if "Integer" in kind else float(value)
    return str(value)


def _geometry(geometry: BaseGeometry | None, projection: Projection | None) -> dict[str, Any]:
    if geometry is None or geometry.is_empty:
        return {"geometry": None}
    try:
        placed = shapely.transform(geometry, projection.to_degrees) if projection else geometry
    except ValueError as error:
        return {"geometry": None, "problem": str(error)}
    return {"geometry": json.loads(shapely.to_geojson(placed))}


if __name__ == "__main__":
    serve(read)
