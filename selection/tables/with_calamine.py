"""The process that reads an .ods workbook. See `apart`."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from defusedxml.ElementTree import ParseError, fromstring
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from selection.tables.apart import serve
from selection.tables.files import MAX_COLUMNS

_CELL = re.compile(rb"<table:table-cell([^<>]*)(?<!/)>(?=\s*<text:p>(0\d+<)?)")
_VALUE = re.compile(rb'\soffice:value(-type)?="[^"]*"')
_CONFIG = "{urn:oasis:names:tc:opendocument:xmlns:config:1.0}"


def read(folder: Path) -> dict[str, object]:
    path = next(folder.iterdir())
    book, open_sheet = CalamineWorkbook.from_path(_with_shown_text(path)), _open_sheet(path)
    return {
        each.name: {
            "visible": each.visible == SheetVisibleEnum.Visible,
            "was_open": each.name == open_sheet,
            "rows": _rows(book, each.name),
        }
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet
    }


def _open_sheet(path: Path) -> str | None:
    """The settings are optional, and the cells can be read without them."""
    with ZipFile(path) as archive, suppress(KeyError, ParseError):
        settings = fromstring(archive.read("settings.xml"))
        return str(settings.findtext(f".//*[@{_CONFIG}name='ActiveTable']", ""))
    return None


def _with_shown_text(path: Path) -> Path:
    """Calamine drops a cell that states no type, and reads a 71 that is shown as 0071 as 71."""
    copy = path.with_name("copy.ods")
    with ZipFile(path) as source, ZipFile(copy, "w") as target:
        for name in dict.fromkeys(source.namelist()):
            part = source.read(name)
            target.writestr(name, _CELL.sub(_as_shown, part) if name == "content.xml" else part)
    return copy


def _as_shown(cell: re.Match[bytes]) -> bytes:
    attributes, is_padded = cell[1], cell[2]
    if b"office:value-type" in attributes and not is_padded:
        return cell[0]
    return b'<table:table-cell office:value-type="string"%s>' % _VALUE.sub(b"", attributes)


def _rows(book: CalamineWorkbook, name: str) -> list[list[object]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return [
        [each if isinstance(each, str | float | int) else str(each) for each in row]
        for row in (cells[: MAX_COLUMNS + 1] for cells in sheet.to_python(skip_empty_area=False))
    ]


if __name__ == "__main__":
    serve(read)
