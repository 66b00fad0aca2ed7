"""Tables as people save them."""

from contextlib import suppress
from datetime import datetime
from io import BytesIO
from random import Random

import pytest
from openpyxl import Workbook

from harness.photo_files import photo_bytes
from selection.folder import load_folder
from selection.metadata.photo_table import apply_table
from selection.records import PhotoRecord
from selection.tables.cells import parse_coordinate, parse_position, split_position
from selection.tables.files import MAX_TABLE_BYTES, TableError
from selection.tables.rows import read_table

RECORDS = [PhotoRecord(name) for name in ("a/Café.jpg", "a/1.jpg", "b/1.jpg")]
CLEAN = "file,lat,lon,time,height\na/Café.jpg,48.2,-0.5,2026-03-14 10:30,1.5\n"


def workbook(*rows):
    book, buffer = Workbook(), BytesIO()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def applied(content):
    return apply_table(RECORDS, BytesIO(content.encode() if isinstance(content, str) else content))


FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "german": "Name;Breite;Länge;Time;Height\rCafé.jpg;48,2;-0,5;14.03.2026 10:30;1,5".encode(
        "cp1252"
    ),
    "day count": CLEAN.replace("2026-03-14 10:30", "46095.4375").replace("48.2", "４８．２"),
    "title": "Photos, March\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
    "paper": 'pid,locat,time,heig\nCAFÉ,"48.2, -0.5",2026:03:14 10:30:00,1.5 m',
    "apart": "Path,Y,X,Date,Time,Height (m)\n"
    "C:\\x\\a\\Café.jpg,48°12'N,0 30 W,3/14/2026,10:30 AM,1.5",
    "xlsx": workbook(
        ["file", "lat", "lon", "time", "height"],
        ["Café.jpg", 48.2, -0.5, datetime.fromisoformat("2026-03-14 10:30"), 1.5],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_record(form):
    record, *others = applied(FORMS[form])
    assert (record.position, record.height_m) == ((48.2, -0.5), 1.5)
    assert record.taken_at.isoformat() == "2026-03-14T10:30:00+01:00"
    assert set(record.sources.values()) == {"typed"}
    assert others == RECORDS[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,lat,lon\n\na/1.jpg,108.9,34.2", "Row 3: .* look swapped"),
        ("file,lat,lon\na/1.jpg,48,2,16,37", "Row 2: more cells"),
        ("file,lat,lon\na/1.jpg,48.2,", "Row 2: the longitude is missing"),
        ("file,lat,lon\na/1.jpg,48.2 16.37,1", "Row 2: .* not a latitude"),
        ("file,height\n1.jpg,3", "Row 2: 2 photos"),
        ("file,height\n,3", "Row 2: .* name is missing"),
        ("file,height\nc.jpg,3", "Row 2: .* no photo named"),
        ("file,height\na/1.jpg,3\na/1.jpg,4", "Row 3: row 2 gives other"),
        ("file;height\na/1.jpg;1,234", "Row 2: .* 1234 or 1.234"),
        ("file,time\na/1.jpg,03/04/2026 10:00", "Row 2: .* either way round"),
        ("file,time\na/1.jpg,10:00", "Row 2: .* not a date"),
        ("file;height\na/1.jpg;1,5\nb/1.jpg;1.200", "Row 3: .* 1200 or 1,200"),
        ("lat,lon\n1,2", "names file"),
        ("", "empty"),
        (photo_bytes(size=(8, 8)), "not a table"),
        (b"PK\3\4junk", "workbook"),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_faults_name_their_row_and_cause(content, message):
    with pytest.raises(TableError, match=message):
        applied(content)


def test_size_limits():
    with pytest.raises(TableError, match="too large"):
        applied(bytes(MAX_TABLE_BYTES + 1))
    with pytest.raises(TableError, match="too long"):
        read_table(b"id\n1\n2\n3", {"id": ()}, ["id"], max_rows=2)


def test_workbook_cells_stay_text():
    (row,) = read_table(
        workbook(["id", "title"], ["007", "=SUM(A1:A2)"]), {"id": (), "title": ()}, ["id"]
    ).rows
    assert row.cells == {"id": "007", "title": "=SUM(A1:A2)"}


@pytest.mark.parametrize(
    "text",
    ["-33.45", "−33,45", "S33.45", "33.45° s", "33°27′0″S", "-33:27:00", "33 deg 27' 0.00\" S"],
)
def test_coordinates(text):
    assert parse_coordinate(text, "lat") == -33.45


@pytest.mark.parametrize(
    "text",
    ["48.2,16.5", "48,2 16,5", "N48.2 E16.5", "N 48° 12.0 E 016° 30", "48 12 0 N 16 30 0 E"],
)
def test_a_position_in_one_cell(text):
    assert parse_position(*split_position(text)) == (48.2, 16.5)


def title_saved_as(title, encoding):
    (row,) = read_table(f"title\r\n{title}".encode(encoding), {"title": ()}, ["title"]).rows
    return row.cells["title"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "title",
    ["Größe", "Château d’eau à Sète", "Forêt", "Peñalolén", "São João", "Køge", "Sacré-Cœur"],
)
def test_a_western_name_is_read_however_it_was_saved(title, encoding):
    assert title_saved_as(title, encoding) == title


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1254", "Beşiktaş Ağrı İlkokulu"),
        ("cp1251", "Школа"),
        ("cp1253", "Δημοτικό Σχολείο"),
        ("gb18030", "第一小学"),
        ("cp932", "さくら小学校"),
    ],
)
def test_a_name_is_read_in_its_own_code_page(encoding, title):
    assert title_saved_as(title, encoding) == title_saved_as(title, "utf-8") == title


def test_a_mutated_table_is_read_or_refused():
    random = Random(0)
    for _ in range(300):
        content = bytearray(CLEAN.encode())
        content[random.randrange(len(content))] = random.choice(b'",\n\0\xff9e-:/')
        with suppress(TableError):
            assert len(applied(bytes(content))) == len(RECORDS)


def test_a_folder_takes_its_values_from_a_table(tmp_path):
    (tmp_path / "one.jpg").write_bytes(photo_bytes(size=(16, 16), heading_deg=7))
    (tmp_path / "t.csv").write_text("file,height (ft)\none.jpg,100")
    (photo,) = load_folder(tmp_path, table=tmp_path / "t.csv")
    assert (photo.record.height_m, photo.record.heading_deg) == (30.48, 7)
