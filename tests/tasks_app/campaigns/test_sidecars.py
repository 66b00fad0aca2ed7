"""Sidecars and tracks for photos that have been sent."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from harness.photo_files import gpx_track, photo_bytes, takeout_sidecar, xmp_sidecar
from selection.geo import destination
from tasks_app.models import Photo
from tests.support.web import TARGET, api_url, photo_at, upload, volunteer_in

EAST = destination(TARGET, 90, 40)
TRACK = gpx_track(("2026-03-14T02:29:55Z", *EAST), ("2026-03-14T02:30:05Z", *EAST))


@pytest.fixture
def sender(task):
    return volunteer_in(task)


def bare(client, scope, name, seed=0, **tags):
    content = photo_bytes(seed, size=(64, 48), **tags)
    return upload(client, scope, content, name).json()["id"]


def send(client, scope, files, photos=None, **fields):
    fields |= {"name": list(files), "file": [SimpleUploadedFile("f", v) for v in files.values()]}
    if photos is not None:
        fields["photos"] = json.dumps(photos)
    return client.post(api_url(scope, "sidecars/"), fields)


def test_a_sidecar_places_its_photo_and_a_correction_still_wins(sender, task):
    photo_id = bare(sender, task, "a.jpg")
    for _ in range(2):
        answer = send(sender, task, {"a.jpg.xmp": xmp_sidecar(*EAST)}, [photo_id]).json()
        (row,) = answer["photos"]
        assert (row["lat"], row["lon"]) == pytest.approx(EAST)
        assert (row["sources"]["lat"], row["verdict"]["status"]) == ("sidecar", "passed")
    url = f"/api/v1/photos/{photo_id}/"
    assert sender.patch(url, {"lat": 34.2, "lon": 108.9}, format="json").json()["lat"] == 34.2


def test_a_track_places_by_the_files_time_or_a_sidecars(sender, task):
    bare(sender, task, "a.jpg", taken_at="2026-03-14T10:30")
    bare(sender, task, "b.jpg", 1)
    bare(sender, task, "late.jpg", 2, taken_at="2026-03-14T12:30")
    upload(sender, task, photo_at(0, taken_at="2026-03-14T10:30"), "own.jpg")
    files = {"walk.gpx": TRACK, "b.jpg.json": takeout_sidecar(0, 0, "2026-03-14T02:30Z")}
    assert send(sender, task, files).json()["unused"] == []
    sources = {each.file: each.sources.get("lat") for each in Photo.objects.all()}
    assert sources == {"a.jpg": "track", "b.jpg": "track", "late.jpg": None, "own.jpg": "file"}


def test_a_sidecar_sorts_a_photo_out_of_the_tray(api, campaign):
    task_id = api.post(
        "/api/v1/tasks/",
        {"title": "Mill", "lat": TARGET[0], "lon": TARGET[1], "campaign": campaign.pk},
        format="json",
    ).json()["id"]
    bare(api, campaign, "a.jpg")
    (row,) = send(api, campaign, {"a.xmp": xmp_sidecar(*EAST)}).json()["photos"]
    assert row["task"] == task_id


def test_files_that_reach_no_photo_are_named_and_change_nothing(sender, task):
    theirs = bare(volunteer_in(task), task, "theirs.jpg", taken_at="2026-03-14T10:30")
    bare(sender, task, "twice.jpg", 1)
    bare(sender, task, "twice.jpg", 2)
    files = {
        "theirs.xmp": xmp_sidecar(*EAST),
        "twice.xmp": xmp_sidecar(*EAST),
        "broken.json": b"{",
        "metadata.json": b'{"title": "An album"}',
        "walk.gpx": TRACK,
        "notes.txt": b"",
    }
    causes = {each["name"]: each["cause"] for each in send(sender, task, files).json()["unused"]}
    assert causes.keys() == files.keys() - {"metadata.json"}
    assert "Several" in causes["twice.xmp"] and "covers no photo" in causes["walk.gpx"]
    assert send(sender, task, files, [theirs]).json()["photos"] == []
    assert set(Photo.objects.values_list("lat", flat=True)) == {None}


def test_a_volunteers_far_away_position_is_kept_only_on_request(sender, task):
    bare(sender, task, "a.jpg")
    files = {"a.xmp": xmp_sidecar(*destination(TARGET, 0, 5000))}
    (unused,) = send(sender, task, files, only_if_near=True).json()["unused"]
    assert "a.jpg" in unused["name"] and "from the target" in unused["cause"]
    assert list(Photo.objects.values_list("lat", "from_sidecars")) == [(None, {})]
    assert send(sender, task, files).json()["photos"][0]["verdict"]["status"] == "failed"
    near = send(sender, task, {"a.xmp": xmp_sidecar(*EAST)}, only_if_near=True).json()
    assert near["photos"][0]["verdict"]["status"] == "passed"


@pytest.mark.parametrize("photos", ["x", ["x"], {"a": 1}])
def test_a_bad_list_of_photos_is_refused(sender, task, photos):
    assert send(sender, task, {"a.xmp": b""}, photos).status_code == 400
