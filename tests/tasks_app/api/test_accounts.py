import pytest
from django.contrib.auth.models import User
from django.core.cache import cache

from tasks_app.models import Campaign, Membership, Photo, SiteSettings, Task, Volunteer
from tasks_app.services.people import invitations
from tests.support.web import (
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)

PASSWORD = "a long password"


@pytest.fixture(autouse=True)
def no_earlier_attempts():
    cache.clear()


def sign_up(client, name):
    client.post("/accounts/signup/", {"username": name, "password1": PASSWORD})
    return User.objects.filter(username=name).first()


def test_the_first_admins_link_works_once(db):
    path, first, second = invitations.first_admin_invitation().path, client_of(), client_of()
    first.get(path)
    second.get(path)
    assert sign_up(first, "first").is_superuser
    assert sign_up(second, "second") is None
    assert client_of().get(path).status_code == 404
    assert invitations.first_admin_invitation() is None


def test_sign_up_is_closed_until_an_admin_opens_it(db):
    assert sign_up(client_of(), "early") is None
    SiteSettings.objects.create(open_signup=True)
    assert not sign_up(client_of(), "late").is_staff


def test_guessing_the_admins_password_is_stopped(db):
    make_user("root", is_staff=True, is_superuser=True)

    def signs_in(password):
        form = {"username": "root", "password": password}
        return client_of().post("/admin/login/", form).status_code == 302

    assert signs_in(PASSWORD)
    assert not any(signs_in(f"guess {number}") for number in range(6))
    assert not signs_in(PASSWORD)


def test_a_new_token_works_and_ends_the_old_one(api):
    old, new = (api.post("/account/", {"action": "token"}).context["token"] for _ in range(2))
    statuses = [
        client_of().get("/api/v1/tasks/", headers={"Authorization": f"Token {key}"}).status_code
        for key in (old, new)
    ]
    assert statuses == [401, 200]


def test_the_export_holds_their_data_and_nobody_elses(api, task):
    volunteer = volunteer_in(task, nickname="Kite")
    upload(volunteer, task, photo_at(0), "theirs.jpg")
    upload(api, task, photo_at(90), "mine.jpg")
    mine, theirs = api.get("/api/v1/me/").json(), volunteer.get("/api/v1/me/").json()
    assert [each["file"] for each in mine["photos"]] == ["mine.jpg"]
    assert [each["title"] for each in mine["tasks"]] == ["Tower"]
    assert [each["file"] for each in theirs["photos"]] == ["theirs.jpg"]
    assert theirs["volunteers"][0]["nickname"] == "Kite"


def test_deleting_an_account_takes_its_files_and_hands_over_shared_work(api, owner, task, tmp_path):
    teammate, campaign = make_user("teammate"), Campaign.objects.create(title="Flood", owner=owner)
    Membership.objects.create(campaign=campaign, user=teammate, role="owner")
    shared = make_task(owner, campaign=campaign)
    upload(volunteer_in(task), task, photo_at(0))
    run_jobs()
    api.post("/account/", {"action": "delete", "password": "wrong"})
    assert User.objects.filter(pk=owner.pk).exists()
    api.post("/account/", {"action": "delete", "password": PASSWORD})
    run_jobs()
    assert list(User.objects.all()) == [teammate]
    assert list(Task.objects.values_list("pk", "owner")) == [(shared.pk, teammate.pk)]
    assert [each for each in tmp_path.glob("files/**/*") if each.is_file()] == []


def test_a_volunteer_can_remove_every_trace(task):
    volunteer = volunteer_in(task)
    upload(volunteer, task, photo_at(0))
    assert volunteer.delete("/api/v1/me/").status_code == 204
    assert (Photo.objects.count(), Volunteer.objects.count()) == (0, 0)
