"""Rows as CSV and as GeoJSON."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence

from selection import sectors
from selection.sectors import SectorState
from tasks_app.exports.contents import Row
from tasks_app.models import Task
from tasks_app.services.publishing.progress import TaskProgress
from tasks_app.spreadsheet_text import as_text

TASK_COLUMNS = (
    "id",
    "title",
    "lat",
    "lon",
    "priority",
    "progress",
    "sides",
    "sides_covered",
    "sides_needed",
    "photos",
    "selected",
    "closed",
    "task_id",
)


def task_row(each: TaskProgress) -> Row:
    """`id` is the reference, as in an imported list."""
    task = each.task
    values = (
        task.reference or None,
        task.title,
        task.lat,
        task.lon,
        Task.Priority(task.priority).label.lower(),
        each.stage.value,
        len(each.states),
        each.sides_covered,
        ", ".join(sides_needed(each)) or None,
        each.photos,
        each.selected,
        task.is_closed,
        str(task.pk),
    )
    return dict(zip(TASK_COLUMNS, values, strict=True))


def sides_needed(each: TaskProgress) -> list[str]:
    spec = each.task.spec()
    needed = sorted(
        {side["sector"] for side in each.states if side["state"] != SectorState.COVERED}
    )
    points = (sectors.compass_point(sectors.sector_bearing_deg(side, spec)) for side in needed)
    return list(dict.fromkeys(points))


def as_csv(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    yield b"\xef\xbb\xbf" + _csv_line(columns)  # Without the mark, Excel does not read UTF-8.
    for row in rows:
        yield _csv_line([_cell(row[name]) for name in columns])


def as_geojson(rows: Iterable[Row]) -> Iterator[bytes]:
    """A photo with no position is a feature with no geometry, so that none is left out."""
    features = (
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


def json_with_list(head: Row, name: str, items: Iterable[Row]) -> Iterator[bytes]:
    """`head`, with one long list that is written an item to a line and never held whole."""
    yield f'{json.dumps(head, ensure_ascii=False, indent=1)[:-2]},\n "{name}": ['.encode()
    for at, item in enumerate(items):
        yield f"{',' if at else ''}\n  {json.dumps(item, ensure_ascii=False)}".encode()
    yield b"\n ]\n}\n"


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value) if isinstance(value, str) else value


def _csv_line(cells: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
