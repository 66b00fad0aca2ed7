import hashlib
import json
from datetime import UTC, datetime, timedelta
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from harness.photo_files import photo_bytes
from selection.metadata import read_record
from selection.records import RECORD_FIELDS
from tasks_app.jobs import HANDLERS
from tasks_app.models import Campaign, Job, Photo, Task
from tasks_app.services import tasks
from tasks_app.services.base import files
from tasks_app.services.base.jobs import leases
from tasks_app.services.photos import records
from tests.support.web import (
    TARGET,
    api_url,
    client_of,
    make_task,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.volunteer.parts import send_preview, send_record


def photo_url(photo, path=""):
    return f"/api/v1/photos/{photo['id']}/{path}"


def test_the_verdict_comes_at_once_with_the_measured_value(task):
    response = upload(volunteer_in(task), task, photo_at(90, 640))
    assert response.status_code == 201
    assert response.json()["verdict"] == {
        "status": "failed",
        "message": "Taken 640 m from the target; the limit is 500 m",
        "checks": ["distance"],
    }


def test_the_original_comes_back_unchanged_and_the_thumbnail_has_no_position(api, task):
    content = photo_at(0)
    photo = upload(api, task, content, '塔 "1".jpg').json()
    run_jobs()
    assert photo["sha256"] == hashlib.sha256(content).hexdigest()
    assert api.get(photo_url(photo, "original/"), HTTP_ACCEPT="image/*").getvalue() == content
    for size in ("thumbnail/", "large/"):
        record = read_record(BytesIO(api.get(photo_url(photo, size)).getvalue()), size)
        assert (record.error, record.position) == (None, None)


@pytest.mark.parametrize("format", ["jpeg", "png", "heic", "webp", "avif", "tiff"])
def test_an_upload_gets_the_record_that_the_reader_gives(api, task, format):
    taken_at = datetime.fromisoformat("2026-03-14T09:30:00+05:45")
    content = photo_at(30, format=format, taken_at=taken_at, accuracy_m=4.7)
    photo = upload(api, task, content, "no-extension").json()
    expected = read_record(BytesIO(content), "no-extension").to_json()
    assert {name: photo[name] for name in RECORD_FIELDS} == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"Shopping list" * 9, "not a photo"), (photo_bytes()[:9000], "cut short")],
    ids=["empty", "text", "cut"],
)
def test_a_bad_file_is_refused_by_its_cause(api, task, content, cause):
    response = upload(api, task, content)
    assert response.status_code == 400
    assert cause in response.json()["detail"].lower()
    assert not Photo.objects.exists()


def test_sending_the_same_bytes_again_stores_nothing(api, task, tmp_path):
    first, second = (upload(api, task, photo_at(0), name) for name in ("a.jpg", "b.jpg"))
    assert (second.status_code, second.json()["id"]) == (200, first.json()["id"])
    assert len(list(tmp_path.glob("files/originals/*/*"))) == 1


def test_sending_anothers_bytes_gives_no_sight_of_their_photo(task):
    theirs = upload(volunteer_in(task), task, photo_at(0)).json()
    rival = volunteer_in(task)
    again = upload(rival, task, photo_at(0))
    assert (again.status_code, set(again.json())) == (200, {"duplicate", "detail"})
    assert upload(rival, task, photo_at(90), id=theirs["id"]).status_code == 409
    assert rival.get(api_url(task, "photos/")).json()["results"] == []
    assert rival.delete(photo_url(theirs)).status_code == 404


def test_a_volunteers_reason_never_names_anothers_file(api, task):
    volunteer = volunteer_in(task)
    secret = upload(api, task, photo_at(0), "secret.jpg").json()
    api.post(api_url(task, "decisions/"), {"ids": [secret["id"]], "decision": "pin"}, format="json")
    upload(volunteer, task, photo_at(1, seed=0))
    run_jobs()
    (mine,) = volunteer.get(api_url(task, "photos/")).json()["results"]
    assert mine["outcome"] == "redundant"
    assert "secret" not in json.dumps(mine)
    assert secret["id"] not in json.dumps(mine)


def test_what_the_browser_measured_places_a_photo_with_no_tags(task):
    reading = json.dumps({"lat": TARGET[0] + 0.0004, "lon": TARGET[1], "heading_deg": 0})
    photo = upload(volunteer_in(task), task, photo_bytes(), browser=reading).json()
    assert (photo["verdict"]["status"], photo["heading_deg"]) == ("passed", 0)
    assert photo["sources"]["lat"] == "browser"


def test_a_correction_moves_the_selection_and_can_be_taken_back(api, task):
    volunteer = volunteer_in(task)
    photo = upload(volunteer, task, photo_bytes()).json()
    run_jobs()
    assert volunteer.get(photo_url(photo)).json()["outcome"] == "needs_review"
    volunteer.patch(photo_url(photo), {"lat": TARGET[0] + 0.0004, "lon": TARGET[1]}, format="json")
    run_jobs()
    placed = volunteer.get(photo_url(photo)).json()
    assert (placed["outcome"], placed["sector"], placed["sources"]["lat"]) == (
        "selected",
        0,
        "typed",
    )
    undone = volunteer.patch(photo_url(photo), {"lat": None, "lon": None}, format="json").json()
    assert undone["lat"] is None


def test_a_whole_cards_clock_can_be_shifted(api, task):
    noon = datetime(2026, 3, 14, 12, tzinfo=UTC)
    ids = [upload(api, task, photo_at(side, taken_at=noon)).json()["id"] for side in (0, 90)]
    body = {"ids": ids, "clock_shift_seconds": -3600}
    assert api.post(api_url(task, "corrections/"), body, format="json").json()["count"] == 2
    assert {each.taken_at for each in task.photos.all()} == {noon - timedelta(hours=1)}
    outsider = volunteer_in(task).post(api_url(task, "corrections/"), body, format="json")
    assert outsider.status_code == 404


def test_a_clock_with_no_zone_is_read_in_the_tasks_and_follows_it(api, task):
    content = photo_bytes(taken_at=datetime.fromisoformat("2026-07-01T12:00"))
    photo = upload(api, task, content).json()
    assert photo["taken_at"] == "2026-07-01T12:00:00+08:00"
    tasks.edit(task, {"lat": 48.2, "lon": 16.37})
    assert api.get(photo_url(photo)).json()["taken_at"] == "2026-07-01T12:00:00+02:00"


def test_withdrawal_deletes_every_file(task, tmp_path):
    volunteer = volunteer_in(task)
    photo = upload(volunteer, task, photo_at(0)).json()
    run_jobs()
    volunteer.get(photo_url(photo, "large/")).getvalue()
    assert volunteer.delete(photo_url(photo)).status_code == 204
    run_jobs()
    left = [path for path in (tmp_path / "files").rglob("*") if path.is_file()]
    assert [
        path for path in left if "cache" not in path.parts or photo["sha256"] in path.name
    ] == []


def test_selection_runs_on_a_preview_before_the_original_arrives(api, task):
    volunteer, content, photo_id = volunteer_in(task), photo_at(0), str(uuid4())
    record = send_record(volunteer, task, content, id=photo_id)
    assert (record.status_code, record.json()["verdict"]["status"]) == (201, "passed")
    assert send_record(volunteer, task, content, id=photo_id).status_code == 200
    assert send_preview(volunteer, photo_id, content).status_code == 201
    run_jobs()
    assert api.get(api_url(task, "selection/")).json()["selected_ids"] == [photo_id]
    assert "not arrived" in api.get(photo_url(record.json(), "original/")).json()["detail"]
    assert upload(volunteer, task, content, id=photo_id).status_code == 201
    run_jobs()
    photo = Photo.objects.get()
    assert (photo.original.read(), photo.preview_mismatch) == (content, False)


def test_an_original_that_is_not_its_preview_is_judged_afresh(task):
    volunteer = volunteer_in(task)
    photo = send_record(volunteer, task, photo_at(0)).json()
    send_preview(volunteer, photo["id"], photo_at(0))
    run_jobs()
    upload(volunteer, task, photo_at(90, 900), id=photo["id"])
    run_jobs()
    after = volunteer.get(photo_url(photo)).json()
    assert (after["preview_mismatch"], after["has_preview"]) == (True, False)
    assert after["outcome"] == "rejected"


def test_a_closed_task_takes_only_what_was_shot_before_it_closed(task):
    volunteer, shot_at = volunteer_in(task), timezone.now().isoformat()
    tasks.set_closed(task, True)
    assert upload(volunteer, task, photo_at(0)).json()["code"] == "closed"
    waiting = upload(volunteer, task, photo_at(0), browser=json.dumps({"taken_at": shot_at}))
    assert waiting.status_code == 201


def test_closing_a_task_of_a_closed_campaign_lets_no_later_photo_in(owner, campaign):
    task = make_task(owner, campaign=campaign)
    volunteer = volunteer_in(task)
    tasks.set_closed(campaign, True)
    shot_since = json.dumps({"taken_at": timezone.now().isoformat()})
    tasks.set_closed(task, True)
    assert upload(volunteer, task, photo_at(0), browser=shot_since).json()["code"] == "closed"


def test_uploads_end_with_the_grace_period(owner):
    task = make_task(owner, ends_at=timezone.now() - timedelta(days=30), grace_hours=24)
    volunteer = volunteer_in(task)
    assert upload(volunteer, task, photo_at(0)).status_code == 201
    Task.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert upload(volunteer, task, photo_at(90)).json()["code"] == "closed"


def test_only_approved_photos_of_a_task_that_publishes_them_are_public(api, owner):
    task, stranger = make_task(owner, is_public=True), client_of()
    photo = upload(api, task, photo_at(0)).json()
    run_jobs()
    Photo.objects.update(is_approved=True)
    assert stranger.get(photo_url(photo, "thumbnail/")).status_code == 404
    tasks.edit(task, {"publish_photos": True})
    shown = stranger.get(photo_url(photo, "thumbnail/"))
    assert (shown.status_code, shown["Cache-Control"]) == (200, "private, no-cache")
    assert stranger.get(photo_url(photo, "original/")).status_code == 403


def test_a_correction_made_while_the_original_is_stored_survives(task, monkeypatch):
    volunteer, content, store = volunteer_in(task), photo_bytes(), files.new_name
    photo = send_record(volunteer, task, content).json()

    def store_and_correct(*args):
        records.correct(Photo.objects.all(), {"lat": 34.2, "lon": 108.9})
        return store(*args)

    monkeypatch.setattr(files, "new_name", store_and_correct)
    assert upload(volunteer, task, content, id=photo["id"]).json()["lat"] == 34.2


def test_a_photo_keeps_the_licence_that_its_volunteer_agreed_to(owner):
    task = make_task(owner, licence="requester-only")
    volunteer = volunteer_in(task, agrees=True)
    tasks.edit(task, {"licence": "CC0-1.0"})
    assert upload(volunteer, task, photo_at(0)).json()["licence"] == "requester-only"


def test_an_original_follows_its_record_out_of_a_campaign(owner):
    campaign = Campaign.objects.create(title="Flood", owner=owner)
    task, volunteer = make_task(owner, campaign=campaign), volunteer_in(campaign)
    photo = send_record(volunteer, campaign, photo_at(0)).json()
    tasks.edit(task, {"campaign": None})
    assert upload(volunteer, campaign, photo_at(0), id=photo["id"]).status_code == 201
    assert task.photos.get().sha256


def test_a_photo_withdrawn_during_a_run_is_forgotten_again_after_it(api, task):
    photo = upload(api, task, photo_at(0)).json()
    leases.work_once("prepare", HANDLERS["prepare"])
    api.delete(photo_url(photo))
    leases.work_once("erase", HANDLERS["erase"])
    assert Job.objects.get(kind="erase").payload["hashes"] == [photo["sha256"]]


def test_two_files_in_one_request_are_refused_rather_than_one_dropped(task, api):
    files = [SimpleUploadedFile(f"{side}.jpg", photo_at(side)) for side in (0, 90)]
    answer = api.post(api_url(task, "photos/"), {"file": files})
    assert answer.json() == {"file": ["Send one file in each request."]}
    assert not task.photos.exists()


def test_null_takes_a_clock_shift_back_and_a_misspelt_correction_is_refused(task, api):
    url = photo_url(upload(api, task, photo_at(0, taken_at="2026-03-14T10:00+08:00")).json())
    for seconds, shown in [(60, 60), (None, 0)]:
        answer = api.patch(url, {"clock_shift_seconds": seconds}, format="json")
        assert answer.json()["clock_shift_seconds"] == shown
    assert "at least one of lat, lon" in api.patch(url, {"latitude": 3}, format="json").text
