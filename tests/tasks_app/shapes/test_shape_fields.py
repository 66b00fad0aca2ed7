import pytest

from tasks_app.models import Task
from tests.support.shapes import PLANE, box, line, polygon
from tests.support.web import api_url, volunteer_in

STATION = {"lat": 34.246, "lon": 108.904, "heading_deg": 90}


def create(api, **values):
    return api.post("/api/v1/tasks/", {"title": "Hall"} | values, format="json")


def patch(api, task, **values):
    return api.patch(f"/api/v1/tasks/{task['id']}/", values, format="json").json()


def test_a_shape_or_a_station_gives_a_task_its_label_point(api):
    hall = create(api, shape=box(0, 0, 40, 10)).json()
    assert hall["shape"] == box(0, 0, 40, 10)
    assert PLANE.xy(hall["lat"], hall["lon"]) == pytest.approx((20, 5), abs=0.1)
    moved = patch(api, hall, shape=line((100, 0), (200, 0)))
    assert PLANE.xy(moved["lat"], moved["lon"]) == pytest.approx((150, 0), abs=0.1)
    assert patch(api, hall, shape=None)["lat"] == moved["lat"]

    post = create(api, station=STATION, period="month").json()
    assert (post["lat"], post["station"], post["purpose"]) == (34.246, STATION, "time-series")
    assert patch(api, post, lat=34.25)["station"] == STATION | {"lat": 34.25}


def test_attributes_keep_their_types_and_stay_with_the_team(api):
    attributes = {"storeys": 4, "parcel": "0071", "listed": True, "note": None}
    made = create(api, shape=box(0, 0, 9, 9), attributes=attributes).json()
    assert made["attributes"] == attributes
    task = Task.objects.get()
    assert "attributes" not in volunteer_in(task).get(api_url(task)).json()


def test_a_switched_off_wall_stays_off_while_the_shape_is_edited(api):
    hall = create(api, shape=box(0, 0, 40, 20), sides_off=[3]).json()
    assert patch(api, hall, shape=box(50, 50, 90, 70))["sides_off"] == [3]
    with_a_wing = polygon([(50, 50), (90, 50), (90, 90), (70, 90), (70, 70), (50, 70)])
    assert patch(api, hall, shape=with_a_wing)["sides_off"] == [3]
    with_a_cut = polygon([(50, 50), (80, 50), (90, 60), (90, 90), (70, 90), (70, 70), (50, 70)])
    assert patch(api, hall, shape=with_a_cut)["sides_off"] == [4]
    assert patch(api, hall, shape=None)["sides_off"] == []


@pytest.mark.parametrize(
    ("values", "field", "cause"),
    [
        ({}, "lat", "required"),
        ({"shape": polygon([(0, 0), (9, 9), (9, 0), (0, 9)])}, "shape", "Crosses itself"),
        ({"shape": {}}, "shape", "GeoJSON"),
        ({"shape": box(0, 0, 9, 9), "lat": 12, "lon": 34}, "shape", "longitude first"),
        ({"shape": box(0, 0, 9, 9), "sides_off": [4]}, "sides_off", "no side 4"),
        ({"shape": box(0, 0, 9, 9), "station": STATION}, "station", "not both"),
        ({"station": STATION | {"lat": 91}}, "station", "between"),
        ({"station": STATION, "attributes": {"a": "x" * 60_000}}, "attributes", "at most"),
    ],
)
def test_a_bad_place_is_refused_with_its_cause(api, values, field, cause):
    response = create(api, **values)
    assert response.status_code == 400
    assert field in response.content.decode()
    assert cause in response.content.decode()
