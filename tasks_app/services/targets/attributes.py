"""A list's other columns as each task's `attributes`, with the type that a whole column has."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from selection.tables.cells import parse_number
from selection.tables.files import StoredText
from selection.tables.rows import is_blank
from selection.tables.values import PLAINLY_DECIMAL_COMMA
from tasks_app.spreadsheet_text import from_text

Value = str | int | float | bool

# No leading zero or plus sign, and few enough digits: those are codes and telephone numbers.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_FRACTION = re.compile(r"-?(?!0\d)\d[\d\s,.']{0,20}[.,．]\d{1,20}(E[-+]\d\d)?", re.IGNORECASE)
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
    typed = _typed({cell for cell in column if not is_blank(cell)})
    if not typed or any(isinstance(c, StoredText) and not is_blank(c) for c in column):
        return [clean_text(cell) or None for cell in column]
    return [typed.get(cell) for cell in column]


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


def _typed(cells: set[str]) -> Mapping[str, Value]:
    """Each cell's value. Empty if they are text."""
    if all(cell.lower() in _TRUTHS for cell in cells):
        return {cell: _TRUTHS[cell.lower()] for cell in cells}
    wholes = {cell: int(cell) for cell in cells if _WHOLE.fullmatch(cell)}
    rest = cells - wholes.keys()
    if not all(map(_FRACTION.fullmatch, rest)):
        return {}
    has_commas = any(map(PLAINLY_DECIMAL_COMMA.fullmatch, rest))
    try:
        fractions = {cell: parse_number(cell, among_decimal_commas=has_commas) for cell in rest}
    except ValueError:  # Such as 1,500, which could be either number.
        return {}
    # 1.1 beside 1.10 are the names of two sections.
    return {**wholes, **fractions} if len({*fractions.values()}) == len(fractions) else {}
