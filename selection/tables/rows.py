"""A table's rows, keyed by the caller's own column names."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from selection.tables.files import MAX_COLUMNS, TOO_WIDE, Grid, TableError, decoded, grids
from selection.tables.workbooks import is_workbook, open_workbook

MAX_ROWS = 200_000
_SHEET_ROWS = 2**20  # A sheet that was formatted to its end has this many, mostly empty.
_HEADER_WITHIN_ROWS = 50
_EMPTY = "The table is empty"
_BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "?"}

Columns = Mapping[str, Iterable[str]]


@dataclass(frozen=True, slots=True)
class Row:
    """`number` is as a spreadsheet shows it. `cells` and `headings` have the columns found."""

    number: int
    cells: Mapping[str, str]
    headings: Mapping[str, str]
    unused: tuple[str, ...] = ()  # The headings that matched no column.
    others: tuple[str, ...] = ()  # The cells under them.

    def value(self, column: str) -> str:
        """A cell's text; empty for a missing column, and for "n/a" and its like."""
        text = self.cells.get(column, "")
        return "" if is_blank(text) else text


@dataclass(frozen=True, slots=True)
class Table:
    """A text file has an `encoding`. A workbook has `sheets`, of which `sheet` was read."""

    rows: list[Row]
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


class _Header(NamedTuple):
    number: int
    cells: list[str]
    below: Iterable[list[str]]


class _NoHeader(TableError):
    pass


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def read_table(
    content: bytes,
    columns: Columns,
    *required: Collection[str],
    max_rows: int = MAX_ROWS,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The rows below the header, without the empty ones. Raises `TableError`.

    `columns` maps each name to its other spellings, best first; one that starts with `*` is the
    end of a heading. Case, accents, punctuation and a unit in brackets do not matter. The table
    needs all the columns in one of `required`. With no `sheet`, it is the first likely one that
    holds such rows.
    """
    if not is_workbook(content):
        text, encoding = decoded(content, encoding)
        header = _find_header(grids(text), columns, required)
        return Table(_rows(header, columns, max_rows), encoding)
    book = open_workbook(content)
    if sheet and sheet not in book.sheets:
        raise TableError(f"The workbook has no sheet named {sheet[:40]!r}")
    table, fault = None, _NoHeader(_EMPTY)
    for name in [sheet] if sheet else book.likely_sheets():
        try:
            header = _find_header([book.grid(name)], columns, required)
        except _NoHeader as error:
            fault = fault if str(error) == _EMPTY else error
            continue
        table = Table(_rows(header, columns, max_rows), sheet=name, sheets=book.sheets)
        if table.rows:
            break
    if table is None:
        raise fault
    return table


def _rows(found_header: _Header, columns: Columns, max_rows: int) -> list[Row]:
    header_number, header, below = found_header
    positions = find_columns(header, columns)
    headings = {name: header[at] for name, at in positions.items()}
    for heading in headings.values():
        if header.count(heading) > 1:
            raise TableError(f"two columns are named {heading!r}; keep one", header_number)
    if any(header[MAX_COLUMNS:]):
        raise TableError(TOO_WIDE)
    spare = [at for at, each in enumerate(header) if each and each not in headings.values()]
    unused = tuple(header[at] for at in spare)
    rows = []
    for number, cells in enumerate(below, header_number + 1):
        found = {name: cells[at] if at < len(cells) else "" for name, at in positions.items()}
        if any(cells[len(header) :]):
            raise TableError("more cells than the header has; quote any value with a comma", number)
        if any(found.values()) and found != headings:
            others = tuple(cells[at] if at < len(cells) else "" for at in spare)
            rows.append(Row(number, found, headings, unused, others))
        if len(rows) > max_rows or number > _SHEET_ROWS:
            raise TableError(f"The table is too long: the limit is {max_rows:,} rows")
    return rows


def _find_header(
    readings: Iterable[Grid], columns: Columns, required: Sequence[Collection[str]]
) -> _Header:
    """The row that names the most columns, in any of these readings of one table."""
    tops = [(list(islice(grid, _HEADER_WITHIN_ROWS)), grid) for grid in readings]
    lines = [
        (find_columns(cells, columns).keys(), number, cells, chain(top[number:], rest))
        for top, rest in tops
        for number, cells in enumerate(top, 1)
        if any(cells)
    ]
    if not lines:
        raise _NoHeader(_EMPTY)
    for names in required:
        if headers := [line for line in lines if line[0] >= set(names)]:
            return _Header(*max(headers, key=lambda line: len(line[0]))[1:])
    raise _NoHeader(f"The table needs a header row that names {' and '.join(required[0])}")


@lru_cache(maxsize=1024)
def _plain(heading: str) -> str:
    bare = re.sub(r"[(\[].*", "", heading[:80])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def find_columns(headings: list[str], columns: Columns) -> dict[str, int]:
    """Where each of `columns` stands among `headings`, for those that are there."""
    plain = [_plain(heading) for heading in headings[:MAX_COLUMNS]]
    return {
        name: at
        for name, others in columns.items()
        for spelling in reversed((name, *others))
        if (at := _place_of(spelling, plain)) is not None
    }


def _place_of(spelling: str, plain: list[str]) -> int | None:
    wanted = _plain(spelling)
    if not spelling.startswith("*"):
        return plain.index(wanted) if wanted in plain else None
    endings = [at for at, heading in enumerate(plain) if heading.endswith(wanted)]
    return endings[0] if len(endings) == 1 else None
