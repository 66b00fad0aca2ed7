"""Whose a photo is, and that each part finds the photo that it belongs to."""

from random import Random
from uuid import uuid4

import pytest

from tasks_app.models import Photo
from tests.support.web import (
    api_url,
    client_of,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.volunteer.parts import send_preview, send_record


def test_signing_in_keeps_what_the_browser_sent_and_finishes_it(task):
    browser, content = volunteer_in(task, nickname="Ann"), photo_at(0)
    photo_id = send_record(browser, task, content).json()["id"]
    browser.force_login(make_user("ann"))
    assert upload(browser, task, content, id=photo_id, continues=True).status_code == 201
    upload(browser, task, photo_at(90))
    rows = browser.get(api_url(task, "my-photos/")).json()["results"]
    assert [(row["credit"], row["has_original"]) for row in rows] == [("Ann", True), ("ann", True)]
    assert browser.get(f"{task.get_absolute_url()}contribute/").status_code == 200
    assert browser.delete(f"/api/v1/photos/{photo_id}/").status_code == 204


def test_another_browser_of_the_same_user_cannot_finish_the_photo(task, owner):
    content = photo_at(0)
    photo_id = send_record(volunteer_in(task), task, content).json()["id"]
    assert upload(client_of(owner), task, content, id=photo_id).json()["code"] == "id_taken"


@pytest.mark.parametrize(("username", "credit"), [("mei", "mei"), ("li@example.org", "li")])
def test_a_users_credit_starts_as_their_name_and_can_be_cleared(task, username, credit):
    client = client_of(make_user(username))
    assert client.get(task.join_path).context["nickname"] == credit
    client.post("/api/v1/join/", {"token": task.join_token})
    assert upload(client, task, photo_at(0)).json()["credit"] == credit
    client.post("/api/v1/join/", {"token": task.join_token, "nickname": ""}, format="json")
    assert upload(client, task, photo_at(90)).json()["credit"] == ""


def test_a_deleted_photo_does_not_come_back_with_its_original(task, api):
    volunteer, content = volunteer_in(task), photo_at(0)
    photo_id = send_record(volunteer, task, content).json()["id"]
    api.delete(f"/api/v1/photos/{photo_id}/")
    answer = upload(volunteer, task, content, id=photo_id, continues=True)
    assert (answer.status_code, answer.json()["code"]) == (404, "deleted")
    assert not Photo.objects.exists()
    assert upload(volunteer, task, content, id=uuid4()).status_code == 201


@pytest.mark.parametrize("seed", range(5))
def test_parts_in_any_order_and_any_number_of_times_make_each_photo_once(task, seed, tmp_path):
    volunteer, contents = volunteer_in(task), {uuid4(): photo_at(side) for side in (0, 120, 240)}
    senders = [
        lambda photo_id: send_record(volunteer, task, contents[photo_id], id=photo_id),
        lambda photo_id: send_preview(volunteer, photo_id, contents[photo_id]),
        lambda photo_id: upload(volunteer, task, contents[photo_id], id=photo_id),
        lambda _: run_jobs(),
    ]
    steps = 2 * [(send, photo_id) for send in senders for photo_id in contents]
    Random(seed).shuffle(steps)
    for send, photo_id in steps:
        send(photo_id)
    assert {photo.pk: photo.original.read() for photo in Photo.objects.all()} == contents
    assert len(list(tmp_path.glob("files/originals/*/*"))) == len(contents)
