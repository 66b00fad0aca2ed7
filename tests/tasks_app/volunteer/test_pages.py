import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from selection.geo import destination
from tasks_app.models import Campaign, Photo, Volunteer
from tasks_app.services import tasks
from tests.support.web import TARGET, api_url, client_of, make_task, photo_at, upload, volunteer_in


def advice_of(client, scope, query=""):
    rows = client.get(api_url(scope, f"my-photos/{query}")).json()["results"]
    return [row["advice"]["text"] for row in rows]


def test_opening_a_link_joins_no_one(task):
    assert client_of().get(task.join_path).status_code == 200
    assert not Volunteer.objects.exists()


def test_a_private_page_is_for_those_who_have_joined(task, owner):
    for scope in (task, Campaign.objects.create(owner=owner, title="Old town")):
        for path in ("contribute/", "contribute/manifest.json"):
            url = scope.get_absolute_url() + path
            assert client_of().get(url).status_code == 404
            assert volunteer_in(scope).get(url).status_code == 200


def test_a_replaced_link_leads_those_who_had_joined_back_in(task):
    client, old_link = volunteer_in(task), task.join_path
    tasks.replace_join_link(task)
    way_back = f"/tasks/{task.pk}/contribute/"
    assert way_back in client.get(old_link).text
    stranger = client_of().get(old_link)
    assert (stranger.status_code, way_back in stranger.text) == (404, False)


def test_a_public_page_does_not_give_the_join_link_away(owner):
    task = make_task(owner, is_public=True)
    for path in ("contribute/", "contribute/manifest.json"):
        response = client_of().get(task.get_absolute_url() + path)
        assert (response.status_code, task.join_token in response.text) == (200, False)


def test_the_manifest_starts_at_the_link_and_has_real_icons(task):
    manifest = client_of().get(f"{task.join_path}manifest.json").json()
    assert manifest["start_url"] == task.join_path
    icons = [client_of().get(each["src"]).content for each in manifest["icons"]]
    assert [Image.open(io.BytesIO(each)).width for each in icons] == [192, 512]


def test_only_the_earliest_usable_photo_of_a_side_is_its_first(task):
    early, late = volunteer_in(task), volunteer_in(task)
    for seed, client in enumerate([late, early, late]):
        upload(client, task, photo_at(0, seed=seed), f"{seed}.jpg")
    Photo.objects.update(sector=0, outcome="redundant")
    Photo.objects.filter(file="0.jpg").update(outcome="low_quality")
    assert advice_of(early, task) == ["First photo of the north side"]
    assert advice_of(late, task) == [
        "Blurred or unclear. Hold still and take it again",
        "Another photo shows the same view",
    ]


def test_my_photos_can_be_asked_for_changes_alone(task, api):
    client = volunteer_in(task)
    upload(client, task, photo_at(0, distance_m=640))
    assert advice_of(client, task) == ["Taken 640 m from the target; the limit is 500 m"]
    later = client.get(api_url(task, "my-photos/?changed_after=2199-01-01T00:00Z")).json()
    assert (later["results"], later["total"]) == ([], 1)
    assert advice_of(api, task) == []


@pytest.mark.parametrize("query", ["lat=1", "lat=1&lon=inf", "offset=-1", "q=%00"])
def test_explore_refuses_a_bad_query(db, query):
    assert client_of().get(f"/api/v1/explore/?{query}").status_code == 400


def test_explore_lists_only_open_public_tasks_nearest_first(owner):
    def publish(title, distance_m, **values):
        lat, lon = destination((0, 179.999), 90, distance_m)
        return make_task(owner, title=title, lat=lat, lon=lon, **{"is_public": True} | values)

    publish("over the antimeridian", 500)
    publish("far", -9000)
    publish("near", -100)
    private = publish("private", 1, is_public=False)
    tasks.set_closed(publish("closed", 2), True)
    found = client_of().get("/api/v1/explore/?lat=0&lon=179.999").json()["results"]
    assert [(each["title"], each["distance_m"]) for each in found] == [
        ("near", 100),
        ("over the antimeridian", 500),
        ("far", 9000),
    ]
    places = client_of().get("/explore/").context["places"]
    assert len(places) == 3
    assert round(private.lon, 5) not in [lon for _, lon in places]


def test_explore_pages_through_every_task_with_the_same_queries(owner):
    for step in range(45):
        make_task(owner, title=f"Tower {step}", lat=TARGET[0] + step / 100, is_public=True)
    url, titles, counts = f"/api/v1/explore/?lat={TARGET[0]}&lon={TARGET[1]}&q=tower", [], set()
    while url:
        with CaptureQueriesContext(connection) as queries:
            page = client_of().get(url).json()
        url, titles = page["next"], titles + [each["title"] for each in page["results"]]
        counts.add(len(queries))
    assert titles == [f"Tower {step}" for step in range(45)]
    assert len(counts) == 1
