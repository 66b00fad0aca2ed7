"""A table's rows, keyed by the caller's own column names."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from selection.metadata.tables.files import MAX_COLUMNS, TableError, grids

MAX_ROWS = 200_000
_SHEET_ROWS = 2**20  # A sheet that was formatted to its end has this many, mostly empty.
_HEADER_WITHIN_ROWS = 50
_BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "?"}

Columns = Mapping[str, Iterable[str]]


@dataclass(frozen=True, slots=True)
class Row:
    """`number` is as a spreadsheet shows it. `cells` and `headings` have the columns found."""

    number: int
    cells: Mapping[str, str]
    headings: Mapping[str, str]
    unused: tuple[str, ...] = ()  # The headings that matched no column.

    def value(self, column: str) -> str:
        """A cell's text; empty for a missing column, and for "n/a" and its like."""
        text = self.cells.get(column, "")
        return "" if text.lower() in _BLANKS else text


def read_table(
    content: bytes, columns: Columns, *required: Collection[str], max_rows: int = MAX_ROWS
) -> list[Row]:
    """The rows below the header, without the empty ones. Raises `TableError`.

    `columns` maps each name to its other spellings, best first. Case, accents, punctuation and
    a unit in brackets do not matter. The table needs all the columns in one of `required`.
    """
    header_number, header, below = _find_header(content, columns, required)
    positions = find_columns(header, columns)
    headings = {name: header[at] for name, at in positions.items()}
    for heading in headings.values():
        if header.count(heading) > 1:
            raise TableError(f"two columns are named {heading!r}; keep one", header_number)
    unused = tuple(each for each in header[:MAX_COLUMNS] if each and each not in headings.values())
    rows = []
    for number, cells in enumerate(below, header_number + 1):
        found = {name: cells[at] if at < len(cells) else "" for name, at in positions.items()}
        if any(cells[len(header) :]):
            raise TableError("more cells than the header has; quote any value with a comma", number)
        if any(found.values()) and found != headings:
            rows.append(Row(number, found, headings, unused))
        if len(rows) > max_rows or number > _SHEET_ROWS:
            raise TableError(f"The table is too long: the limit is {max_rows:,} rows")
    return rows


def _find_header(
    content: bytes, columns: Columns, required: Sequence[Collection[str]]
) -> tuple[int, list[str], Iterable[list[str]]]:
    """The row that names the most columns: its number, its cells, and the rows below it."""
    tops = [(list(islice(grid, _HEADER_WITHIN_ROWS)), grid) for grid in grids(content)]
    lines = [
        (find_columns(cells, columns).keys(), number, cells, chain(top[number:], rest))
        for top, rest in tops
        for number, cells in enumerate(top, 1)
        if any(cells)
    ]
    if not lines:
        raise TableError("The table is empty")
    for names in required:
        if headers := [line for line in lines if line[0] >= set(names)]:
            return max(headers, key=lambda line: len(line[0]))[1:]
    raise TableError(f"The table needs a header row that names {' and '.join(required[0])}")


def _plain(heading: str) -> str:
    bare = re.sub(r"[(\[].*", "", heading[:80])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def find_columns(headings: list[str], columns: Columns) -> dict[str, int]:
    """Where each of `columns` stands among `headings`, for those that are there."""
    plain = [_plain(heading) for heading in headings[:MAX_COLUMNS]]
    return {
        name: plain.index(spelling)
        for name, others in columns.items()
        for spelling in map(_plain, reversed((name, *others)))
        if spelling in plain
    }
