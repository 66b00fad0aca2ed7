"""Lists that were misread in silence: sheets, code pages, hemispheres and mended positions."""

import io

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.worksheet._reader import WorkSheetParser

from selection.metadata.photo_table import apply_table
from selection.records import PhotoRecord
from tasks_app.models import Task
from tasks_app.services.targets import lists
from tests.tasks_app.campaigns.builders import import_list


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(active, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in [("title", "lat", "lon"), *rows]:
            sheet.append(row)
    book.active = active
    return saved(book)


def titles(plan):
    return [row["title"] for row in plan["rows"]]


def test_the_open_sheet_is_read_and_another_can_be_chosen(api, campaign):
    content = workbook(1, Example=[("Example", 1, 1)], North=[("Mill", 47, 8)], Blank=[])
    plan = import_list(api, campaign, content, preview="true").json()
    assert (plan["sheet"], plan["sheets"]) == ("North", ["Example", "North", "Blank"])
    assert titles(plan) == ["Mill"]
    assert titles(import_list(api, campaign, content, sheet="Example").json()) == ["Example"]
    assert "no sheet named" in import_list(api, campaign, content, sheet="West").json()["detail"]


def test_an_open_sheet_with_no_rows_gives_way():
    assert lists.read(io.BytesIO(workbook(0, Blank=[], Real=[("Mill", 47, 8)]))).sheet == "Real"


def test_empty_formatted_rows_are_not_parsed_and_hide_nothing(monkeypatch):
    book = Workbook()
    book.active.append(["title", "lat", "lon"])
    for row in range(2, 1000):
        book.active.cell(row, 1).font = Font(bold=True)
    for column, value in enumerate(["Mill", 47, 8], 1):
        book.active.cell(100, column, value)
    parsed, parse_row = [], WorkSheetParser.parse_row
    monkeypatch.setattr(
        WorkSheetParser, "parse_row", lambda *given: parsed.append(1) or parse_row(*given)
    )
    (target,) = lists.read(io.BytesIO(saved(book))).targets
    assert (target.row, target.title) == (100, "Mill")
    assert len(parsed) <= 200


def test_the_code_page_is_named_and_can_be_changed(api, campaign):
    content = "title;lat;lon\nZákladní škola Třebíč;49,2;15,9\n".encode("cp1250")
    plan = import_list(api, campaign, content, preview="true").json()
    assert (titles(plan), plan["encoding"]) == (["Základní škola Třebíč"], "cp1250")
    plan = import_list(api, campaign, content, preview="true", encoding="cp1252").json()
    assert (titles(plan), plan["encoding"]) == (["Základní škola Tøebíè"], "cp1252")
    assert "not text in" in import_list(api, campaign, content, encoding="utf-8").json()["detail"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("lat (S),lon (W)", "33.45,70.66"),
        ("Latitude South,Longitude [°W]", "33.45,-70.66"),
        ("lat (N),lon (E)", "-33.45,-70.66"),
        ('lat (+N -S),"lon (+E, -W)"', "-33.45,-70.66"),
        ("lat,N/S,lon,E/W", "33.45,S,70.66,w"),
        ("GPSLatitude,GPSLatitudeRef,GPSLongitude,GPSLongitudeRef", "33.45 S,South,70.66,West"),
        ("_site_latitude,_site_longitude,_site_altitude", "-33.45,-70.66,500"),
        ("geopoint", "-33.45 -70.66 500.0 4.5"),
    ],
)
def test_a_position_is_read_the_same_in_a_list_and_in_a_table_of_photos(header, row):
    content = f"name,{header}\na.jpg,{row}".encode()
    (target,) = lists.read(io.BytesIO(content)).targets
    (record,) = apply_table([PhotoRecord("a.jpg")], io.BytesIO(content))
    assert (target.lat, target.lon) == record.position == (-33.45, -70.66)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("lat,NS,lon\n-33,N,8", "minus sign"),
        ("lat,NS,lon\n33,E,8", "not north or south"),
        ("x,y\n601790.5,5339480.2", "projected"),
        ("home_latitude,home_longitude,work_latitude,work_longitude\n1,2,3,4", "header"),
    ],
)
def test_a_position_in_doubt_is_refused(api, campaign, content, cause):
    assert cause in import_list(api, campaign, content).json()["detail"]


def test_one_swapped_row_is_named_until_it_states_its_hemisphere(api, campaign):
    content = "lat,lon\n48.2,16.37\n{},48.21\n48.22,16.39\n48.23,16.36\n-33.4,-70.6\n"
    (error,) = import_list(api, campaign, content.format("16.38")).json()["errors"]
    assert error["row"] == 3 and "probably swapped" in error["message"]
    assert import_list(api, campaign, content.format("16.38 N")).json()["created"] == 5


@pytest.mark.parametrize("mended", ["47.0032,8.0301", "47.3,8.03", "47.003,-8.03"])
def test_a_mended_row_of_bare_positions_moves_its_task(api, campaign, mended):
    known = "lat,lon\n47.001,8.01\n47.002,8.02\n"
    import_list(api, campaign, f"{known}47.003,8.03")
    plan = import_list(api, campaign, known + mended).json()
    assert (plan["created"], plan["updated"], plan["unchanged"]) == (0, 1, 2)
    assert all(each.title == f"{each.lat:.5f}, {each.lon:.5f}" for each in Task.objects.all())


def test_new_neighbours_in_a_list_of_bare_positions_are_new(api, campaign):
    known = "lat,lon\n47.001,8.01\n47.002,8.02\n"
    import_list(api, campaign, known)
    assert import_list(api, campaign, f"{known}47.0021,8.0201").json()["created"] == 1
    assert import_list(api, campaign, "lat,lon\n47.0011,8.0101").json()["created"] == 1


def test_the_total_of_a_single_row_is_no_place():
    listed = lists.read(io.BytesIO(b"title,lat,lon\nMill,47,8\nTotal,47,8"))
    assert (len(listed.targets), listed.skipped_rows) == (1, [3])
