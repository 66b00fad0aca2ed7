"""Shapes, attributes, answers and findings in every kind of export."""

import csv
import io
import json
import subprocess
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image
from pyogrio import raw

from harness.needs import program
from tasks_app.exports.plan import Mark, Plan
from tasks_app.models import Task
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import blurring
from tests.support.shapes import box, line
from tests.support.web import api_url, make_task
from tests.tasks_app.campaigns.builders import import_list, task_at
from tests.tasks_app.campaigns.situations import FORM, answer, pick

FORMULA = '=HYPERLINK("http://example.org")'
MARKUP = '<img src=x onerror="alert(1)"> & ]]>'
ATTRIBUTES = {"storeys": 4, "parcel": "0071", "=owner": FORMULA, "budget": "tight", "photos": 2}
KML = "{http://www.opengis.net/kml/2.2}"


def download(client, scope, kind):
    response = client.get(api_url(scope, f"export/{kind}/"))
    assert response.status_code == 200
    return response.getvalue()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.fixture
def street(api, campaign, volunteer):
    """A footprint with answers, a line, and a point."""
    form = [*FORM, {"key": "priority", "label": "How soon", "kind": "text"}]
    place = {"campaign": campaign, "questions": form}
    hall = make_task(
        campaign.owner,
        title="Hall",
        reference="007",
        shape=box(-10, -5, 10, 5),
        sides_off=[3],
        attributes=ATTRIBUTES,
        **place,
    )
    make_task(campaign.owner, title="Levee", reference="L", shape=line((-25, 0), (25, 0)), **place)
    task_at(campaign, 400, title="Well", reference="W", attributes={"storeys": 1})
    answer(volunteer, hall, {"grade": "None", "remark": MARKUP}, note=FORMULA)
    said = {"grade": "Destroyed", "hazards": ["Gas", "Fire"], "people": 2, "priority": FORMULA}
    answer(api, hall, said | {"safe": False})
    return hall


def test_the_lists_carry_shapes_answers_attributes_and_history(api, campaign, street):
    hall, levee, well = rows_of(download(api, campaign, "tasks-csv"))
    assert hall["wkt"].startswith("POLYGON") and levee["wkt"] and not well["wkt"]
    expected = {"grade": "Destroyed", "hazards": "Gas; Fire", "safe": "no", "priority": "normal"}
    expected |= {"answer_priority": f"'{FORMULA}", "'=owner": f"'{FORMULA}", "parcel": "'0071"}
    expected |= {"sides": "3", "sides_not_needed": "west wall", "disputed": "grade"}
    assert hall.items() >= expected.items()
    feature = json.loads(download(api, campaign, "tasks-geojson"))["features"][0]
    assert (feature["geometry"], feature["properties"]["remark"]) == (street.shape, MARKUP)
    history = rows_of(download(api, campaign, "findings-csv"))
    assert [(each["author"], each["grade"], each["note"]) for each in history] == [
        ("Volunteer one", "None", f"'{FORMULA}"),
        ("owner", "Destroyed", ""),
    ]
    archive = zipfile.ZipFile(io.BytesIO(download(api, street, "zip")))
    (listed,) = json.loads(archive.read("manifest.json"))["tasks"]
    assert (listed["attributes"], listed["answers"]["people"]) == (ATTRIBUTES, 2)
    assert rows_of(archive.read("findings.csv")) == history


def test_a_workbook_holds_no_formula(api, campaign, street):
    book = openpyxl.load_workbook(io.BytesIO(download(api, campaign, "xlsx")))
    assert book.sheetnames == ["tasks", "photos", "findings", "sides"]
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    headings, first, *_ = book["tasks"].values
    hall = dict(zip(headings, first, strict=True))
    expected = {"id": "007", "=owner": FORMULA, "storeys": 4, "safe": False, "remark": MARKUP}
    assert hall.items() >= expected.items()


def test_gdal_reads_the_geopackage(api, campaign, street, tmp_path):
    pick(api, street)
    path = tmp_path / "street.gpkg"
    path.write_bytes(download(api, campaign, "gpkg"))
    read = subprocess.run([program("ogrinfo"), "-al", path], capture_output=True, text=True)
    assert (read.returncode, read.stderr) == (0, "")
    for expected in (
        *("parcel (String) = 0071", "storeys (Integer64) = 4", "people (Real) = (null)"),
        *("POLYGON ((", "LINESTRING (", "side (String) = north wall", "OGRFeature(photos):1"),
        *("OGRFeature(findings):2", "safe (Integer(Boolean)) = 0"),
    ):
        assert expected in read.stdout


def test_a_kmz_shows_its_pictures_and_keeps_words_out_of_its_html(api, campaign, street):
    photo = pick(api, street)
    content = download(api, campaign, "kmz")
    archive, tags, texts = zipfile.ZipFile(io.BytesIO(content)), [], []
    hall = next(ElementTree.fromstring(archive.read("doc.kml")).iter(f"{KML}Placemark"))
    balloon = HTMLParser()
    balloon.handle_starttag = lambda tag, attributes: tags.append(dict(attributes))
    balloon.handle_data = texts.append
    balloon.feed(hall.findtext(f"{KML}description"))
    (source,) = (each["src"] for each in tags if "src" in each)
    assert str(photo.pk) in source and MARKUP in texts
    assert Image.open(archive.open(source)).format == "JPEG"
    assert hall.findtext(f"{KML}styleUrl") == "#cd55e00"
    assert len(raw.read(archive.read("doc.kml"), layer="tasks")[2]) == 3


@pytest.mark.parametrize("kind", ["gpkg", "xlsx", "kmz", "findings-csv", "blurred-zip"])
def test_a_campaign_with_nothing_in_it_exports(api, campaign, kind):
    assert download(api, campaign, kind)


def test_a_photo_that_cannot_be_blurred_is_left_out_and_named(api, campaign, monkeypatch):
    task = task_at(campaign)
    kept, refused = (pick(api, task, bearing, name=f"{bearing}.jpg") for bearing in (0, 180))
    expected = api.get(f"/api/v1/blurred/{kept.pk}/large/").getvalue()
    open_blurred = blurring.open_blurred

    def blur_one(photo, size):
        if photo == refused:
            raise blurring.CannotBlur("Nobody has checked it.")
        return open_blurred(photo, size)

    monkeypatch.setattr(blurring, "open_blurred", blur_one)
    archive = zipfile.ZipFile(io.BytesIO(download(api, task, "blurred-zip")))
    assert archive.namelist() == ["images/0.jpg", "photos.csv"]
    assert archive.read("images/0.jpg") == expected
    reasons = {each["id"]: each["left_out"] for each in rows_of(archive.read("photos.csv"))}
    assert reasons == {str(kept.pk): "", str(refused.pk): "Nobody has checked it."}
    kmz = zipfile.ZipFile(io.BytesIO(download(api, task, "blurred-kmz")))
    assert [kmz.read(name) for name in kmz.namelist() if name != "doc.kml"] == [expected]


@pytest.mark.parametrize("kind", ["tasks-csv", "tasks-geojson", "xlsx", "gpkg", "kmz"])
def test_an_exported_list_imports_again(api, campaign, street, kind):
    def listed(scope):
        facts = ("reference", "title", "description", "priority", "budget", "attributes")
        return [
            (*(getattr(task, name) for name in facts), task.side_count, round(task.lat, 6))
            for task in Task.objects.filter(campaign=scope).order_by("reference")
        ]

    pick(api, street)
    content, before = download(api, campaign, kind), listed(campaign)
    for scope in (campaign, editing.create(owner=campaign.owner, title="Next year")):
        response = import_list(api, scope, content, "list")
        assert response.status_code < 300, response.content
        assert listed(scope) == before


@pytest.mark.parametrize("kind", ["findings-csv", "xlsx"])
def test_an_export_makes_no_query_for_each_task(api, campaign, kind):
    counts = []
    for _ in range(2):
        Task.objects.bulk_create(Task(campaign=campaign, lat=0, lon=at) for at in range(3))
        with CaptureQueriesContext(connection) as queries:
            assert api.get(api_url(campaign, f"export/{kind}/")).getvalue()
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_numbers_in_a_plan_do_not_cover_each_other():
    marks = [Mark(1, 0, 0), Mark(2, 3, 2), Mark(3, 0, 20)]
    assert [each.number for each in Plan(1, marks, None).legible_marks] == [1, 3]
