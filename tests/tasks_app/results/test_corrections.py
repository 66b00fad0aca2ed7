"""A correction says what it changed, and can be taken back."""

import random
from datetime import datetime

import pytest

from harness.photo_files import photo_bytes
from tasks_app.models import Campaign, Photo
from tests.support.web import api_url, make_task, photo_at, run_jobs, upload
from tests.tasks_app.campaigns.builders import shoot, task_at
from tests.tasks_app.results.pages import feed_of, rows_of


def correct(client, scope, ids, **values):
    return client.post(api_url(scope, "corrections/"), {"ids": ids, **values}, format="json")


def detail(client, photo_id):
    return client.get(f"/api/v1/photos/{photo_id}/").json()


def test_undo_gives_each_photo_back_its_earlier_corrections(api, task, photos):
    choices = [
        {"lat": 34.2461, "lon": 108.9041},
        {"lat": None, "lon": None},
        {"unknown": ["lat", "lon"]},
        {"height_m": 12, "clock_shift_seconds": 60},
        {"height_m": None, "clock_shift_seconds": 0},
        {"taken_at": "2026-03-14T09:00"},
        {"taken_at": None, "clock_shift_seconds": None},
        {"unknown": ["taken_at", "heading_deg"]},
        {"clock_shift_seconds": -3600},
    ]

    def state():
        return list(task.photos.order_by("pk").values("typed", "clock_shift", "taken_at", "lat"))

    rng, trail = random.Random(0), []
    for _ in range(40):
        before = state()
        ids = rng.sample(list(photos.values()), rng.randint(1, 4))
        report = correct(api, task, ids, **rng.choice(choices)).json()
        assert report["count"] == sum(was != now for was, now in zip(before, state(), strict=True))
        trail.append((before, report["undo"]))
    for before, calls in reversed(trail):
        for call in calls:
            assert correct(api, task, **call).status_code == 200
        assert state() == before


def test_a_shift_says_which_photos_it_left_alone(api, task, photos):
    typed, plain = photos["north"], photos["east"]
    timeless = upload(api, task, photo_bytes(7, taken_at=None)).json()["id"]
    correct(api, task, [typed], taken_at="2026-03-14T09:00")
    report = correct(api, task, [typed, plain, timeless], clock_shift_seconds=3600).json()
    assert report["count"] == 1
    assert {note["text"]: note["ids"] for note in report["notes"]} == {
        "A time that was typed in is not shifted": [typed],
        "There is no time to shift": [timeless],
    }
    assert detail(api, typed)["clock_shift_seconds"] == 0


def test_a_wrong_position_can_be_removed_and_brought_back(api, task, photos):
    far = photos["far"]
    assert correct(api, task, [far], unknown=["lat", "lon"]).json()["count"] == 1
    run_jobs()
    assert (detail(api, far)["lat"], detail(api, far)["outcome"]) == (None, "needs_review")
    correct(api, task, [far], lat=None, lon=None)
    assert detail(api, far)["sources"]["lat"] == "file"


def test_a_correction_that_changes_nothing_starts_no_run(api, task, photos):
    report = correct(api, task, [photos["east"]], lat=None, lon=None).json()
    assert (report["count"], report["undo"]) == (0, [])
    assert feed_of(api, task)["status"] == "current"


@pytest.mark.parametrize(
    "values", [{"unknown": ["lat"]}, {"unknown": []}, {"unknown": ["height_m"], "height_m": 3}]
)
def test_an_unclear_removal_is_refused(api, task, photos, values):
    assert correct(api, task, [photos["east"]], **values).status_code == 400


def test_a_correction_names_the_task_that_it_sent_a_photo_to(api, owner):
    campaign = Campaign.objects.create(owner=owner, title="Town")
    first, mill = task_at(campaign), task_at(campaign, 400, title="Mill")
    photo = shoot(api, campaign, first, 0)
    report = correct(api, first, [photo.pk], lat=mill.lat + 0.0002, lon=mill.lon).json()
    assert [note["text"] for note in report["notes"]] == ["Sorted into Mill"]
    correct(api, campaign, **report["undo"][0])
    assert Photo.objects.get().task == first


def test_a_photo_shows_the_time_of_its_place_everywhere(api, owner):
    new_york = (40.7, -74.0)
    task = make_task(owner, lat=40.7, lon=-74.0, ends_at=datetime.fromisoformat("2026-07-01T17:00"))
    content = photo_at(0, target=new_york, taken_at="2026-07-01T16:46:00-05:00")
    photo_id = upload(api, task, content).json()["id"]
    run_jobs()
    photo = detail(api, photo_id)
    shared = api.get(api_url(task, f"results/photos/{photo_id}/")).json()
    assert photo["local_taken_at"] == shared["taken_at"] == "2026-07-01T17:46:00-04:00"
    assert photo["local_taken_at"] == rows_of(feed_of(api, task))[photo_id]["taken_at"]
    assert photo["reason"].startswith("Taken 2026-07-01 17:46 UTC−4")
    correct(api, task, [photo_id], lat=41.9, lon=-87.6, taken_at="2026-07-01T12:00")
    assert detail(api, photo_id)["local_taken_at"] == "2026-07-01T12:00:00-04:00"
