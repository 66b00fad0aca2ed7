"""`triselect upload` against a stand-in server; tests/live_server has the real one."""

from functools import partial
from uuid import uuid4

import httpx
import pytest

from triselect.commands.uploading import client

LINK = "https://example.org/join/token/"
JOINED = {"id": "1", "volunteer": str(uuid4()), "key": "k", "api_url": "/task/", "title": "Mill"}
SIGN_IN_PAGE = httpx.Response(200, html="<h1>Welcome to our Wi-Fi</h1>")


@pytest.fixture
def answers(monkeypatch, tmp_path):
    """What the server says to the next photos, before it starts to accept them."""
    queued = []

    def answer(request):
        if request.url.path == "/api/v1/join/":
            return httpx.Response(200, json=JOINED | {"licence": "CC0"})
        if request.method == "GET":
            return httpx.Response(200, json={"results": [], "next": None})
        receipt = {"id": str(uuid4()), "duplicate": False, "verdict": {"status": "passed"}}
        return queued.pop(0) if queued else httpx.Response(201, json=receipt)

    transport = httpx.MockTransport(answer)
    monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=transport))
    monkeypatch.setattr(client, "PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(client, "user_state_path", lambda _: tmp_path / "state")
    return queued


def test_a_sign_in_page_and_a_busy_server_are_waited_out(triselect, answers):
    answers += [SIGN_IN_PAGE, httpx.Response(503)]
    assert "12 sent, 0 already there" in triselect("upload", "photos", "--to", LINK).stdout


def test_a_sign_in_page_that_stays_is_named(triselect, answers):
    answers += [SIGN_IN_PAGE] * 100
    assert "sign-in" in triselect("upload", "photos", "--to", LINK, exit_code=1).stderr


def test_the_servers_words_stay_text(triselect, answers):
    answers += [httpx.Response(409, json={"detail": "Closed\x1b]0;x\a", "code": "closed"})]
    assert r"Closed\x1b]" in triselect("upload", "photos", "--to", LINK, exit_code=1).stderr


def test_a_link_that_is_no_join_link_is_a_bad_option(triselect):
    assert "join link" in triselect("upload", "photos", "--to", "example.org", exit_code=2).stderr
