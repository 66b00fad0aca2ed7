"""A list's other columns as each task's `attributes`, with the type that a whole column has."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

from selection.tables.files import StoredText
from selection.tables.rows import is_blank
from tasks_app.spreadsheet_text import from_text

Value = str | int | float | bool

# No leading zero or plus sign, and few enough digits: those are codes and telephone numbers.
_WHOLE = r"(0|-?[1-9]\d{0,14})"
_NUMBER = re.compile(rf"{_WHOLE}|(-0|{_WHOLE})([.,])\d+", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_TRUTHS = {"true": True, "false": False}


def clean_text(cell: str) -> str:
    return _CONTROLS.sub("", from_text(cell))


def names_for(headings: Sequence[str]) -> list[str]:
    """A heading that comes again is numbered, so that neither column is lost."""
    seen: Counter[str] = Counter()
    names = []
    for heading in (" ".join(clean_text(each).split()) for each in headings):
        seen[heading] += 1
        names.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return names


def of_cells(column: Sequence[str]) -> list[Value | None]:
    """Numbers or truth values if every cell is one, else text: 0071 keeps its column as text."""
    convert = _converter({cell for cell in column if not is_blank(cell)})
    if convert is None or any(isinstance(c, StoredText) and not is_blank(c) for c in column):
        return [clean_text(cell) or None for cell in column]
    return [None if is_blank(cell) else convert(cell) for cell in column]


def of_property(value: object) -> Value | None:
    """From a file that has types of its own."""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    if isinstance(value, str):
        return _CONTROLS.sub("", value).strip() or None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int) else None


def merged(stored: dict[str, Value], listed: dict[str, Value]) -> dict[str, Value]:
    """A CSV file cannot say that 71 is text, so a value that reads the same keeps its type."""
    return stored | {
        name: value
        for name, value in listed.items()
        if name not in stored or str(stored[name]) != str(value)
    }


def _converter(cells: set[str]) -> Callable[[str], Value] | None:
    if not cells:
        return None
    if all(cell.lower() in _TRUTHS for cell in cells):
        return lambda cell: _TRUTHS[cell.lower()]
    if not all(map(_NUMBER.fullmatch, cells)):
        return None
    # 1,500 could be either number, and 1.1 beside 1.10 are the names of two sections.
    commas = [cell for cell in cells if "," in cell]
    is_unclear = commas and all(map(_THOUSANDS.fullmatch, commas))
    is_mixed = commas and any("." in cell for cell in cells)
    fractions = [cell for cell in cells if not cell.lstrip("-").isdigit()]
    if is_unclear or is_mixed or len({*map(_number, fractions)}) < len(fractions):
        return None
    return _number


def _number(cell: str) -> int | float:
    return int(cell) if cell.lstrip("-").isdigit() else float(cell.replace(",", "."))
