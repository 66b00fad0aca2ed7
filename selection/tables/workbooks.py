"""An Excel workbook's sheets as grids of text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from selection.tables.files import MAX_COLUMNS, Grid, TableError, tidy

_MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_SEARCHED_SHEETS = 20
_NOT_A_WORKBOOK = "This is not a readable Excel workbook. Save it as .xlsx or CSV"


def is_workbook(content: bytes) -> bool:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("This is an old or locked Excel file. Save it as .xlsx or CSV")
    return content.startswith(b"PK\x03\x04")


class Workbook:
    """Raises `TableError`."""

    def __init__(self, content: bytes) -> None:
        from openpyxl import load_workbook

        try:
            trimmed = _without_empty_ends(content)
            self._typed = load_workbook(BytesIO(trimmed), read_only=True)
            self._shown = load_workbook(BytesIO(trimmed), read_only=True, data_only=True)
        except TableError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for damaged files.
            raise TableError(_NOT_A_WORKBOOK) from error
        self.sheets = tuple(str(each.title) for each in self._typed.worksheets)

    def likely_sheets(self) -> list[str]:
        """The visible ones, led by the one that was open when the workbook was saved."""
        visible = [each for each in self._typed.worksheets if each.sheet_state == "visible"]
        visible.sort(key=lambda each: each is not self._typed.active)
        return [each.title for each in visible[:_MAX_SEARCHED_SHEETS]]

    def grid(self, sheet: str) -> Grid:
        """A formula gives its saved result, or its own text when it was never worked out."""
        typed_rows = _rows(self._typed[sheet], values_only=True)
        try:
            for typed, shown in zip(typed_rows, _rows(self._shown[sheet]), strict=True):
                yield [
                    "" if value is None else _text(value, cell)
                    for value, cell in zip(typed, shown, strict=True)
                ]
        except Exception as error:
            raise TableError(_NOT_A_WORKBOOK) from error


def _without_empty_ends(content: bytes) -> bytes:
    """A sheet may be formatted far below its last value, and openpyxl would parse every cell."""
    trimmed = BytesIO()
    with ZipFile(BytesIO(content)) as source, ZipFile(trimmed, "w") as target:
        if sum(member.file_size for member in source.infolist()) > _MAX_UNPACKED_BYTES:
            raise TableError("The workbook is too large. Save the one sheet as CSV")
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            end = part.rfind(b"</sheetData>")
            last_value = max(part.rfind(tag, 0, end) for tag in (b"<v", b"<is", b"<f"))
            if end >= 0 and (row_end := part.find(b"</row>", max(last_value, 0), end)) >= 0:
                part = part[:row_end] + b"</row>" + part[end:]
            target.writestr(name, part)
    return trimmed.getvalue()


def _rows(sheet: Any, *, values_only: bool = False) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some writers state a wrong size.
    yield from sheet.iter_rows(max_col=MAX_COLUMNS, values_only=values_only)


def _text(typed: object, cell: Any) -> str:
    value = typed if cell.value is None else cell.value
    if isinstance(value, int) and re.fullmatch("0{2,20}", cell.number_format):
        return f"{value:0{len(cell.number_format)}}"  # A 7 that the sheet shows as 007.
    if isinstance(value, float):
        return f"{Decimal(f'{value:.15g}'):f}"
    return tidy(str(value))
