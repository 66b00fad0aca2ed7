"""What the sign-in, sign-up and error pages tell someone who is new."""

import re

from django.template.loader import render_to_string
from django.test import Client

from tasks_app.models import Invitation, SiteSettings
from tasks_app.services.base import mail
from tasks_app.services.campaigns import editing
from tasks_app.services.people import invitations

RESET = "/accounts/password/reset/"


def test_sign_in_offers_sign_up_only_while_it_is_open(db, client):
    assert "/accounts/signup/" not in client.get("/accounts/login/").text
    SiteSettings.objects.update_or_create(defaults={"open_signup": True})
    assert "/accounts/signup/" in client.get("/accounts/login/").text


def test_the_first_admins_link_says_what_it_makes(db, client):
    page = client.get(invitations.first_admin_invitation().path, follow=True)
    assert "Create an admin account" in page.text


def test_a_teammate_with_an_account_comes_back_to_the_invitation(owner, client):
    campaign = editing.create(owner=owner, title="Flood")
    invitation = Invitation.objects.create(campaign=campaign, role="viewer")
    page = client.get(invitation.path, follow=True).text
    assert "<strong>Flood</strong> as viewer" in page
    assert f"/accounts/login/?next={invitation.path}" in page


def test_a_team_link_that_makes_no_account_says_what_to_do(owner, client):
    campaign = editing.create(owner=owner, title="Flood")
    invitation = Invitation.objects.create(campaign=campaign, role="viewer", opens_signup=False)
    page = client.get(invitation.path, follow=True).text
    assert "join the team of <strong>Flood" in page and "open this link again" in page


def test_a_forgotten_password_is_reset_by_its_link(owner, client, mailoutbox):
    assert "Send me a link" in client.get(RESET).text
    client.post(RESET, {"email": owner.email})
    assert mailoutbox == []  # The request does not wait for the mail server.
    mail.send_due()
    link = re.search(r"/accounts/password/reset/key/\S+", mailoutbox[0].body)[0]
    form = client.get(link, follow=True)
    assert "Choose a new password" in form.text
    password = dict.fromkeys(["password1", "password2"], "another long password")
    done = client.post(form.request["PATH_INFO"], password, follow=True)
    assert "Your password is changed" in done.text
    assert "no longer works" in client.get(link, follow=True).text


def test_a_stale_form_and_a_server_fault_get_plain_words(db):
    stale = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert (stale.status_code, "This page has expired" in stale.text) == (403, True)
    assert "Something went wrong" in render_to_string("500.html")


def test_with_no_mail_server_no_mail_is_promised(api, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    page = api.get(RESET).text
    assert "Ask its admin" in page and "Send me a link" not in page
    assert "no mail server" in api.get("/account/").text
