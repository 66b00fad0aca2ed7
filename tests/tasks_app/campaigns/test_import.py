import csv
import io
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tasks_app.errors import Refusal
from tasks_app.models import Photo, Task
from tasks_app.services.targets import lists
from tests.support.web import api_url, photo_at
from tests.tasks_app.campaigns.builders import import_list, send, teammate

TARGETS = [
    ("A-1", "Grünes Haus", 47.5, 8.75),
    ("A-2", "Hôtel de ville", 47.5025, 8.7525),
    ("007", "=SUM(A1:A2)", -34.5, -58.25),
]
HEADER = ("id", "title", "lat", "lon")


def table(rows=TARGETS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def workbook(padded_id=False):
    book, file = Workbook(), io.BytesIO()
    for row in [("Survey list",), (), HEADER, *TARGETS]:
        book.active.append(row)
    if padded_id:
        book.active["A6"].value, book.active["A6"].number_format = 7, "000"
    book.save(file)
    return file.getvalue()


def feature(coordinates, kind="Point", **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def geojson(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def outline(lat, lon):
    corners = [(-1, -1), (0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [[[lon + x / 4096, lat + y / 4096] for x, y in corners]]


def stored(*names):
    return sorted(Task.objects.values_list(*names or ("reference", "title", "lat", "lon")))


FILES = {
    "plain": table(),
    "marked": table().encode("utf-8-sig"),
    "decimal commas": table(delimiter=";").replace(".", ",").encode("cp1252"),
    "unicode text": table(delimiter="\t").encode("utf-16"),
    "other headings": table([each[::-1] for each in TARGETS], (" Longitude", "LAT", "Name", "Ref")),
    "title and gaps": "Survey list,,,\n\n" + table([TARGETS[0], ("",) * 4, *TARGETS[1:]]),
    "sexagesimal": table(
        [
            (*TARGETS[0][:2], "N47.5", "8°45'E"),
            (*TARGETS[1][:2], "47°30'09\"N", "8° 45′ 9″ E"),
            (*TARGETS[2][:2], "34.5 S", "W 58 15"),
        ]
    ),
    "one column": table(
        [(*each[:2], f"{each[2]}, {each[3]}") for each in TARGETS], (*HEADER[:2], "GPS")
    ),
    "wkt": table(
        [(*each[:2], f"POINT ({each[3]} {each[2]})") for each in TARGETS], (*HEADER[:2], "WKT")
    ),
    "a row twice": table([*TARGETS, TARGETS[0]]),
    "units and a total": table([("", "", "deg", "-"), *TARGETS, ("Total", "", 60.5025, -40.7475)]),
    "notes at the foot": table([*TARGETS, (), ("Source: fire brigade",), ("As of May",)]),
    "workbook": workbook(),
    "an id padded by its format": workbook(padded_id=True),
    "points": geojson(*(feature([x, y, 400], ID=key, Name=title) for key, title, y, x in TARGETS)),
    "outlines": geojson(
        *(
            feature(outline(y, x), "Polygon", name=title) | {"id": key}
            for key, title, y, x in TARGETS
        )
    ).encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_list_as_people_save_it_gives_the_same_tasks_once(api, campaign, name):
    first, again = (import_list(api, campaign, FILES[name]).json() for _ in range(2))
    assert stored() == sorted(TARGETS)
    assert (first["created"], again["created"], again["unchanged"]) == (3, 0, 3)
    assert set(stored("radius_m", "campaign")) == {(150, campaign.pk)}


def test_a_preview_changes_nothing(api, campaign):
    plan = import_list(api, campaign, table(header=(*HEADER, "Storeys")), preview="true").json()
    assert [(each["row"], each["action"]) for each in plan["rows"]] == [
        (row, "create") for row in (2, 3, 4)
    ]
    assert (plan["attribute_columns"], plan["ignored_columns"]) == (["Storeys"], [])
    assert stored() == []


def test_every_bad_row_is_named_and_nothing_is_imported(api, campaign):
    rows = [
        ("1", "Good", 47, 8, ""),
        ("2", "Swapped", 108.9, 34.2, ""),
        ("3", "Nowhere", "", "", ""),
        ("1", "Same id", 47, 9, ""),
        ("5", "Small", 47, 8, 0),
        ("6", "x" * 201, 47, 8, ""),
        ("7", "Placeholder", 0, 0, ""),
        ("8", "Unclear", 47, 8, "1,500"),
    ]
    response = import_list(api, campaign, table(rows, (*HEADER, "radius")))
    assert response.status_code == 400
    causes = {
        3: "swapped",
        4: "missing",
        5: "row 2",
        6: "Radius",
        7: "200",
        8: "0, 0",
        9: "1500 or",
    }
    errors = {each["row"]: each["message"] for each in response.json()["errors"]}
    assert errors.keys() == causes.keys()
    assert all(cause in errors[row] for row, cause in causes.items())
    assert "Row 3" in response.json()["detail"] and "swapped" in response.json()["detail"]
    assert stored() == []


def test_columns_take_the_place_of_defaults(api, campaign):
    header = (*HEADER, "Priority", "Radius (km)", "budget", "ends_at", "Purpose")
    row = (*TARGETS[0], "Urgent", "0,25", "12.0", "2026-05-01", "3D model")
    import_list(api, campaign, table([row], header))
    task = Task.objects.get()
    assert (task.priority, task.radius_m, task.budget, task.purpose) == (3, 250, 12, "3d-model")
    assert task.spec().to_json()["ends_at"] == "2026-05-01T23:59:59+02:00"


def test_an_update_keeps_what_the_list_does_not_say(api, campaign):
    import_list(api, campaign, table())
    Task.objects.update(priority=3)
    ids = stored("pk")
    rows = [("A-1", "Renamed", 40.7, -74, ""), ("7", *TARGETS[2][1:], "")]
    plan = import_list(api, campaign, table(rows, (*HEADER, "priority"))).json()
    assert (plan["created"], plan["updated"], plan["unchanged"]) == (0, 1, 1)
    assert plan["rows"][0]["changes"] == ["lat", "lon", "title"]
    assert plan["rows"][0]["moved"].endswith(" km")
    assert stored("pk") == ids and set(stored("priority")) == {(3,)}
    assert stored("reference", "timezone")[:2] == [
        ("007", "America/Argentina/Buenos_Aires"),
        ("A-1", "America/New_York"),
    ]


def test_a_list_with_no_ids_is_known_by_titles_and_positions(api, campaign):
    rows = [("House", 47, 8), ("House", 47.001, 8), ("Mill", 47.002, 8), ("Barn", 47.003, 8)]
    import_list(api, campaign, table(rows, HEADER[1:]))
    ids = stored("pk")
    mended = [("Old barn", 47.003, 8), ("Mill", 47.2, 8), rows[1], rows[0]]
    assert import_list(api, campaign, table(mended, HEADER[1:])).json()["updated"] == 2
    assert stored("title", "lat", "lon") == sorted(mended)
    import_list(api, campaign, table([(at, *each) for at, each in enumerate(mended)]))
    assert stored("pk") == ids
    assert stored("reference") == [("0",), ("1",), ("2",), ("3",)]


def test_another_towns_school_is_another_task(api, campaign):
    for lat in (47, 48):
        import_list(api, campaign, table([("School", lat, 8)], HEADER[1:]))
    assert stored("lat") == [(47,), (48,)]


def test_a_last_row_that_may_be_a_place_is_not_passed_over(api, campaign):
    rows = [each[1:] for each in TARGETS]
    assert import_list(api, campaign, table([*rows, ("Old mill",)], HEADER[1:])).status_code == 400
    plan = import_list(api, campaign, table([*rows, ("Total", 47.6, 8.8)], HEADER[1:])).json()
    assert (plan["created"], plan["skipped_rows"]) == (4, [])


def test_a_german_table_is_read_by_its_own_habits(api, campaign):
    text = "lat;lon;Radius;Taken from\n47,5;8,75;{};01.02.2026 08:00"
    assert "1200 or" in import_list(api, campaign, text.format("1.200")).json()["detail"]
    import_list(api, campaign, text.format("80,5"))
    spec = Task.objects.get().spec()
    assert (spec.radius_m, spec.starts_at.isoformat()) == (80.5, "2026-02-01T08:00:00+01:00")


def test_positions_alone_will_do(api, campaign):
    for _ in range(2):
        import_list(api, campaign, "lat,lon\n47.5,8.75\n")
    assert stored("title") == [("47.50000, 8.75000",)]


def test_the_exported_list_comes_back_unchanged(api, campaign):
    import_list(api, campaign, table())
    for kind in ("tasks-csv", "tasks-geojson"):
        exported = api.get(api_url(campaign, f"export/{kind}/")).getvalue()
        assert import_list(api, campaign, exported).json()["unchanged"] == 3


def test_projected_geojson_is_turned_into_degrees(api, campaign):
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}
    import_list(api, campaign, geojson(feature([500_000, 5_316_300.22]), crs=crs))
    assert stored("lat", "lon") == [pytest.approx((48, 15), abs=1e-6)]


def test_waiting_photos_are_sorted_by_an_import(api, campaign, volunteer):
    photo = send(volunteer, campaign, photo_at(0, target=TARGETS[0][2:]))
    assert photo.task is None
    import_list(api, campaign, table())
    assert Photo.objects.get().task.reference == "A-1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("id,title,lat,lon\n", "no targets"),
        ("id,title\n1,Mill\n", "lat and lon"),
        (b"PK\x03\x04 cut short", "workbook"),
        ('{"features": [}', "line 1"),
        ('{"a": 1}', "not a GeoJSON"),
        ('{"a":' * 100_000, "nested"),
        (geojson(feature([34.2, 108.9])), "swapped"),
        (geojson(feature([[1, 2]])), "do not make a Point"),
        (geojson({"type": "Feature", "geometry": None}), "missing"),
        (geojson(feature([1, 2]), crs={"name": "local grid"}), "WGS 84"),
        ("lat,lon,priority\n1,2,1\n", "low, normal, high, urgent"),
        ("lat,lon,starts_at\n1,2,01/02/2026\n", "either way round"),
        ("lat,lon\n" + "1,2\n" * 5001, "5,000"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else None,
)
def test_a_refusal_names_its_cause(api, campaign, content, cause):
    response = import_list(api, campaign, content)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_viewer_cannot_import(campaign):
    assert import_list(teammate(campaign, "viewer"), campaign, table()).status_code == 403


def test_a_long_list_takes_few_queries(api, campaign):
    rows = [(number, "House", 47 + number / 1000, 8) for number in range(200)]
    with CaptureQueriesContext(connection) as queries:
        assert import_list(api, campaign, table(rows)).json()["created"] == 200
    assert len(queries) < 30


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("name"), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(JSON, st.sampled_from(["Point", "Polygon", "MultiPoint"]) | JSON, JSON)
def test_any_feature_is_read_or_refused(coordinates, kind, properties):
    content = geojson(feature(coordinates, kind) | {"properties": properties}).encode()
    try:
        listed = lists.read(io.BytesIO(content))
    except Refusal:
        return
    assert len(listed.targets) + len(listed.errors) == 1
    assert all(abs(each.lat) <= 90 and abs(each.lon) <= 180 for each in listed.targets)
