"""Reads a list of targets, from a table or GeoJSON, as the settings of one task for each row."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from io import BytesIO
from typing import IO, Any

from selection.metadata.tables import (
    POSITION_COLUMNS,
    Row,
    TableError,
    parse_number,
    parse_position,
    read_table,
)
from selection.task import NUMBER_RANGES, Purpose
from tasks_app.errors import Refusal
from tasks_app.models import Task
from tasks_app.models.task import PURPOSE_LABELS
from tasks_app.services import target_features
from tasks_app.spreadsheet_text import from_text

MAX_TARGETS = 5000
MAX_BYTES = 20 * 2**20

COLUMNS: dict[str, tuple[str, ...]] = {
    "id": ("reference", "ref", "building id", "site id", "target id", "code", "nr", "编号"),
    "title": ("name", "label", "building", "building name", "site", "site name", "titel", "titre",
              "nom", "nombre", "bezeichnung", "名称", "address"),
    **POSITION_COLUMNS,
    "position": ("coordinates", "coords", "lat lon", "lat long", "lat lng", "latitude longitude",
                 "wkt", "geometry", "gps", "location"),
    "description": ("instructions",),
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
PRIORITIES = {label.lower(): value for value, label in Task.Priority.choices} | {
    "medium": Task.Priority.NORMAL.value,
    "critical": Task.Priority.URGENT.value,
}
PURPOSES = {each.value: each.value for each in Purpose} | {
    label.lower(): value for value, label in PURPOSE_LABELS.items()
}
METRES_IN = {"km": 1000, "ft": 0.3048, "feet": 0.3048, "yd": 0.9144, "mi": 1609.344}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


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
    ignored_columns: list[str]


def read(file: IO[bytes]) -> TargetList:
    """Raises Refusal when the file as a whole is no list. A bad row only adds to `errors`."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Refusal(f"The list is too large; the limit is {MAX_BYTES >> 20} MB.", "too_large")
    try:
        rows, errors = _rows(content)
    except TableError as error:
        raise Refusal(f"{error}.", "unreadable") from error
    if not rows and not errors:
        raise Refusal("The list has no targets in it.", "unreadable")
    targets = []
    for row in rows:
        try:
            targets.append(Target(row.number, _values(row)))
        except ValueError as error:
            errors.append((row.number, str(error)))
    problems = [RowError(number, f"{problem}.") for number, problem in errors]
    return TargetList(targets, problems, list(rows[0].unused) if rows else [])


def _rows(content: bytes) -> tuple[list[Row], list[tuple[int, str]]]:
    if target_features.is_json(content):
        return target_features.read(content, COLUMNS, MAX_TARGETS)
    try:
        return read_table(BytesIO(content), COLUMNS, ["lat", "lon"], max_rows=MAX_TARGETS), []
    except TableError as without_pair:
        try:
            rows = read_table(BytesIO(content), COLUMNS, ["position"], max_rows=MAX_TARGETS)
        except TableError:
            raise without_pair from None
        return rows, []


def _values(row: Row) -> dict[str, Any]:
    lat, lon = _position(row)
    values: dict[str, Any] = {"lat": lat, "lon": lon}
    # An id or a title such as "NA" is meant as it stands.
    texts = {"reference": row.cells.get("id"), "title": row.cells.get("title")}
    values |= {name: " ".join(_text(text).split()) for name, text in texts.items() if text}
    for name, parse in _PARSERS.items():
        if text := row.value(name):
            try:
                values[name] = parse(text, name, row.headings[name])
            except ValueError as error:
                raise ValueError(f"{row.headings[name]}: {error}") from None
    return values


def _position(row: Row) -> tuple[float, float]:
    lat, lon = row.value("lat"), row.value("lon")
    if not row.cells.keys() >= {"lat", "lon"}:
        lat, lon = _split_position(row.value("position"))
    if not (lat or lon):
        raise ValueError("the position is missing")
    position = parse_position(lat, lon)
    if position == (0, 0):
        raise ValueError("0, 0 is in the open sea; it usually stands for a missing position")
    return position


def _split_position(text: str) -> tuple[str, str]:
    """Latitude first, as map sites copy it; but WKT has the longitude first."""
    if point := re.fullmatch(r"POINT ?Z? ?\( ?(\S+) (\S+)( \S+)? ?\)", text, re.IGNORECASE):
        return point[2], point[1]
    for separator in (r";", r",\s", r"(?<=[NS]),?\s*(?=\d)", r",", r"\s+"):
        if len(parts := re.split(separator, text.strip("()[] "))) == 2:
            return parts[0].strip(), parts[1].strip()
    if text:
        raise ValueError(f"{text[:40]!r} is not a position, such as 48.2, 16.37")
    return "", ""


def _text(text: str, *_: str) -> str:
    return _CONTROLS.sub("", from_text(text))


def _number(text: str, name: str, heading: str) -> float:
    is_length = name.endswith("_m")
    number = parse_number(text, "m" if is_length else "°" if name.endswith("_deg") else "px")
    if is_length and (unit := re.search(r"[(\[]\s*([a-z]+)", heading.lower())):
        number *= METRES_IN.get(unit[1], 1)
    must_be_whole = NUMBER_RANGES[name][2]
    if must_be_whole and not number.is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(number) if must_be_whole else number


def _moment(text: str, name: str, heading: str) -> datetime:
    """Only the year first is taken, as 01/02 is two different days."""
    try:
        moment = datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        raise ValueError(
            f"write {text[:40]!r} with the year first, like 2026-03-14 10:00"
        ) from None
    if not 1826 <= moment.year < 2200:
        raise ValueError(f"the year {moment.year} cannot be right")
    # A spreadsheet gives a bare day as its midnight, and "until the 14th" takes in the 14th.
    is_day = moment.tzinfo is None and moment.time() == time()
    return moment.replace(hour=23, minute=59, second=59) if is_day and name == "ends_at" else moment


def _one_of(choices: dict[str, Any]) -> Callable[[str, str, str], Any]:
    def parse(text: str, name: str, heading: str) -> Any:
        if text.lower() not in choices:
            raise ValueError(f"{text[:40]!r} is not one of {', '.join(choices)}")
        return choices[text.lower()]

    return parse


_PARSERS: dict[str, Callable[[str, str, str], Any]] = {
    "description": _text,
    # Words only: 1 is the most urgent in one list, and the least in the next.
    "priority": _one_of(PRIORITIES),
    "purpose": _one_of(PURPOSES),
    "starts_at": _moment,
    "ends_at": _moment,
    **{name: _number for name in COLUMNS if name in NUMBER_RANGES and name not in POSITION_COLUMNS},
}
