"""Any kind of list file as rows, each with a way to its place and its other columns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from html import unescape
from typing import Any

import numpy as np
from django.utils.html import strip_tags

from selection.geo import Point
from selection.shapes import Shape
from selection.tables import map_files
from selection.tables.cells import parse_number, parse_position
from selection.tables.files import TableError, decoded
from selection.tables.projections import Projection
from selection.tables.rows import Columns, Row, Table, read_table
from selection.tables.values import position_in
from tasks_app.services.targets import attributes, features, geometries
from tasks_app.services.targets.attributes import Value
from tasks_app.task_columns import is_own_export

_LONGEST_MARKUP = 20_000
# Another program's position may be rough enough to lie next door. Our own label may be at the gate.
_LABEL_WITHIN_M, _OWN_LABEL_WITHIN_M = 1, 100


@dataclass(frozen=True)
class Choices:
    """What the requester says of a file. `sheet` is also a map file's layer."""

    sheet: str | None = None
    encoding: str | None = None
    epsg: int | None = None


@dataclass(frozen=True)
class Source:
    """`place_of` gives a row's `lat`, `lon` and any `shape`, or raises `ValueError`.

    `column_of` gives the values that some rows have under one of their unused headings.
    """

    table: Table
    place_of: Callable[[Row], dict[str, Any]]
    column_of: Callable[[list[Row], int], list[Value | None]]
    is_table: bool


def read(content: bytes, columns: Columns, max_rows: int, choices: Choices) -> Source:
    """Raises `TableError`."""
    if features.is_json(content):
        found, projection = features.read(content, choices.epsg)
        return _of_features(found, projection, columns, max_rows, is_typed=True)
    if layer := _layer(content, max_rows, choices):
        source = _of_features(layer.features, None, columns, max_rows, is_typed=layer.is_typed)
        table = Table(source.table.rows, layer.encoding, layer.name, layer.names)
        return replace(source, table=table)
    projection = Projection(choices.epsg) if choices.epsg else None
    table = _bare_geometries(content, max_rows) or read_table(
        content,
        columns,
        ["lat", "lon"],
        ["position"],
        ["shape"],
        max_rows=max_rows,
        sheet=choices.sheet,
        encoding=choices.encoding,
    )
    table = _without_false_shapes(table)
    return Source(table, lambda row: _place_in(row, projection), _typed_column, is_table=True)


def _layer(content: bytes, max_rows: int, choices: Choices) -> map_files.Layer | None:
    layer = map_files.read(content, max_rows, choices.sheet, choices.epsg, choices.encoding)
    if layer is None:
        return None
    is_own = is_own_export(list(layer.features[0]["properties"]))
    if is_own and layer.name == map_files.ALL_FOLDERS:  # Its later folders hold photos.
        return _layer(content, max_rows, replace(choices, sheet=layer.names[1]))
    for properties in (feature["properties"] for feature in layer.features):
        if is_own:  # These are for Google Earth, and repeat the columns.
            properties.pop("Name", None)
            properties.pop("description", None)
        _drop_markup(properties)
    return layer


def _of_features(
    found: list[features.Feature],
    projection: Projection | None,
    columns: Columns,
    max_rows: int,
    *,
    is_typed: bool,
) -> Source:
    _check_length(len(found), max_rows)

    def place_of(row: Row) -> dict[str, Any]:
        feature = found[row.number - 1]
        if not feature.get("geometry") and "problem" in feature:
            raise ValueError(str(feature["problem"])[:200])
        place = geometries.of_geojson(feature.get("geometry"), projection)
        return _labelled(place, row, lambda: _position_among_others(row))

    def column_of(rows: list[Row], at: int) -> list[Value | None]:
        given = (features.properties_of(found[row.number - 1]).get(row.unused[at]) for row in rows)
        return [*map(attributes.of_property, given)]

    table = Table(features.as_rows(found, {k: v for k, v in columns.items() if k != "shape"}))
    return Source(table, place_of, column_of if is_typed else _typed_column, is_table=False)


def _check_length(count: int, max_rows: int) -> None:
    if count > max_rows:
        raise TableError(f"The list is too long: the limit is {max_rows:,} features")


def _drop_markup(properties: dict[str, Any]) -> None:
    """A placemark's balloon is HTML. A table in it is a GIS's columns, and not for volunteers."""
    balloon = properties.get("description")
    if isinstance(balloon, str) and "</" in balloon:
        spaced = balloon[:_LONGEST_MARKUP].replace("<", " <")
        text = " ".join(unescape(strip_tags(spaced)).split())
        del properties["description"]
        properties["balloon" if "<table" in balloon.lower() else "description"] = text


def _bare_geometries(content: bytes, max_rows: int) -> Table | None:
    """A .wkt file has no header. Each geometry begins a line, and may run over several."""
    start = content[:80].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if not geometries.WKT_START.match(start.decode("latin-1")):
        return None
    lines: dict[int, list[str]] = {}
    current: list[str] = []
    for number, line in enumerate(decoded(content, None)[0].splitlines(), 1):
        if geometries.WKT_START.match(line.lstrip("\ufeff")):
            current = lines[number] = []
            _check_length(len(lines), max_rows)
        current.append(line.strip("\ufeff \t"))
    return Table([Row(at, {"shape": " ".join(each).strip()}, {}) for at, each in lines.items()])


def _without_false_shapes(table: Table) -> Table:
    """Beside a position, a column called "shape" may well say "L-shaped", and is an attribute."""
    rows = table.rows
    if not rows or "shape" not in rows[0].cells or not rows[0].cells.keys() & {"lat", "position"}:
        return table
    shapes = {row.value("shape") for row in rows} - {""}
    if not shapes or any(map(geometries.is_geometry, shapes)):
        return table
    unused = (*rows[0].unused, rows[0].headings["shape"])
    rows = [
        Row(r.number, {**r.cells, "shape": ""}, r.headings, unused, (*r.others, r.cells["shape"]))
        for r in rows
    ]
    return replace(table, rows=rows)


def _typed_column(rows: list[Row], at: int) -> list[Value | None]:
    return attributes.of_cells([row.others[at] for row in rows])


def _position_among_others(row: Row) -> Point | None:
    given = dict(zip(row.unused, row.others, strict=True))
    lat, lon = given.get("lat"), given.get("lon")
    return parse_position(lat, lon) if lat and lon else None


def _labelled(
    place: dict[str, Any], row: Row, read_label: Callable[[], Point | None]
) -> dict[str, Any]:
    """A row's own position is its shape's label point, if it can be read and belongs there."""
    with suppress(ValueError):
        if "shape" in place and (label := read_label()) and label != (place["lat"], place["lon"]):
            within_m = _OWN_LABEL_WITHIN_M if is_own_export(row.unused) else _LABEL_WITHIN_M
            if Shape.stored(place["shape"]).distance_m(label) <= within_m:
                return place | {"lat": label[0], "lon": label[1]}
    return place


def _place_in(row: Row, projection: Projection | None) -> dict[str, Any]:
    for text in (row.value("shape"), row.value("position")):
        if geometries.is_geometry(text):
            return _labelled(geometries.of_text(text, projection), row, lambda: position_in(row))
    if projection and row.value("lat") and row.value("lon"):
        metres = [[parse_number(row.value(axis), "m") for axis in ("lon", "lat")]]
        lon, lat = projection.to_degrees(np.array(metres))[0].tolist()
        return {"lat": lat, "lon": lon}
    if not row.value("position"):  # ODK calls its geopoint "geometry".
        row = replace(row, cells={**row.cells, "position": row.value("shape")})
    if (position := position_in(row)) is None:
        raise ValueError("the position is missing")
    return {"lat": position[0], "lon": position[1]}
