"""Deleting an account says what will go, and takes nothing that is a team's."""

import pytest
from django.contrib.auth.models import User

from tasks_app.models import Campaign, Membership, Photo, Task
from tasks_app.services.campaigns import editing
from tests.support.web import (
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)

DELETE = {"action": "delete", "password": "a long password"}


@pytest.fixture
def campaign(owner):
    campaign = editing.create(owner=owner, title="Flood  survey")
    make_task(owner, campaign=campaign)
    upload(volunteer_in(campaign), campaign, photo_at(0))
    return campaign


def teammate(campaign, role, **fields):
    user = make_user(f"team-{role}", **fields)
    return Membership.objects.create(campaign=campaign, user=user, role=role).user


def test_the_only_owner_must_first_hand_the_campaign_over(api, campaign):
    editor = teammate(campaign, "editor")
    teammate(campaign, "owner", is_active=False)
    assert "with 1 task and 1 photo" in api.get("/account/").text
    assert "Nobody else owns “Flood" in api.post("/account/", DELETE).text
    campaign.memberships.filter(user=editor).update(role="owner")
    assert api.post("/account/", DELETE).status_code == 302
    run_jobs()
    assert (Campaign.objects.get().owner, Task.objects.get().owner) == (editor, editor)
    assert Photo.objects.count() == 1


def test_or_delete_it_by_name(api, campaign):
    form = {"action": "delete_campaign", "campaign": campaign.pk}
    assert "not the name" in api.post("/account/", form | {"title": "Flood"}).text
    right = form | {"title": "Flood survey"}
    assert (
        "no longer yours" in client_of(teammate(campaign, "editor")).post("/account/", right).text
    )
    assert Campaign.objects.exists()
    api.post("/account/", right)
    assert "no longer yours" in api.post("/account/", right).text
    assert api.post("/account/", DELETE).status_code == 302
    run_jobs()
    assert not Campaign.with_deleted.exists() and not Photo.objects.exists()


def test_the_admin_is_stopped_too(owner, campaign):
    admin = client_of(make_user("root", is_staff=True, is_superuser=True))
    page = admin.post(f"/admin/auth/user/{owner.pk}/delete/", {"post": "yes"})
    assert "Nobody else owns" in page.text and User.objects.filter(pk=owner.pk).exists()


@pytest.mark.parametrize(("choice", "kept"), [({}, 3), ({"with_team_photos": "on"}, 1)])
def test_an_editor_is_told_what_goes_and_leaves_the_teams_photos(owner, campaign, choice, kept):
    editor = teammate(campaign, "editor")
    client, own, public = client_of(editor), make_task(editor), make_task(owner, is_public=True)
    client.post("/api/v1/join/", {"task": public.pk})
    for side, scope in enumerate([campaign, campaign, own, public], 1):
        upload(client, scope, photo_at(side * 40))
    page = client.get("/account/").text
    for told in ("Tower</a>, with 1 photo", "1 photo that you sent as a", "keep the 2 photos"):
        assert told in page
    client.post("/account/", DELETE | choice)
    run_jobs()
    assert list(Photo.objects.values_list("campaign", "credited_as")) == [(campaign.pk, "")] * kept
