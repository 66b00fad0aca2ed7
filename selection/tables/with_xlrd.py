"""The process that reads an .xls workbook. See `apart`."""

import sys
from pathlib import Path

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from selection.tables.apart import serve
from selection.tables.files import MAX_COLUMNS, as_shown


def read(folder: Path) -> dict[str, object]:
    book = xlrd.open_workbook(
        next(folder.iterdir()),
        logfile=sys.stderr,  # The answer goes to stdout.
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # Excel opens what some web exporters write amiss.
    )
    return {
        sheet.name: {
            "visible": sheet.visibility == 0,
            "was_open": bool(sheet.sheet_visible),  # xlrd's name for the active sheet.
            "rows": [
                [_value(book, cell) for cell in row[: MAX_COLUMNS + 1]] for row in sheet.get_rows()
            ],
        }
        for sheet in book.sheets()
    }


def _value(book: xlrd.Book, cell: xlrd.sheet.Cell) -> object:
    """The same as the cell would give in an .xlsx workbook."""
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            number_format = book.format_map[book.xf_list[cell.xf_index].format_key]
            return as_shown(cell.value, number_format.format_str or "")
        case xlrd.XL_CELL_DATE:
            return str(from_excel(cell.value, MAC_EPOCH if book.datemode else WINDOWS_EPOCH))
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
    return cell.value


if __name__ == "__main__":
    serve(read)
