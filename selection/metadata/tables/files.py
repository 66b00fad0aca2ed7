"""A CSV file or a workbook as grids of text."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from io import BytesIO, StringIO
from typing import IO, Any

MAX_TABLE_BYTES = 20 * 2**20
MAX_COLUMNS = 256
_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_SHEETS = 20
_MAX_CELL_LENGTH = 10_000
_NOT_A_WORKBOOK = "This is not a readable Excel workbook. Save it as .xlsx or CSV"
# Excel's plain "CSV" does not name its code page. With cp1250 here, Western names were misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
)

Grid = Iterator[list[str]]


class TableError(ValueError):
    """Its text is ready to show to whoever made the table."""

    def __init__(self, problem: str, row: int | None = None) -> None:
        super().__init__(f"Row {row}: {problem}" if row else problem)


def read_content(file: IO[bytes]) -> bytes:
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The file is too large: the limit is {MAX_TABLE_BYTES >> 20} MB")
    return content


def grids(content: bytes) -> list[Grid]:
    """Each sheet, or the text split at each likely delimiter. The header shows which is right."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("This is an old or locked Excel file. Save it as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        return _sheets(content)
    text = _text(content)
    return [_split(text, delimiter) for delimiter in ",;\t|"]


def _text(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MAX_TABLE_BYTES)
    try:
        return content.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise TableError("This is not a table. Give a CSV or .xlsx file") from None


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
            sheets = zip(*(book.worksheets[:_MAX_SHEETS] for book in books), strict=True)
            grids = []
            for results, formulas in sheets:
                results.reset_dimensions()  # Some writers state a wrong size.
                formulas.reset_dimensions()
                if results.sheet_state == "visible":
                    shown = results.iter_rows(max_col=MAX_COLUMNS, values_only=True)
                    grids.append(_sheet(shown, formulas.iter_rows(max_col=MAX_COLUMNS)))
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


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text[:_MAX_CELL_LENGTH]).strip().strip("\ufeff\u200b")
