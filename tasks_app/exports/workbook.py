"""Layers as the sheets of an .xlsx workbook. Text is stored as text, so none of it can run."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File

from tasks_app.exports.layers import Layer, as_words, fit_for_xml, type_of

LONGEST_CELL = 32_767
COLUMN_WIDTHS = (11, 40)


def write(layers: Iterable[Layer]) -> Iterator[bytes]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: object, name: str) -> Any:
        if value is None or type_of(value) in (int, float, bool):
            return value
        text = fit_for_xml(as_words(value))
        if name == "wkt" and len(text) > LONGEST_CELL:  # Half a shape would not import.
            return None
        # openpyxl takes these for a formula and an error. Plain text is faster to write.
        return text_cell(text) if text.startswith(("=", "#")) else text

    def text_cell(text: str) -> Any:
        written = WriteOnlyCell(sheet, text)
        written.data_type = "s"
        return written

    book = Workbook(write_only=True)
    for layer in layers:
        sheet = book.create_sheet(layer.name)
        sheet.freeze_panes = "A2"
        headings = [text_cell(fit_for_xml(name)) for name in layer.columns]
        for number, (name, heading) in enumerate(zip(layer.columns, headings, strict=True), 1):
            heading.font = Font(bold=True)
            narrow, wide = COLUMN_WIDTHS
            width = wide if name.endswith("title") else min(max(len(name) + 3, narrow), wide)
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.append(headings)
        for feature in layer.features:
            sheet.append([cell(feature.values[name], name) for name in layer.columns])
    with TemporaryFile() as file:
        book.save(file)
        yield from File(file).chunks()
