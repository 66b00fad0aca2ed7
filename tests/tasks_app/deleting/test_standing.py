"""What a removed editor and a blocked volunteer may still do with what they sent earlier."""

import pytest

from tasks_app.models import Membership, Participation, Photo
from tasks_app.services.campaigns import editing
from tests.support.web import (
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    upload,
    volunteer_in,
)
from tests.tasks_app.volunteer.parts import send_record

JOIN = "/api/v1/join/"
MOVE = {"lat": 34.2461, "lon": 108.9041}


@pytest.fixture
def task(owner, campaign):
    return make_task(owner, campaign=campaign, radius_m=500)


@pytest.fixture
def removed(campaign, task):
    """They used Add photos, and left one whole photo and one record."""
    member = Membership.objects.create(campaign=campaign, user=make_user("editor"), role="editor")
    client = client_of(member.user)
    client.post(JOIN, {"campaign": campaign.pk, "nickname": "Before"})
    upload(client, task, photo_at(0))
    send_record(client, task, photo_at(90))
    member.delete()
    return client


def test_a_removed_editor_who_volunteers_gets_nothing_of_the_teams_back(removed, campaign, task):
    whole, bare = Photo.objects.order_by("created_at")
    assert removed.post(JOIN, {"campaign": campaign.pk}).status_code == 404
    assert removed.post(JOIN, {"token": task.join_token, "nickname": "After"}).status_code == 200
    assert upload(removed, campaign, photo_at(180)).status_code == 404
    new = upload(removed, task, photo_at(180)).json()
    for url in (api_url(task, "photos/"), api_url(task, "my-photos/")):
        assert [each["id"] for each in removed.get(url).json()["results"]] == [new["id"]]
    assert [each["id"] for each in removed.get("/api/v1/me/").json()["photos"]] == [new["id"]]
    assert removed.delete(f"/api/v1/photos/{whole.pk}/").status_code == 404
    body = {"ids": [whole.pk], **MOVE}
    assert removed.post(api_url(task, "corrections/"), body, format="json").status_code == 404
    assert upload(removed, task, photo_at(270), id=bare.pk).status_code == 409
    assert Photo.objects.get(pk=whole.pk).credited_as == "Before"


def test_a_removed_editor_cannot_take_the_teams_photos_by_deleting_their_account(removed):
    form = {"action": "delete", "password": "a long password", "with_team_photos": "on"}
    assert removed.post("/account/", form).status_code == 302
    assert list(Photo.objects.values_list("volunteer", "credited_as")) == [(None, "")] * 2


def test_a_blocked_volunteer_can_only_withdraw(owner, campaign, task):
    elsewhere, client = make_task(owner), volunteer_in(campaign, nickname="Before")
    photo = upload(client, campaign, photo_at(0)).json()
    Participation.objects.update(is_blocked=True)
    assert not client.post(JOIN, {"token": elsewhere.join_token}).json()["blocked"]
    upload(client, elsewhere, photo_at(90))
    assert client.post(JOIN, {"campaign": campaign.pk, "nickname": "After"}).json()["blocked"]
    credits = dict(Photo.objects.values_list("task", "credited_as"))
    assert credits == {task.pk: "Before", elsewhere.pk: "After"}
    assert client.get(api_url(task, "my-photos/")).json()["blocked"]
    url = f"/api/v1/photos/{photo['id']}/"
    for answer in (client.patch(url, MOVE), client.post(api_url(task, "guidance/"), MOVE)):
        assert (answer.status_code, answer.json()["code"]) == (403, "blocked")
    assert client.delete(url).status_code == 204


def test_a_block_in_one_task_holds_through_the_campaigns_link(campaign, task):
    client = volunteer_in(task)
    body = {"ids": [upload(client, task, photo_at(0)).json()["id"]], **MOVE}
    Participation.objects.update(is_blocked=True)
    client.post(JOIN, {"token": campaign.join_token})
    assert client.post(api_url(campaign, "corrections/"), body, format="json").status_code == 403
    assert upload(client, campaign, photo_at(90)).json()["code"] == "blocked"


@pytest.mark.parametrize("send", [send_record, upload])
@pytest.mark.parametrize("place", ["task", "campaign"])
def test_nothing_of_a_far_away_photo_is_stored_until_send_anyway(task, request, place, send):
    scope = request.getfixturevalue(place)
    client, at_home = volunteer_in(scope), photo_at(0, 5000)
    answer = send(client, scope, at_home, only_if_near=True)
    assert (answer.status_code, answer.json()["code"]) == (422, "far_away")
    assert not Photo.objects.exists()
    assert send(client, scope, photo_at(90), only_if_near=True).status_code == 201
    assert send(client, scope, at_home).status_code == 201


def test_far_away_is_no_reason_to_refuse_what_is_wanted(api, owner, task):
    far, empty = photo_at(0, 5000), editing.create(owner=owner, title="No targets yet")
    unbounded = make_task(owner)
    for client, scope in [
        (api, task),
        *((volunteer_in(each), each) for each in (empty, unbounded)),
    ]:
        assert send_record(client, scope, far, only_if_near=True).status_code == 201
