"""Values that take more than one cell's text to read."""

import re
from collections.abc import Iterable
from datetime import datetime

from selection.metadata.tables.cells import parse_number, parse_position, split_position
from selection.metadata.tables.moments import is_day_first, parse_moment
from selection.metadata.tables.rows import Row

_METRES_IN = {"km": 1000, "ft": 0.3048, "feet": 0.3048, "yd": 0.9144, "miles": 1609.344}
_PLAINLY_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))")


class Habits:
    """How a table as a whole writes numbers and dates, which settles a 1,500 or a 03/04/2026.

    Its methods raise `ValueError` with the cause.
    """

    def __init__(self, rows: Iterable[Row], measures: Iterable[str], dates: Iterable[str]) -> None:
        names = ("lat", "lon", *measures)
        numbers = (row.value(name) for row in rows for name in names)
        self._has_decimal_commas = any(map(_PLAINLY_DECIMAL_COMMA.fullmatch, numbers))
        self._is_day_first = is_day_first(dates)

    def measure(self, row: Row, column: str) -> float:
        """A column named `_m` gives metres, whichever unit its heading states."""
        unit = "°"
        if column.endswith("_m"):
            words = re.findall(r"[a-z]+", row.headings[column].lower())
            unit = next((word for word in words if word in _METRES_IN), "m")
        suffix = "ft" if unit == "feet" else unit
        text = row.value(column)
        value = parse_number(text, suffix, among_decimal_commas=self._has_decimal_commas)
        return round(value * _METRES_IN[unit], 3) if unit in _METRES_IN else value

    def moment(self, text: str, *, needs_time: bool = True) -> datetime:
        return parse_moment(text, self._is_day_first, needs_time=needs_time)


def position_in(row: Row) -> tuple[float, float] | None:
    """From the columns `lat` and `lon`, or else `position`. Raises `ValueError`."""
    lat, lon = row.value("lat"), row.value("lon")
    if "lat" not in row.cells and (both := row.value("position")):
        lat, lon = split_position(both)
    return parse_position(lat, lon) if lat or lon else None
