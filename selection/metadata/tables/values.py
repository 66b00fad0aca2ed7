"""Values that take more than one cell's text to read: a heading's unit, or a pair of columns."""

import re
from collections.abc import Iterable

from selection.metadata.tables.cells import parse_number, parse_position
from selection.metadata.tables.rows import Row

_METRES_IN = {"km": 1000, "ft": 0.3048, "feet": 0.3048, "yd": 0.9144, "miles": 1609.344}


def has_decimal_commas(rows: Iterable[Row], columns: Iterable[str]) -> bool:
    """Whether these columns or the position show it somewhere, which settles a doubtful 1,500."""
    names = ("lat", "lon", *columns)
    cells = (row.value(name) for row in rows for name in names)
    return any(re.fullmatch(r"[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))", cell) for cell in cells)


def measure_in(row: Row, column: str, decimal_commas: bool) -> float:
    """A column named `_m` gives metres, whichever unit its heading states. Raises `ValueError`."""
    unit = "°"
    if column.endswith("_m"):
        words = re.findall(r"[a-z]+", row.headings[column].lower())
        unit = next((word for word in words if word in _METRES_IN), "m")
    suffix = "ft" if unit == "feet" else unit
    value = parse_number(row.value(column), suffix, among_decimal_commas=decimal_commas)
    return round(value * _METRES_IN[unit], 3) if unit in _METRES_IN else value


def position_in(row: Row) -> tuple[float, float] | None:
    """From the columns `lat` and `lon`, or else `position`. Raises `ValueError`."""
    lat, lon = row.value("lat"), row.value("lon")
    if "lat" not in row.cells and (both := row.value("position")):
        lat, lon = _split(both[:200])
    return parse_position(lat, lon) if lat or lon else None


def _split(text: str) -> tuple[str, str]:
    """Latitude first, as map sites copy it; but WKT has the longitude first."""
    if point := re.fullmatch(r"POINT ?Z? ?\( ?(\S+) (\S+)( \S+)? ?\)", text, re.IGNORECASE):
        return point[2], point[1]
    for separator in (r";", r",\s", r"(?<=.[NS]),?\s*(?=\d)", r",", r"\s+"):
        if len(parts := re.split(separator, text.strip("()[] "))) == 2:
            return parts[0].strip(), parts[1].strip()
    raise ValueError(f"{text[:40]!r} is not a position, such as 48.2, 16.37")
