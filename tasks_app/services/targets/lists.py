"""Reads a list of targets, from a table or a map file, as the settings of one task for each row."""

import re
from dataclasses import dataclass
from datetime import time
from typing import IO, Any

from django.utils.text import capfirst

from selection.tables.cells import POSITION_COLUMNS, ProjectedError, parse_coordinate
from selection.tables.files import TableError, read_content
from selection.tables.map_files import ALL_FOLDERS
from selection.tables.projections import UNKNOWN_PROJECTION
from selection.tables.rows import Row
from selection.tables.values import Habits, names_hemisphere
from selection.task import NUMBER_RANGES
from tasks_app.errors import Refusal
from tasks_app.models import Task
from tasks_app.models.campaign import MOMENTS
from tasks_app.models.task import PURPOSE_LABELS
from tasks_app.services.targets import attributes, sources, swaps
from tasks_app.services.targets.attributes import Value, clean_text
from tasks_app.services.targets.sources import Choices, Source
from tasks_app.task_columns import attribute_names

MAX_TARGETS = 5000

COLUMNS: dict[str, tuple[str, ...]] = {
    "id": ("reference", "ref", "building id", "site id", "target id", "code", "nr", "编号",
           "osm id"),
    "title": ("name", "label", "building", "building name", "site", "site name", "titel", "titre",
              "nom", "nombre", "bezeichnung", "名称", "address"),
    **POSITION_COLUMNS,
    "lat": (*POSITION_COLUMNS["lat"], "northing", "hochwert"),
    "lon": (*POSITION_COLUMNS["lon"], "easting", "rechtswert"),
    "position": ("coordinates", "coords", "lat lon", "lat long", "lat lng", "latitude longitude",
                 "gps", "geopoint", "location"),
    "shape": ("wkt", "geometry", "geom", "the geom", "wkt geom", "geometry wkt", "geoshape",
              "geotrace", "footprint"),
    "description": ("instructions", "desc"),
    "priority": ("urgency",),
    "radius_m": ("radius",),
    "standoff_m": ("standoff", "best distance"),
    "min_distance_m": ("min distance", "keep back"),
    "angle_interval_deg": ("angle interval",),
    "min_height_m": ("min height",),
    "max_height_m": ("max height",),
    "height_bands": (),
    "min_resolution": (),
    "budget": ("photos to select",),
    "purpose": (),
    "starts_at": ("taken from",),
    "ends_at": ("taken until",),
}  # fmt: skip
_PLACE = ("position", "shape", *POSITION_COLUMNS)
SETTINGS = [name for name in COLUMNS if name not in ("id", "title", *_PLACE)]
NUMBERS = [name for name in SETTINGS if name in NUMBER_RANGES]
CHOICES: dict[str, dict[str, Any]] = {
    # Words only: 1 is the most urgent in one list, and the least in the next.
    "priority": {label.lower(): value for value, label in Task.Priority.choices}
    | {"medium": Task.Priority.NORMAL.value, "critical": Task.Priority.URGENT.value},
    "purpose": {
        word.lower(): value for value, label in PURPOSE_LABELS.items() for word in (value, label)
    },
}
_SWAPPED = (
    "latitude and longitude are probably swapped, as that puts it among the other rows. "
    "If it is right, write N or S after its latitude"
)
_PROJECTED = "these are projected coordinates, such as UTM; give the EPSG code of their projection"
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|average|mean|合计|总计):?")


@dataclass(frozen=True)
class RowError:
    row: int
    message: str


@dataclass(frozen=True)
class Target:
    """`values` are a task's fields: only those that the row gives."""

    row: int
    values: dict[str, Any]

    @property
    def reference(self) -> str:
        return str(self.values.get("reference", ""))

    @property
    def title(self) -> str:
        return str(self.values.get("title", ""))

    @property
    def lat(self) -> float:
        return float(self.values["lat"])

    @property
    def lon(self) -> float:
        return float(self.values["lon"])


@dataclass(frozen=True)
class TargetList:
    targets: list[Target]
    errors: list[RowError]
    attribute_columns: list[str]
    ignored_columns: list[str]
    skipped_rows: list[int]
    needs_projection: bool = False
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @property
    def left_out_sheets(self) -> list[str]:
        if self.sheet == ALL_FOLDERS:
            return []
        return [name for name in self.sheets if name not in (self.sheet, ALL_FOLDERS)]


def read(file: IO[bytes], choices: Choices | None = None) -> TargetList:
    """Raises Refusal when the file as a whole is no list. A bad row only adds to `errors`."""
    try:
        source = sources.read(read_content(file), COLUMNS, MAX_TARGETS, choices or Choices())
    except TableError as error:
        code = "unknown_projection" if UNKNOWN_PROJECTION in str(error) else "unreadable"
        raise Refusal(f"{error}.", code) from error
    table = source.table
    if not table.rows:
        raise Refusal("The list has no targets in it.", "unreadable")
    remarks = _remarks(table.rows) if source.is_table else set()
    rows = [row for row in table.rows if row.number not in remarks]
    habits = Habits(rows, NUMBERS, (row.value(name) for row in rows for name in MOMENTS))
    others, left_out = _other_columns(rows, source)
    targets, errors, is_projected = [], [], False
    for at, row in enumerate(rows):
        try:
            values = _values(row, source.place_of(row), habits)
        except ProjectedError:
            errors.append((row.number, _PROJECTED))
            is_projected = True
        except ValueError as error:
            errors.append((row.number, str(error)))
        else:
            own = {name: column[at] for name, column in others.items() if column[at] is not None}
            targets.append(Target(row.number, values | ({"attributes": own} if own else {})))
    # A row that names its hemisphere is meant as it stands. A map file has no way to say so.
    in_doubt = {row.number for row in rows if source.is_table and not names_hemisphere(row)}
    for at in reversed(swaps.probably_swapped([(each.lat, each.lon) for each in targets])):
        if targets[at].row in in_doubt:
            errors.append((targets.pop(at).row, _SWAPPED))
    return TargetList(
        targets,
        [RowError(number, capfirst(f"{problem}.")) for number, problem in errors],
        attribute_columns=list(others),
        ignored_columns=left_out,
        skipped_rows=sorted(remarks),
        needs_projection=is_projected,
        encoding=table.encoding,
        sheet=table.sheet,
        sheets=table.sheets,
    )


def _other_columns(
    rows: list[Row], source: Source
) -> tuple[dict[str, list[Value | None]], list[str]]:
    """The values of those that become attributes, by name, and the headings of the rest."""
    headings = attributes.names_for(source.table.rows[0].unused)
    names = attribute_names([heading for heading in headings if heading])
    kept = {
        names[heading]: source.column_of(rows, at)
        for at, heading in enumerate(headings)
        if heading in names
    }
    return kept, [heading for heading in headings if heading and heading not in names]


def _remarks(rows: list[Row]) -> set[int]:
    """The rows that are no targets: units under the header, and totals and notes at the foot."""
    first = rows[0]
    is_named = first.value("id") or first.value("title")
    is_units = not is_named and not any(map(str.isdigit, "".join(first.cells.values())))
    remarks = {first.number} if is_units and len(rows) > 1 else set()
    notes: list[int] = []
    for at in range(len(rows) - 1, 0, -1):
        row = rows[at]
        filled = [text for text in row.cells.values() if text]
        if _is_total(row, rows[is_units:at]):
            remarks |= {row.number, *notes}
        elif len(filled) == 1 and " " in filled[0] and not _in_one_cell(row):
            notes.append(row.number)
            # A lone name straight under the list may well be a place with no position.
            remarks |= {*notes} if row.number > rows[at - 1].number + 1 else set()
        else:
            break
    return remarks


def _in_one_cell(row: Row) -> str:
    return row.value("position") or row.value("shape")


def _is_total(row: Row, above: list[Row]) -> bool:
    """The label alone is not enough, as it may be a filling station's name."""
    if not any(_TOTAL.fullmatch(row.value(name)) for name in ("id", "title")):
        return False
    if not row.value("lat"):
        return not _in_one_cell(row)
    try:
        lat = parse_coordinate(row.value("lat"), "lat")
        total = sum(parse_coordinate(each.value("lat") or "0", "lat") for each in above)
    except ValueError:
        return False
    return bool(above) and any(abs(lat - each) < 1e-6 for each in (total, total / len(above)))


def _values(row: Row, place: dict[str, Any], habits: Habits) -> dict[str, Any]:
    if (place["lat"], place["lon"]) == (0, 0):
        raise ValueError("0, 0 is in the open sea; it usually stands for a missing position")
    values = dict(place)
    # An id such as "NA" is meant as it stands, but a dash names nothing.
    for name, column in (("reference", "id"), ("title", "title")):
        if (text := " ".join(clean_text(row.cells.get(column, "")).split())).strip("-–—"):
            values[name] = text
    for name in filter(row.value, SETTINGS):
        try:
            values[name] = _setting(row, name, habits)
        except ValueError as error:
            raise ValueError(f"{row.headings[name]}: {error}") from None
    return values


def _setting(row: Row, name: str, habits: Habits) -> Any:
    text = row.value(name)
    if name in NUMBERS:
        number, must_be_whole = habits.measure(row, name), NUMBER_RANGES[name][2]
        if must_be_whole and not number.is_integer():
            raise ValueError(f"{text!r} is not a whole number")
        return int(number) if must_be_whole else number
    if name in MOMENTS:
        moment = habits.moment(text, needs_time=False)
        # A spreadsheet gives a bare day as its midnight, and "until the 14th" takes it in.
        is_last_day = name == "ends_at" and moment.timetz() == time()
        return moment.replace(hour=23, minute=59, second=59) if is_last_day else moment
    if choices := CHOICES.get(name):
        if text.lower() not in choices:
            raise ValueError(f"{text[:40]!r} is not one of {', '.join(choices)}")
        return choices[text.lower()]
    return clean_text(text)
