"""A file to rows of text, keyed by the caller's own column names."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from io import BytesIO, StringIO
from itertools import islice
from typing import IO, Any

MAX_TABLE_BYTES = 20 * 2**20
MAX_ROWS = 200_000
_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_COLUMNS = 256
_MAX_CELL_LENGTH = 10_000
_HEADER_WITHIN_ROWS = 50
_BLANKS = {"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none", "?"}
# Short tables give detection little to go on, so it chooses among what spreadsheets write.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1251", "cp1254", "gb18030", "cp932"),
)
_NOT_A_WORKBOOK = "This is not a readable Excel workbook. Save it as .xlsx or CSV"

Grid = Iterator[list[str]]


class TableError(ValueError):
    """Its text is ready to show to whoever made the table."""

    def __init__(self, problem: str, row: int | None = None) -> None:
        super().__init__(f"Row {row}: {problem}" if row else problem)
        self.problem, self.row = problem, row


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
    file: IO[bytes],
    columns: Mapping[str, Iterable[str]],
    required: Collection[str] = (),
    *,
    max_rows: int = MAX_ROWS,
) -> list[Row]:
    """The rows below the header, without the empty ones. Raises `TableError`.

    `columns` maps each name to its other spellings, best first. Case, accents, punctuation and
    a unit in brackets do not matter. The header is the row that names the most columns.
    """
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The table is too large: the limit is {MAX_TABLE_BYTES >> 20} MB")
    headers = [
        (find_columns(cells, columns), number, cells, top[number:], grid)
        for grid in (_sheets(content) if content.startswith(b"PK\x03\x04") else _splits(content))
        for top in [list(islice(grid, _HEADER_WITHIN_ROWS))]
        for number, cells in enumerate(top, 1)
    ]
    if not any(any(header[2]) for header in headers):
        raise TableError("The table is empty")
    positions, header_number, header, below, rest = max(
        headers, key=lambda each: (len(each[0].keys() & required), len(each[0]))
    )
    if missing := [
        name for name in required or ([] if positions else columns) if name not in positions
    ]:
        raise TableError(
            f"The table needs a header row with a column named {' and '.join(missing)}"
        )
    headings = {name: header[at] for name, at in positions.items()}
    for heading in headings.values():
        if header.count(heading) > 1:
            raise TableError(f"two columns are named {heading!r}; keep one", header_number)
    unused = tuple(each for each in header[:_MAX_COLUMNS] if each and each not in headings.values())
    rows = []
    for number, cells in enumerate(
        (each for part in (below, rest) for each in part), header_number + 1
    ):
        found = {name: cells[at] if at < len(cells) else "" for name, at in positions.items()}
        if any(cells[len(header) :]):
            raise TableError("more cells than the header has; quote any value with a comma", number)
        if any(found.values()) and found != headings:
            rows.append(Row(number, found, headings, unused))
        if len(rows) > max_rows or number > 2**20:
            raise TableError(f"The table is too long: the limit is {max_rows:,} rows")
    return rows


def _plain(heading: str) -> str:
    bare = re.sub(r"[(\[].*", "", heading[:80])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", bare).casefold()))


def find_columns(headings: list[str], columns: Mapping[str, Iterable[str]]) -> dict[str, int]:
    """Where each of `columns` stands among `headings`, for those that are there."""
    plain = [_plain(heading) for heading in headings[:_MAX_COLUMNS]]
    return {
        name: plain.index(spelling)
        for name, others in columns.items()
        for spelling in map(_plain, reversed((name, *others)))
        if spelling in plain
    }


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text[:_MAX_CELL_LENGTH]).strip().strip("\ufeff\u200b")


def _splits(content: bytes) -> list[Grid]:
    """The text split at each likely delimiter; the header shows which one is right."""
    import chardet

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("This is an old or locked Excel file. Save it as .xlsx or CSV")
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MAX_TABLE_BYTES)
    try:
        text = content.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise TableError("This is not a table. Save it as CSV (UTF-8) or .xlsx") from None
    return [_split(text, delimiter) for delimiter in ",;\t|"]


def _split(text: str, delimiter: str) -> Grid:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            # An unclosed quote would silently swallow every row below it.
            if any(cell.count(delimiter) > 1 and cell.endswith("\n") for cell in cells[-1:]):
                raise csv.Error
            yield [_tidy(cell) for cell in cells]
    except csv.Error:
        raise TableError("A quotation mark is never closed, or this is not a table") from None


def _sheets(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            unpacked_bytes = sum(member.file_size for member in archive.infolist())
        if unpacked_bytes <= _MAX_UNPACKED_BYTES:
            # A formula gives its saved result, or its own text when it was never worked out.
            books = (
                load_workbook(BytesIO(content), True, data_only=each) for each in (True, False)
            )
            sheets = zip(*(book.worksheets[:20] for book in books), strict=True)
            grids = []
            for results, formulas in sheets:
                results.reset_dimensions()  # Some writers state a wrong size.
                formulas.reset_dimensions()
                if results.sheet_state == "visible":
                    shown = results.iter_rows(max_col=_MAX_COLUMNS, values_only=True)
                    grids.append(_sheet(shown, formulas.iter_rows(max_col=_MAX_COLUMNS)))
            return grids
    except Exception as error:  # openpyxl has no error class of its own for damaged files.
        raise TableError(_NOT_A_WORKBOOK) from error
    raise TableError("The workbook is too large. Save the one sheet as CSV")


def _sheet(results: Iterable[tuple[object, ...]], formulas: Iterable[tuple[Any, ...]]) -> Grid:
    try:
        for shown, typed in zip(results, formulas, strict=True):
            yield [
                ""
                if cell.value is None
                else _cell_text(cell.value if result is None else result, cell.number_format)
                for result, cell in zip(shown, typed, strict=True)
            ]
    except Exception as error:
        raise TableError(_NOT_A_WORKBOOK) from error


def _cell_text(value: object, number_format: str) -> str:
    if isinstance(value, int) and re.fullmatch("0{2,20}", number_format):
        return f"{value:0{len(number_format)}}"  # A 7 that the sheet shows as 007.
    if isinstance(value, float):
        return f"{Decimal(f'{value:.15g}'):f}"
    return _tidy(str(value))
