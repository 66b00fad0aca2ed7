import json
from base64 import b64encode
from uuid import uuid4

import pytest
from django.utils import timezone

from tasks_app.models import Photo, Upload
from tasks_app.services.photos import uploads
from tests.support.web import api_url, make_user, photo_at, run_jobs, volunteer_in
from tests.tasks_app.volunteer.parts import send_record

TUS = {"Tus-Resumable": "1.0.0"}
CONTENT = photo_at(0)


def begin(client, task, length=None, **metadata):
    pairs = ",".join(
        f"{key} {b64encode(value.encode()).decode()}" for key, value in metadata.items()
    )
    headers = TUS | {"Upload-Length": str(length or len(CONTENT)), "Upload-Metadata": pairs}
    return client.post(api_url(task, "uploads/"), headers=headers)


def send(client, url, offset, piece):
    headers = TUS | {"Upload-Offset": str(offset)}
    return client.patch(url, piece, content_type="application/offset+octet-stream", headers=headers)


@pytest.fixture
def volunteer(task):
    return volunteer_in(task)


def test_pieces_make_the_photo_and_leave_nothing_behind(volunteer, task, tmp_path):
    browser = json.dumps({"heading_deg": 12})
    url = begin(volunteer, task, filename="卡/北.jpg", browser=browser)["Location"]
    for offset in range(0, len(CONTENT), 20_000):
        assert volunteer.head(url, headers=TUS)["Upload-Offset"] == str(offset)
        assert send(volunteer, url, offset, CONTENT[offset : offset + 20_000]).status_code == 204
    photo = Photo.objects.get()
    assert (photo.file, photo.original.read()) == ("卡/北.jpg", CONTENT)
    assert photo.from_browser == {"heading_deg": 12}
    assert volunteer.get(url).json()["id"] == str(photo.pk)
    run_jobs()
    assert list(tmp_path.glob("files/uploads/*")) == []


def test_head_gives_the_metadata_back_until_the_photo_is_withdrawn(volunteer, task):
    begun = begin(volunteer, task, filename="北.jpg", type="image/jpeg")
    url, given = begun["Location"], begun.wsgi_request.headers["Upload-Metadata"]
    assert volunteer.head(url, headers=TUS)["Upload-Metadata"] == given
    send(volunteer, url, 0, CONTENT)
    assert volunteer.head(url, headers=TUS)["Upload-Metadata"] == given
    volunteer.delete(f"/api/v1/photos/{Photo.objects.get().pk}/")
    head = volunteer.head(url, headers=TUS)
    assert head["Upload-Offset"] == str(len(CONTENT)) and "Upload-Metadata" not in head


def test_the_same_id_finds_the_upload_under_way(volunteer, task):
    photo_id = str(uuid4())
    url = begin(volunteer, task, id=photo_id)["Location"]
    send(volunteer, url, 0, CONTENT[:500])
    again = begin(volunteer, task, id=photo_id)
    assert (again["Location"], again["Upload-Offset"]) == (url, "500")


def test_a_wrong_offset_or_too_many_bytes_change_nothing(volunteer, task):
    url = begin(volunteer, task)["Location"]
    assert send(volunteer, url, 7, CONTENT[7:]).status_code == 409
    assert send(volunteer, url, 0, CONTENT + b"!").status_code == 413
    assert volunteer.head(url, headers=TUS)["Upload-Offset"] == "0"


def test_an_upload_belongs_to_its_sender(api, volunteer, task):
    url = begin(volunteer, task)["Location"]
    for other in (volunteer_in(task), api):
        assert other.head(url, headers=TUS).status_code == 404
        assert send(other, url, 0, CONTENT).status_code == 404


def test_a_file_past_the_limit_is_refused_before_it_travels(volunteer, task):
    assert begin(volunteer, task, length=10**9).status_code == 413


def test_a_file_that_is_no_photo_is_refused_at_its_last_piece(volunteer, task):
    url = begin(volunteer, task, length=40)["Location"]
    assert "not a photo" in send(volunteer, url, 0, b"text" * 10).json()["detail"]
    assert not Upload.objects.exists()


def test_abandoned_pieces_are_cleaned_up(volunteer, task, tmp_path):
    send(volunteer, begin(volunteer, task)["Location"], 0, CONTENT[:500])
    uploads.expire()
    assert len(list(tmp_path.glob("files/uploads/*"))) == 1
    Upload.objects.update(expires_at=timezone.now())
    uploads.expire()
    run_jobs()
    assert list(tmp_path.glob("files/uploads/*")) == []


def test_the_protocol_is_announced_and_required(volunteer, task):
    url = api_url(task, "uploads/")
    assert "creation" in volunteer.options(url)["Tus-Extension"]
    assert volunteer.post(url, headers={"Upload-Length": "5"}).status_code == 412


def test_withdrawing_a_photo_takes_its_unfinished_upload_along(volunteer, task, tmp_path):
    photo_id = send_record(volunteer, task, CONTENT).json()["id"]
    send(volunteer, begin(volunteer, task, id=photo_id)["Location"], 0, CONTENT[:500])
    volunteer.delete(f"/api/v1/photos/{photo_id}/")
    run_jobs()
    assert (Upload.objects.count(), list(tmp_path.glob("files/uploads/*"))) == (0, [])


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_upload_begun_after_signing_in_finishes_the_browsers_photo(volunteer, task, is_deleted):
    photo_id = send_record(volunteer, task, CONTENT).json()["id"]
    volunteer.force_login(make_user("ann"))
    url = begin(volunteer, task, id=photo_id, continues="true")["Location"]
    if is_deleted:
        volunteer.delete(f"/api/v1/photos/{photo_id}/")
    assert send(volunteer, url, 0, CONTENT).status_code == (404 if is_deleted else 204)
    kept = [] if is_deleted else [(photo_id, CONTENT)]
    assert [(str(each.pk), each.original.read()) for each in Photo.objects.all()] == kept
