"""What an admin does, beyond watching and retrying jobs."""

import pytest
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.contrib.auth.models import User

from tasks_app.models import Invitation, Job
from tasks_app.services.people import invitations
from tests.support.web import client_of, make_user


@pytest.fixture
def admin(db):
    return client_of(make_user("admin", is_staff=True, is_superuser=True))


def test_inviting_a_requester_shows_the_link_to_send(admin):
    form = {"note": "Mei", "expires_at_0": "2999-01-01", "expires_at_1": "00:00"}
    page = admin.post("/admin/tasks_app/invitation/add/", form, follow=True)
    invitation = Invitation.objects.get()
    assert f"works once: {invitation.path}" in page.text
    assert invitations.allows_signup(invitation) and not invitation.makes_admin


def test_site_settings_open_on_their_form(admin):
    admin.post("/admin/tasks_app/sitesettings/", {"open_signup": "on"})
    assert invitations.signup_is_open()


def test_an_admin_cannot_delete_their_own_account_among_others(admin, owner):
    everyone = list(User.objects.values_list("pk", flat=True))
    form = {"action": "delete_selected", "_selected_action": everyone, "post": "yes"}
    assert admin.post("/admin/auth/user/", form).status_code == 403
    admin.post(f"/admin/auth/user/{owner.pk}/delete/", {"post": "yes"})
    assert User.objects.get().username == "admin"


def test_a_failed_erasure_cannot_be_dismissed(admin):
    for kind in ("erase", "prepare"):
        job = Job.objects.create(kind=kind, has_failed=True)
        form = {"action": "delete_selected", "_selected_action": job.pk, "post": "yes"}
        admin.post("/admin/tasks_app/job/", form)
    assert Job.objects.get().kind == "erase"


def test_an_address_that_an_admin_replaces_no_longer_resets_the_password(admin, owner):
    EmailAddress.objects.create(user=owner, email=owner.email, primary=True)
    form = {"username": "owner", "email": "new@example.org", "is_active": "on"}
    form |= {"date_joined_0": "2020-01-01", "date_joined_1": "00:00"}
    admin.post(f"/admin/auth/user/{owner.pk}/change/", form)
    assert filter_users_by_email(owner.email) == []
    assert filter_users_by_email("new@example.org") == [owner]
