"""An .xls or .ods workbook reads like the same one saved as .xlsx."""

from datetime import date, datetime, time
from html import escape
from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest
import xlwt
from openpyxl import Workbook

from selection.tables.files import StoredText, TableError
from selection.tables.workbooks import open_workbook

CELLS = [
    (71, "0000", "0071"),
    (12345, "000", "12345"),
    (7.5, "000", "7.5"),
    (4, "General", "4"),
    (48.2081743, "0.00", "48.2081743"),
    ("0071", "@", "0071"),
    (" Třebíč ", "General", "Třebíč"),
    (True, "General", "True"),
    (date(2026, 3, 14), "dd/mm/yyyy", "2026-03-14 00:00:00"),
    (datetime.fromisoformat("2026-03-14 10:30:05"), "m/d/yy h:mm", "2026-03-14 10:30:05"),
    (time(10, 30), "h:mm", "10:30:00"),
]


def saved(book):
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def xls(dates_1904=False):
    book = xlwt.Workbook()
    book.dates_1904 = dates_1904
    book.add_sheet("Lookup").visibility = 1
    sheet = book.add_sheet("List")
    for at, (value, number_format, _) in enumerate(CELLS):
        sheet.write(0, at, value, xlwt.easyxf(num_format_str=number_format))
    book.active_sheet = 1
    return saved(book)


def xlsx():
    book = Workbook()
    book.active.title = "List"
    book.create_sheet("Lookup").sheet_state = "hidden"
    for at, (value, number_format, _) in enumerate(CELLS, 1):
        book.active.cell(1, at, value).number_format = number_format
    return saved(book)


@pytest.mark.parametrize(
    "write", [xlsx, xls, lambda: xls(dates_1904=True)], ids=["xlsx", "xls", "xls from a Mac"]
)
def test_cells_are_read_as_a_person_would_type_them(write):
    book = open_workbook(write())
    assert book.likely_sheets() == ["List"]
    [row] = book.grid("List")
    assert row[: len(CELLS)] == [text for *_, text in CELLS]
    assert isinstance(row[0], StoredText), "a padded id must not turn back into a number"


def xlsx_open_at(names, active):
    book = Workbook()
    book.remove(book.active)
    for name in names:
        book.create_sheet(name)
    book.active = names.index(active)
    return saved(book)


def xls_open_at(names, active):
    book = xlwt.Workbook()
    for name in names:
        book.add_sheet(name).sheet_visible = name == active
    book.active_sheet = names.index(active)
    return saved(book)


def ods_open_at(names, active):
    tables = "".join(f'<table:table table:name="{escape(name)}"></table:table>' for name in names)
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{tables}</office:document-content>",
        "settings.xml": (
            '<settings xmlns:config="urn:oasis:names:tc:opendocument:xmlns:config:1.0">'
            f'<config:config-item config:name="ActiveTable">{escape(active)}</config:config-item>'
            "</settings>"
        ),
    }
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("write", [xlsx_open_at, xls_open_at, ods_open_at])
def test_the_sheet_that_was_open_is_tried_first(write):
    book = open_workbook(write(["Example", "Třebíč & Brno", "Notes"], "Třebíč & Brno"))
    assert book.likely_sheets() == ["Třebíč & Brno", "Example", "Notes"]


def test_an_xls_that_is_cut_short_is_refused():
    content = xls()
    for length in Random(0).sample(range(8, len(content) // 2), 3):
        with pytest.raises(TableError, match="not a readable workbook"):
            open_workbook(content[:length])
