"""A workbook's sheets as grids of text."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any, Protocol
from zipfile import ZipFile

from selection.tables import apart, archives
from selection.tables.files import MAX_COLUMNS, Grid, TableError, as_shown, cell_text

_MAX_SEARCHED_SHEETS = 20
_NOT_A_WORKBOOK = "This is not a readable workbook. Save it as .xlsx or CSV, with no password"
_XLS = b"\xd0\xcf\x11\xe0"


class Workbook(Protocol):
    sheets: tuple[str, ...]

    def likely_sheets(self) -> list[str]:
        """The visible ones, led by the one that was open when it was saved, if that is known."""

    def grid(self, sheet: str) -> Grid: ...


def is_workbook(content: bytes) -> bool:
    return content.startswith(_XLS) or archives.is_zip(content)


def open_workbook(content: bytes) -> Workbook:
    """An .xlsx, .xls or .ods file. Raises `TableError`, and so do its grids."""
    if content.startswith(_XLS):
        return _ReadApart(content, "with_xlrd")
    with archives.opened(content, _NOT_A_WORKBOOK) as archive:
        is_ods = "content.xml" in archive.namelist()
    return _ReadApart(content, "with_calamine") if is_ods else _Xlsx(content)


class _ReadApart:
    """An .xls or .ods workbook."""

    def __init__(self, content: bytes, reader: str) -> None:
        self._sheets = apart.run(f"selection.tables.{reader}", {"book": content}, _NOT_A_WORKBOOK)
        self.sheets = tuple(self._sheets)

    def likely_sheets(self) -> list[str]:
        visible = [name for name in self.sheets if self._sheets[name]["visible"]]
        return sorted(visible, key=lambda name: not self._sheets[name]["was_open"])

    def grid(self, sheet: str) -> Grid:
        return ([cell_text(value) for value in row] for row in self._sheets[sheet]["rows"])


class _Xlsx:
    def __init__(self, content: bytes) -> None:
        from openpyxl import load_workbook

        try:
            trimmed = _without_empty_ends(content)
            self._typed = load_workbook(BytesIO(trimmed), read_only=True)
            self._shown = load_workbook(BytesIO(trimmed), read_only=True, data_only=True)
        except Exception as error:  # openpyxl has no error class of its own for damaged files.
            raise TableError(_NOT_A_WORKBOOK) from error
        self.sheets = tuple(str(each.title) for each in self._typed.worksheets)

    def likely_sheets(self) -> list[str]:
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
    yield from sheet.iter_rows(max_col=MAX_COLUMNS + 1, values_only=values_only)


def _text(typed: object, cell: Any) -> str:
    value = typed if cell.value is None else cell.value
    return cell_text(as_shown(value, cell.number_format))
