import pytest

from tasks_app.models import Task
from tests.support.web import api_url, client_of, make_task, make_user, volunteer_in

PLACE = {"title": "Tower", "lat": 34.246, "lon": 108.904}


def create(api, **values):
    return api.post("/api/v1/tasks/", PLACE | values, format="json")


def test_a_title_and_a_place_make_a_private_task_with_no_other_constraint(api):
    response = create(api)
    task = response.json()
    assert response.status_code == 201
    assert task["join_url"].startswith("http://testserver/join/")
    assert (task["is_public"], task["radius_m"], task["angle_interval_deg"]) == (False, None, 45)
    assert [each["id"] for each in api.get("/api/v1/tasks/").json()["results"]] == [task["id"]]


def test_a_time_with_no_offset_is_read_in_the_places_zone(api):
    task = create(api, starts_at="2026-03-14T10:00", ends_at="2026-03-14T10:00:00Z").json()
    assert task["timezone"] == "Asia/Shanghai"
    assert task["starts_at"] == "2026-03-14T10:00:00+08:00"
    assert task["ends_at"] == "2026-03-14T18:00:00+08:00"


def test_formats_are_taken_as_people_spell_them(api):
    assert create(api, formats=[".JPG", "jpeg", "heif"]).json()["formats"] == ["jpeg", "heic"]


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"lat": 108.9}, "lat"),
        ({"lon": "nan"}, "lon"),
        ({"radius_m": -5}, "radius_m"),
        ({"budget": 0}, "budget"),
        ({"formats": ["gif"]}, "formats"),
        ({"starts_at": "2026-03-14T10:00", "ends_at": "2026-03-13T10:00"}, "ends_at"),
        ({"starts_at": "0001-01-01T00:00"}, "starts_at"),
        ({"min_height_m": 30, "max_height_m": 10}, "max_height_m"),
        ({"height_bands": 2}, "height_bands"),
        ({"title": " "}, "title"),
    ],
)
def test_a_wrong_setting_is_named(api, values, field):
    response = create(api, **values)
    assert (response.status_code, list(response.json())) == (400, [field])
    assert not Task.objects.exists()


def test_an_edit_keeps_the_other_settings(api, task):
    edited = api.patch(api_url(task), {"budget": 3, "closed": True}, format="json").json()
    assert (edited["budget"], edited["closed"], edited["radius_m"]) == (3, True, 500)


def test_a_stranger_cannot_list_or_publish(db):
    assert client_of().get("/api/v1/tasks/").status_code == 401
    assert create(client_of()).status_code == 401


def test_an_outsider_cannot_tell_that_a_private_task_exists(task):
    for outsider in (client_of(), client_of(make_user("other"))):
        for path in ("", "coverage/", "selection/", "photos/"):
            assert outsider.get(api_url(task, path)).status_code == 404


def test_a_public_task_shows_its_coverage_and_no_more(owner):
    task, stranger = make_task(owner, is_public=True), client_of()
    assert "join_url" not in stranger.get(api_url(task)).json()
    assert stranger.get(api_url(task, "coverage/")).json()["summary"] == "8 sides still missing"
    assert stranger.get(api_url(task, "photos/")).status_code == 403
    assert stranger.get(api_url(task, "selection/")).status_code == 403


def test_a_volunteer_cannot_edit_or_see_the_selection(task):
    volunteer = volunteer_in(task)
    assert volunteer.patch(api_url(task), {"budget": 1}, format="json").status_code == 403
    assert volunteer.get(api_url(task, "selection/")).status_code == 403


def test_a_ring_on_the_antimeridian_stays_whole(api):
    layout = api.get("/api/v1/layout/", {"lat": -16.8, "lon": 179.9999}).json()
    longitudes = [lon for sector in layout["sectors"] for _, lon in sector["outline"]]
    assert 179.99 < min(longitudes) < 180 < max(longitudes) < 180.01


def test_the_schema_and_its_page_are_served(db):
    assert "/api/v1/tasks/{task_id}/photos/" in client_of().get("/api/v1/schema/").content.decode()
    assert client_of().get("/api/v1/docs/").status_code == 200
