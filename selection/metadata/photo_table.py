"""`--metadata FILE`: values from a table or a track, for photos with no tags."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import IO, Any

from selection.metadata import refusals
from selection.metadata.clock import settle_zone
from selection.metadata.merging import merge
from selection.metadata.photo_names import PhotoNames
from selection.metadata.place import is_position
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.tracks import Track
from selection.records import PhotoRecord, Source
from selection.tables.cells import POSITION_COLUMNS
from selection.tables.files import TableError, read_content
from selection.tables.rows import Row, read_table
from selection.tables.values import Habits, position_in

logger = logging.getLogger(__name__)

_COLUMNS = {
    "file": ("source file", "path", "file name", "photo", "image", "image name", "photo id", "pid",
             "name", "id"),
    **POSITION_COLUMNS,
    "position": ("location", "locat", "coordinates", "gps position", "geopoint"),
    "taken_at": ("date time original", "date time", "timestamp", "date taken", "taken", "time"),
    "date": (),
    "height_m": ("height", "heig", "relative altitude", "height above ground", "agl"),
    "altitude_m": ("altitude", "alt", "gps altitude", "elevation"),
    "accuracy_m": ("accuracy", "gps accuracy"),
    "heading_deg": ("heading", "direction", "bearing", "azimuth", "yaw", "gps img direction"),
    "pitch_deg": ("pitch", "tilt"),
    "fov_deg": ("fov", "field of view"),
}  # fmt: skip
_RANGES = {
    "height_m": (-10_000, 20_000),
    "altitude_m": (-10_000, 100_000),
    "accuracy_m": (0, 10_000_000),
    "heading_deg": (-360, 360),
    "pitch_deg": (-90, 90),
    "fov_deg": (1, 360),
}


def apply_table(
    records: Sequence[PhotoRecord], table: IO[bytes], *, zone: tzinfo | None = None
) -> list[PhotoRecord]:
    """`records` with the table's values, which count as typed. Raises `TableError`."""
    found = read_table(read_content(table), _COLUMNS, ["file"])
    rows = found.rows
    if others := [each for each in found.sheets if each != found.sheet]:
        logger.warning("The sheet %r is read, and not %s.", found.sheet, str(others)[1:-1])
    if not rows or len(rows[0].cells) < 2:
        raise TableError(
            "The table gives no values. It needs rows, and columns such as lat and lon"
        )
    habits = Habits(rows, _RANGES, map(_time_text, rows))
    names = PhotoNames(records)
    merged = list(records)
    taken: dict[int, Row] = {}
    for row in rows:
        try:
            index = names.find(row.cells["file"])
            if (earlier := taken.setdefault(index, row)).cells != row.cells:
                raise ValueError(f"row {earlier.number} gives other values for the same photo")
            merged[index] = _corrected(records[index], row, zone, habits)
        except ValueError as error:
            raise TableError(str(error), row.number) from None
    return merged


def apply_track(records: Sequence[PhotoRecord], gpx: IO[bytes]) -> list[PhotoRecord]:
    """`records`, with positions for those that have none. Raises `TableError`."""
    try:
        track = Track(gpx)
    except UnreadableSidecar as error:
        raise TableError(str(error)) from None
    placed = [
        merge(each, {}, {}, beside={Source.TRACK: track.values_for(each)}) for each in records
    ]
    unplaced = [each for each in records if not each.error and each.position is None]
    if unplaced and not any(each.sources.get("lat") == Source.TRACK for each in placed):
        raise TableError(f"{refusals.TRACK_MISSES}. It runs {track.span()}")
    return placed


def _corrected(record: PhotoRecord, row: Row, zone: tzinfo | None, habits: Habits) -> PhotoRecord:
    typed: dict[str, Any] = {
        name: _measure(row, name, habits) for name in _RANGES if row.value(name)
    }
    listed = position_in(row)
    position = listed if listed and is_position(*listed) else None
    if position:
        typed |= {"lat": position[0], "lon": position[1]}
    is_assumed = False
    if text := _time_text(row):
        moment = habits.moment(text)
        moment, is_assumed = settle_zone(moment, position or record.position, zone)
        typed["taken_at"] = moment.isoformat()
    if record.error:
        return record
    record = merge(record, {}, typed)
    if is_assumed:
        return replace(record, sources={**record.sources, "taken_at": Source.ASSUMED})
    return record


def _measure(row: Row, name: str, habits: Habits) -> float:
    try:
        value = habits.measure(row, name)
    except ValueError as error:
        raise ValueError(f"{row.headings[name]} {error}") from None
    low, high = _RANGES[name]
    if not low <= value <= high:
        raise ValueError(f"{row.headings[name]} {row.value(name)} is not between {low} and {high}")
    return value


def _time_text(row: Row) -> str:
    date, time = row.value("date"), row.value("taken_at")
    if date and time and not re.search(r"\d{4}|\d/\d", time[:10]):
        return f"{date.removesuffix(' 00:00:00')} {time}"
    return time or date
