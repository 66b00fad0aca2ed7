"""A table with places in it, which every format is written from."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tasks_app.questions import MAX_NUMBER

Record = dict[str, object]  # A line of a CSV file, or an object in JSON.
Geometry = Mapping[str, Any]  # As in GeoJSON.
Types = dict[str, type]  # Each column's name with `str`, `int`, `float`, `bool` or `list`.

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Feature:
    values: Record
    geometry: Geometry | None = None


@dataclass(frozen=True)
class Layer:
    """`features` can be read once. `geometry_type` is "Unknown" for a mix, and None for none."""

    name: str
    columns: Types
    features: Iterable[Feature]
    geometry_type: str | None = None


def point(lat: float, lon: float) -> Geometry:
    return {"type": "Point", "coordinates": [lon, lat]}


def type_of(value: object) -> type:
    if isinstance(value, int) and abs(value) >= MAX_NUMBER:  # A long id, which must stay exact.
        return str
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return list
    return type(value) if isinstance(value, int | float) else str


def common_type(types: set[type]) -> type:
    """A column of mixed values is text, so that none of them is lost."""
    if types == {int, float}:
        return float
    return next(iter(types)) if len(types) == 1 else str


def as_words(value: object) -> str:
    """For a format whose cells hold no lists, or for a column of text."""
    if isinstance(value, list) and type_of(value) is list:
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def free_name(name: str, prefix: str, taken: set[str]) -> str:
    """Adds it to `taken`. Case does not count, as a GeoPackage ignores it."""
    while name.casefold() in taken:
        name = prefix + name
    taken.add(name.casefold())
    return name
