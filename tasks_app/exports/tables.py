"""Layers as CSV and as GeoJSON."""

import csv
import io
import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter

from tasks_app.exports.layers import Feature, Layer, Record, as_words
from tasks_app.exports.spool import BATCH
from tasks_app.spreadsheet_text import as_text

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def as_csv(layer: Layer) -> Iterator[bytes]:
    # Without the mark, Excel does not read UTF-8.
    yield BOM_UTF8 + _csv_lines([map(_cell, layer.columns)])
    cells = itemgetter(*layer.columns)
    lines = (map(_cell, cells(each.values)) for each in layer.features)
    while block := _csv_lines(islice(lines, BATCH)):
        yield block


def with_wkt(layer: Layer) -> Layer:
    """For a format with no geometry of its own: footprints and lines go in a last column."""
    import shapely.geometry

    def wkt(feature: Feature) -> str | None:
        is_shape = feature.geometry and feature.geometry["type"] != "Point"
        return shapely.geometry.shape(dict(feature.geometry or {})).wkt if is_shape else None

    features = [Feature(each.values | {"wkt": wkt(each)}) for each in layer.features]
    has_shapes = any(each.values["wkt"] for each in features)
    return Layer(layer.name, layer.columns | ({"wkt": str} if has_shapes else {}), features)


def as_geojson(layer: Layer) -> Iterator[bytes]:
    """A photo with no position is a feature with no geometry, so that none is left out."""
    features = map(geojson_feature, layer.features)
    return json_with_list({"type": "FeatureCollection"}, "features", features)


def geojson_feature(feature: Feature) -> Record:
    return {"type": "Feature", "geometry": feature.geometry, "properties": feature.values}


def json_with_list(head: Record, name: str, items: Iterable[Record]) -> Iterator[bytes]:
    """`head`, with one long list that is written an item to a line and never held whole."""
    yield f'{json.dumps(head, ensure_ascii=False, indent=1)[:-2]},\n "{name}": ['.encode()
    for at, item in enumerate(items):
        yield f"{',' if at else ''}\n  {_as_json(item)}".encode()
    yield b"\n ]\n}\n"


def _cell(value: object) -> object:
    return _plain_cell(as_words(value) if isinstance(value, list | dict) else value)


@lru_cache(maxsize=1024, typed=True)  # Most values recur from row to row.
def _plain_cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) if isinstance(value, str) else value


def _csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()
