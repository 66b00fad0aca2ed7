"""A CSV file as grids of text."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from io import StringIO
from typing import IO

MAX_TABLE_BYTES = 20 * 2**20
MAX_COLUMNS = 256
TOO_WIDE = f"The table has too many columns: the limit is {MAX_COLUMNS}"
_MAX_CELL_LENGTH = 131_072  # As in the csv module. A footprint in WKT is one cell.

Grid = Iterator[list[str]]


class TableError(ValueError):
    """Its text is ready to show to whoever made the table."""

    def __init__(self, problem: str, row: int | None = None) -> None:
        super().__init__(f"Row {row}: {problem}" if row else problem)


class StoredText(str):
    """A cell that its workbook holds as text, even if it looks like a number."""

    __slots__ = ()


def read_content(file: IO[bytes]) -> bytes:
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The file is too large: the limit is {MAX_TABLE_BYTES >> 20} MB")
    return content


def decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding. Excel's plain "CSV" does not state its code page."""
    import chardet

    name = encoding or chardet.detect(content, max_bytes=MAX_TABLE_BYTES)["encoding"] or "utf-8"
    try:
        known_as = codecs.lookup(name).name
        return content.decode(name), "utf-8" if known_as in ("ascii", "utf-8-sig") else known_as
    except (LookupError, ValueError):
        if encoding:
            raise TableError(f"The file is not text in the encoding {encoding[:40]!r}") from None
        raise TableError("This is not a table. Give a CSV file or a workbook") from None


def grids(text: str) -> list[Grid]:
    """The text split at each likely delimiter. The header shows which is right."""
    return [_split(text, delimiter) for delimiter in ",;\t|"]


def _split(text: str, delimiter: str) -> Grid:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            # An unclosed quote would silently swallow every row below it.
            if any(cell.count(delimiter) > 1 and cell.endswith("\n") for cell in cells[-1:]):
                raise csv.Error
            yield [tidy(cell) for cell in cells]
    except csv.Error:
        raise TableError("A quotation mark is never closed, or this is not a table") from None


def as_shown(value: object, number_format: str) -> object:
    """A 7 that its format pads is an id such as 007. Other formats only dress a value."""
    if isinstance(value, int | float) and value % 1 == 0 and re.fullmatch("0{2,20}", number_format):
        return f"{int(value):0{len(number_format)}}"
    return value


def cell_text(value: object) -> str:
    """A workbook's value as a person would type it."""
    if isinstance(value, str):
        return StoredText(tidy(value))
    if isinstance(value, float):
        return f"{Decimal(f'{value:.15g}'):f}"
    return "" if value is None else str(value)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text[:_MAX_CELL_LENGTH]).strip().strip("\ufeff\u200b")
