"""Layers as one GeoPackage."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from django.core.files import File

from tasks_app.errors import Refusal
from tasks_app.exports.layers import Feature, Layer, as_words

ROWS_AT_ONCE = 5000
MAX_COLUMNS = 1990  # SQLite's limit is 2,000.
VERSION = "1.2"  # Older QGIS and ArcGIS warn of a later one.
_DTYPES: dict[type, type] = {int: np.int64, float: np.float64, bool: np.bool_}


def write(layers: list[Layer]) -> Iterator[bytes]:
    if any(len(each.columns) > MAX_COLUMNS for each in layers):
        message = f"A GeoPackage holds at most {MAX_COLUMNS:,} columns. Export GeoJSON instead."
        raise Refusal(message, "too_wide")
    return _chunks(layers)


def _chunks(layers: Iterable[Layer]) -> Iterator[bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.gpkg")
        for layer in layers:
            remaining = iter(layer.features)
            _add(path, layer, list(islice(remaining, ROWS_AT_ONCE)), is_first=True)
            while batch := list(islice(remaining, ROWS_AT_ONCE)):
                _add(path, layer, batch, is_first=False)
        with path.open("rb") as file:
            yield from File(file).chunks()


def _add(path: Path, layer: Layer, features: list[Feature], *, is_first: bool) -> None:
    import shapely
    from pyogrio import raw  # Loads GDAL.

    geometry_type = layer.geometry_type
    # Read all at once, which is several times as fast as building each shape.
    texts = np.array([each.geometry and json.dumps(each.geometry) for each in features], object)
    columns = [[each.values[name] for each in features] for name in layer.columns]
    raw.write(
        str(path),
        shapely.to_wkb(shapely.from_geojson(texts)) if geometry_type else None,
        [_array(*each) for each in zip(columns, layer.columns.values(), strict=True)],
        list(layer.columns),
        field_mask=[np.array([each is None for each in values], bool) for values in columns],
        layer=layer.name,
        driver="GPKG",
        geometry_type=geometry_type,
        crs="EPSG:4326" if geometry_type else None,
        promote_to_multi=False,
        append=not is_first,
        dataset_options={"VERSION": VERSION},
    )


def _array(values: list[object], kind: type) -> Any:
    if kind in _DTYPES:
        return np.array([each or 0 for each in values], _DTYPES[kind])
    return np.array([None if each is None else as_words(each) for each in values], object)
