"""Rows as CSV and as GeoJSON."""

import csv
import io
import json
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter

from django.utils import translation

from selection.sectors import SectorState
from tasks_app.exports.spool import BATCH
from tasks_app.models import Task
from tasks_app.services.results import sides
from tasks_app.services.results.progress import TaskProgress
from tasks_app.spreadsheet_text import as_text

Record = dict[str, object]  # A line of a CSV file, or an object in JSON.

TASK_COLUMNS: dict[str, Callable[[TaskProgress], object]] = {
    "id": lambda each: each.task.reference or None,  # As in an imported list.
    "title": lambda each: each.task.title,
    "lat": lambda each: each.task.lat,
    "lon": lambda each: each.task.lon,
    "priority": lambda each: Task.Priority(each.task.priority).label.lower(),
    "progress": lambda each: each.stage.value,
    "sides": lambda each: len(each.coverage.sides),
    "sides_covered": lambda each: each.coverage.sides_covered,
    "sides_needed": lambda each: _sides_in(each, SectorState.MISSING, SectorState.WEAK),
    "sides_period": lambda each: each.coverage.period,
    "photos": lambda each: each.photos,
    "selected": lambda each: each.selected,
    "to_review": lambda each: each.to_review,
    "closed": lambda each: each.is_closed,
    "task_id": lambda each: str(each.task.pk),
    "summary": lambda each: each.coverage.headline,
    "sides_missing": lambda each: _sides_in(each, SectorState.MISSING),
    "sides_weak": lambda each: _sides_in(each, SectorState.WEAK),
}

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@translation.override("en")  # Programs read these words.
def task_row(each: TaskProgress) -> Record:
    return {name: value_of(each) for name, value_of in TASK_COLUMNS.items()}


def _sides_in(each: TaskProgress, *states: SectorState) -> str | None:
    return sides.listed([side for side in each.coverage.sides if side.state in states]) or None


def as_csv(columns: Collection[str], rows: Iterable[Record]) -> Iterator[bytes]:
    yield BOM_UTF8 + _csv_lines([columns])  # Without the mark, Excel does not read UTF-8.
    lines = (map(_cell, values) for values in map(itemgetter(*columns), rows))
    while block := _csv_lines(islice(lines, BATCH)):
        yield block


def as_geojson(rows: Iterable[Record]) -> Iterator[bytes]:
    """A photo with no position is a feature with no geometry, so that none is left out."""
    features: Iterator[Record] = (
        {
            "type": "Feature",
            "geometry": None
            if row["lat"] is None
            else {"type": "Point", "coordinates": [row["lon"], row["lat"]]},
            "properties": row,
        }
        for row in rows
    )
    return json_with_list({"type": "FeatureCollection"}, "features", features)


def json_with_list(head: Record, name: str, items: Iterable[Record]) -> Iterator[bytes]:
    """`head`, with one long list that is written an item to a line and never held whole."""
    yield f'{json.dumps(head, ensure_ascii=False, indent=1)[:-2]},\n "{name}": ['.encode()
    for at, item in enumerate(items):
        yield f"{',' if at else ''}\n  {_as_json(item)}".encode()
    yield b"\n ]\n}\n"


@lru_cache(maxsize=1024, typed=True)  # Most values recur from row to row.
def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) if isinstance(value, str) else value


def _csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()
