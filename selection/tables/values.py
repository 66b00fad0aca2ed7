"""Values that take more than one cell's text to read."""

import re
from collections.abc import Iterable
from datetime import datetime

from selection.tables.cells import parse_number, parse_position, split_position
from selection.tables.moments import is_day_first, parse_moment
from selection.tables.rows import Row

_METRES_IN = {"km": 1000, "ft": 0.3048, "feet": 0.3048, "yd": 0.9144, "miles": 1609.344}
_SIDES = {
    "lat": ("north_south", ("n", "north"), ("s", "south")),
    "lon": ("east_west", ("e", "east"), ("w", "west")),
}
_UNIT_WORDS = ("deg", "degrees", "decimal", "dd", "latitude", "longitude")
PLAINLY_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))")


class Habits:
    """How a table as a whole writes numbers and dates, which settles a 1,500 or a 03/04/2026.

    Its methods raise `ValueError` with the cause.
    """

    def __init__(self, rows: Iterable[Row], measures: Iterable[str], dates: Iterable[str]) -> None:
        names = ("lat", "lon", *measures)
        numbers = (row.value(name) for row in rows for name in names)
        self._has_decimal_commas = any(map(PLAINLY_DECIMAL_COMMA.fullmatch, numbers))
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


def _with_side(row: Row, axis: str) -> str:
    """A coordinate, with the hemisphere that its own column or its heading may give."""
    column, positive, negative = _SIDES[axis]
    text, side = row.value(axis), row.value(column).lower()
    if side and side not in (*positive, *negative):
        raise ValueError(
            f"{row.headings[column]}: {side[:40]!r} is not {positive[1]} or {negative[1]}"
        )
    if not text or (not side and re.search(r"(?i)^[NSEW]|[NSEW]$", text)):
        return text
    if not side:
        # Only a heading that says no more: "(+E, -W)" explains the sign instead.
        words = re.findall(r"[a-z]+|[-+−/=]", row.headings.get(axis, "").lower())
        said = [word for word in words[1:] if word not in _UNIT_WORDS]
        is_plain = len(said) == 1 and words[-1] not in ("latitude", "longitude")
        side = said[0] if is_plain and said[0] in negative else ""
    letter = side[:1].upper()
    return text if letter in text.upper()[:1] + text.upper()[-1:] else f"{text} {letter}"


def names_hemisphere(row: Row) -> bool:
    text = row.value("north_south") or row.value("lat") or row.value("position")
    return bool(re.search(r"(?i)(?<![a-z])(n|s|north|south)(?![a-z])", text))


def position_in(row: Row) -> tuple[float, float] | None:
    """From the columns `lat` and `lon`, or else `position`. Raises `ValueError`."""
    lat, lon = _with_side(row, "lat"), _with_side(row, "lon")
    if "lat" not in row.cells and (both := row.value("position")):
        lat, lon = split_position(both)
    return parse_position(lat, lon) if lat or lon else None
