"""GeoJSON features as the rows of a table."""

import json
import re
from typing import Any

from selection.tables.cells import POSITION_COLUMNS
from selection.tables.files import MAX_COLUMNS, TOO_WIDE, TableError
from selection.tables.projections import Projection
from selection.tables.rows import Columns, Row, find_columns

Feature = dict[str, Any]

_OPENS_AS_JSON = re.compile(rb'[\0\s\xef\xbb\xbf\xfe\xff]*(\[[\0\s]*)?\{[\0\s]*["}]')


def is_json(content: bytes) -> bool:
    return _OPENS_AS_JSON.match(content) is not None


def read(content: bytes, epsg: int | None) -> tuple[list[Feature], Projection | None]:
    """Raises `TableError`."""
    document = _parse(content)
    return _features(document), Projection(epsg) if epsg else _projection(document)


def as_rows(features: list[Feature], columns: Columns) -> list[Row]:
    """Numbered from 1. Raises `TableError`."""
    # The geometry says where a feature is, whatever its properties do.
    columns = {name: columns[name] for name in columns.keys() - {*POSITION_COLUMNS, "position"}}
    names = list(dict.fromkeys(name for each in features for name in properties_of(each)))
    if len(names) > MAX_COLUMNS:
        raise TableError(TOO_WIDE)
    headings = {name: names[at] for name, at in find_columns(names, columns).items()}
    unused = tuple(name for name in names if name not in headings.values())
    rows = []
    for number, feature in enumerate(features, 1):
        properties = properties_of(feature)
        cells = {name: _text(properties.get(heading)) for name, heading in headings.items()}
        if "id" not in headings:
            cells["id"] = _text(feature.get("id"))
        others = tuple(_text(properties.get(name)) for name in unused)
        rows.append(Row(number, cells, headings, unused, others))
    return rows


def properties_of(feature: Feature) -> dict[str, Any]:
    properties = feature.get("properties")
    return properties if isinstance(properties, dict) else {}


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


def _features(document: Any) -> list[Feature]:
    if isinstance(document, dict) and "coordinates" in document:
        return [{"geometry": document}]
    features = document.get("features", [document]) if isinstance(document, dict) else document
    if isinstance(features, list) and all(
        isinstance(each, dict) and ("geometry" in each or each.get("type") == "Feature")
        for each in features
    ):
        return features
    raise TableError("This is JSON, but not a GeoJSON FeatureCollection or Feature")


def _projection(document: Any) -> Projection | None:
    """GIS programs still name a projection, which today's GeoJSON no longer has."""
    if not isinstance(document, dict) or not document.get("crs") or "CRS84" in str(document["crs"]):
        return None
    # Only a code is passed on, as PROJ's own syntax can name files.
    code = re.search(r"EPSG\W+(?:[\d.]+[:/])?(\d{4,6})\b", str(document["crs"]), re.IGNORECASE)
    return Projection(int(code[1]) if code else 0)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()
