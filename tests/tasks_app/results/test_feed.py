import random
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tasks_app.models import Photo, SectorReport, Volunteer
from tasks_app.services.results import audiences, feed
from tests.support.web import (
    api_url,
    client_of,
    make_task,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.results.pages import decide, feed_of, rows_of, twins


def test_the_feed_holds_every_photo_with_the_picks_and_the_coverage(api, task, photos):
    answer = feed_of(api, task)
    rows = rows_of(answer)
    assert rows.keys() == set(photos.values())
    assert (answer["status"], answer["total"]) == ("current", 6)
    picks = api.get(api_url(task, "selection/")).json()["selected_ids"]
    assert answer["selection"]["picks"] == picks
    assert answer["coverage"] == api.get(api_url(task, "coverage/")).json()
    east = rows[photos["east"]]
    assert (east["sector"], east["heading_deg"], east["credit"]) == (2, 270, "Mei")
    assert east["taken_at"] == "2026-03-14T11:00:00+08:00"
    assert east["has_picture"] is east["has_original"] is True
    assert rows[photos["far"]]["outcome"] == "rejected"


def test_a_photo_from_above_is_told_from_an_oblique_one(api, task):
    for pitch_deg in (-90, -40):
        upload(api, task, photo_at(0, pitch_deg=pitch_deg), f"{pitch_deg}.jpg")
    looks = {row["file"]: row["looks"] for row in rows_of(feed_of(api, task)).values()}
    assert looks == {"-90.jpg": "down", "-40.jpg": None}


def test_a_cursor_brings_only_what_changed(api, task, photos, monkeypatch):
    monkeypatch.setattr(feed, "LATE_COMMIT", timedelta())
    cursor = feed_of(api, task)["cursor"]
    assert feed_of(api, task, cursor).keys() == {"cursor", "status", "total"}
    decide(api, task, [photos["east"]], is_approved=True)
    assert list(rows_of(feed_of(api, task, cursor))) == [photos["east"]]


def test_a_new_budget_shows_before_its_run_ends(api, task, photos):
    cursor = feed_of(api, task)["cursor"]
    api.patch(api_url(task), {"budget": 3})
    assert feed_of(api, task, cursor)["selection"]["budget"] == 3


def test_a_row_committed_behind_a_newer_one_is_not_missed(api, task, photos):
    cursor = feed_of(api, task)["cursor"]
    stamp = task.photos.latest("changed_at").changed_at - timedelta(seconds=1)
    late = Photo.objects.create(task=task, file="late.jpg")
    task.photos.filter(pk=late.pk).update(changed_at=stamp)
    assert str(late.pk) in rows_of(feed_of(api, task, cursor))


def test_following_the_cursor_always_ends_at_the_whole_feed(api, task, photos, monkeypatch):
    monkeypatch.setattr(feed, "LATE_COMMIT", timedelta())
    rng, held, cursor = random.Random(1), {}, None
    changes = [
        lambda pk: decide(api, task, [pk], decision=rng.choice(["pin", "exclude", ""])),
        lambda pk: decide(api, task, [pk], is_hidden=rng.random() < 0.5),
        lambda pk: api.patch(f"/api/v1/photos/{pk}/", {"height_m": rng.randrange(30)}),
        lambda pk: len(held) > 3 and api.delete(f"/api/v1/photos/{pk}/"),
        lambda pk: upload(api, task, photo_at(rng.randrange(360))),
        lambda pk: run_jobs(),
    ]
    for _ in range(30):
        answer = feed_of(api, task, cursor)
        held |= rows_of(answer) if "photos" in answer else {}
        whole = rows_of(feed_of(api, task))
        if len(held) > answer["total"]:
            held = whole
        assert held == whole
        cursor = answer["cursor"]
        rng.choice(changes)(str(rng.choice(task.photos.order_by("created_at")).pk))


@pytest.mark.parametrize("since", ["yesterday", "1-2", "9" * 30 + "-" + "a" * 16, "\0"])
def test_a_made_up_cursor_is_refused(api, task, since):
    assert api.get(api_url(task, "results/"), {"since": since}).status_code == 400


def test_queries_do_not_grow_with_the_photos(api, owner):
    def queries(count):
        task = make_task(owner)
        audiences.share(task)
        people = Volunteer.objects.bulk_create(Volunteer() for _ in range(count // 10))
        Photo.objects.bulk_create(
            Photo(task=task, volunteer=people[number // 10], is_approved=True)
            for number in range(count)
        )
        shared = f"/shared/{task.share_token}/"
        reads = ("results/", "results/history/", "results/graph/", "volunteers/")
        urls = [task.get_absolute_url(), shared, f"/api/v1{shared}results/"]
        with CaptureQueriesContext(connection) as captured:
            for url in urls + [api_url(task, each) for each in reads]:
                assert api.get(url).status_code == 200
        return len(captured)

    assert queries(10) == queries(1000)


def test_unreachable_sides_count_each_volunteer_once(api, task):
    first, second = Volunteer.objects.create(), Volunteer.objects.create()
    cursor = feed_of(api, task)["cursor"]
    for volunteer, bearing_deg in [(first, 90), (first, 95), (second, 85), (second, 350)]:
        SectorReport.objects.create(task=task, volunteer=volunteer, bearing_deg=bearing_deg)
    assert feed_of(api, task, cursor)["unreachable"] == [
        {"sector": 0, "volunteers": 1},
        {"sector": 2, "volunteers": 2},
    ]


def test_history_says_when_each_side_was_first_covered(api, task, photos):
    decide(api, task, list(photos.values())[:5], decision="confirm")
    run_jobs()
    covered = api.get(api_url(task, "results/history/")).json()["covered"]
    assert covered == [
        {"at": f"2026-03-14T{hour}:00:00+08:00", "sides": hour - 9} for hour in (10, 11, 12, 13)
    ]


def test_a_redundant_photo_is_joined_to_its_pick(api, task, photos):
    redundant, pick = twins(task)
    edges = api.get(api_url(task, "results/graph/")).json()["edges"]
    assert [{each["a"], each["b"]} for each in edges if each["same_view"]] == [{redundant, pick}]
    points = api.get(api_url(task, f"results/photos/{redundant}/matches/{pick}/")).json()["points"]
    assert len(points) > 50
    assert all(abs(ax - bx) + abs(ay - by) < 0.02 for ax, ay, bx, by in points)


def test_a_photo_of_another_task_cannot_be_matched(api, owner, task, photos):
    foreign = upload(api, make_task(owner), photo_at(0)).json()["id"]
    url = api_url(task, f"results/photos/{photos['north']}/matches/{foreign}/")
    assert api.get(url).status_code == 404


def test_volunteers_and_onlookers_get_the_coverage_and_no_photos(api, task, photos):
    stranger, volunteer = client_of(), volunteer_in(task)
    assert stranger.get(task.get_absolute_url()).url.startswith("/accounts/login/")
    decide(api, task, list(photos.values()), is_approved=True)
    api.patch(api_url(task), {"is_public": True}, format="json")
    for client in (stranger, volunteer):
        page = client.get(task.get_absolute_url()).text
        assert f"/tasks/{task.pk}/contribute/" in page
        assert 'id="strip"' not in page
        assert task.join_token not in page
        for path in ("results/", "results/graph/", f"results/photos/{photos['east']}/"):
            assert client.get(api_url(task, path)).status_code == 403
