"""Addresses, password resets and API tokens, against a real SMTP server on loopback."""

import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.management import call_command

from harness.live import free_port
from tasks_app.models import Notice, SiteSettings
from tasks_app.services import tasks
from tasks_app.services.base import mail
from tasks_app.services.people import accounts
from tests.support.web import client_of, make_task, make_user

RESET = "/accounts/password/reset/"
NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "another long password")


class Inbox:
    def __init__(self):
        self.messages, self.is_down = [], False

    async def handle_DATA(self, server, session, envelope):
        if self.is_down:
            return "451 Try again later"
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.messages.append((envelope.rcpt_tos, message))
        return "250 OK"

    def collect(self):
        """What has come since the last call, as (address, message)."""
        mail.send_due()
        arrived, self.messages = self.messages, []
        return [(address, message) for (address,), message in arrived]

    def link_sent_to(self, wanted):
        ((address, message),) = self.collect()
        assert address == wanted
        return re.search(r"http://\S+", message.get_content())[0]


@pytest.fixture
def inbox(db, settings):
    cache.clear()
    server = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    server.start()
    yield server.handler
    server.stop()


def ask_for(client, address):
    return client.post("/account/", {"action": "email", "email": address}, follow=True)


def reset_recipients(inbox, *addresses):
    for address in addresses:
        client_of().post(RESET, {"email": address})
    return [address for address, _ in inbox.collect()]


def test_a_new_address_counts_only_once_its_link_is_opened(api, owner, inbox):
    assert "valid email" in ask_for(api, "new").text
    ask_for(api, "New@example.org")
    link = inbox.link_sent_to("new@example.org")
    assert reset_recipients(inbox, "new@example.org", owner.email) == [owner.email]
    assert "/login/" in client_of().post(link).url
    assert "another account" in client_of(make_user("reader")).post(link).text
    assert "Your address is now" in api.post(link, follow=True).text
    assert reset_recipients(inbox, "new@example.org", owner.email) == ["new@example.org"]
    assert "used up" in api.post(link).text


def test_so_does_the_address_given_at_sign_up(inbox):
    SiteSettings.objects.create(open_signup=True)
    client = client_of()
    form = {"username": "newcomer", "email": "first@example.org", "password1": "a long password"}
    client.post("/accounts/signup/", form)
    link = inbox.link_sent_to("first@example.org")
    assert reset_recipients(inbox, "first@example.org") == []
    client.post(link)
    assert User.objects.get().email == "first@example.org"


def test_another_accounts_address_is_refused_at_each_way_in(api, owner, inbox):
    other = make_user("other", is_staff=True, is_superuser=True)
    assert "Another account" in ask_for(api, other.email.upper()).text
    form = {"username": "owner", "email": other.email}
    assert (
        "Another account"
        in client_of(other).post(f"/admin/auth/user/{owner.pk}/change/", form).text
    )
    ask_for(api, "wanted@example.org")
    link = inbox.link_sent_to("wanted@example.org")
    make_user("wanted")
    assert "Another account" in api.post(link).text
    assert User.objects.get(pk=owner.pk).email == owner.email


def test_with_no_mail_server_an_address_is_saved_at_once(api, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    ask_for(api, "new@example.org")
    assert User.objects.get().email == "new@example.org"


@pytest.mark.parametrize("way", ["reset", "change", "admin", "command"])
def test_a_new_password_ends_the_api_token(api, owner, inbox, monkeypatch, way):
    headers = {"Authorization": f"Token {accounts.new_api_token(owner)}"}
    visitor = client_of()
    visitor.post("/accounts/login/", {"login": "owner", "password": "a long password"})
    assert client_of().get("/api/v1/tasks/", headers=headers).status_code == 200
    if way == "reset":
        visitor = client_of()
        visitor.post(RESET, {"email": owner.email})
        visitor.post(visitor.get(inbox.link_sent_to(owner.email)).url, NEW_PASSWORD)
    elif way == "change":
        api.post("/accounts/password/change/", NEW_PASSWORD | {"oldpassword": "a long password"})
    elif way == "admin":
        admin = client_of(make_user("root", is_staff=True, is_superuser=True))
        admin.post(f"/admin/auth/user/{owner.pk}/password/", NEW_PASSWORD)
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD["password1"])
        call_command("changepassword", "owner")
    assert client_of().get("/api/v1/tasks/", headers=headers).status_code == 401


def test_news_waits_for_the_mail_server_and_keeps_its_letters(owner, inbox):
    tasks.set_closed(make_task(owner, title="Église 钟楼"), True)
    inbox.is_down = True
    assert inbox.collect() == []
    inbox.is_down = False
    Notice.objects.update(due_at=owner.date_joined)
    ((_, message),) = inbox.collect()
    assert message["Subject"] == "Closed: Église 钟楼"
