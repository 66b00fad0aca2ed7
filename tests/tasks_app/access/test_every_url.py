"""Walks every URL with every method, in each of nine roles."""

import re
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.urls import URLPattern, get_resolver, reverse

from tasks_app.models import Campaign, Invitation, Membership, Photo, Task
from tasks_app.urls import urlpatterns
from tests.support.web import (
    api_url,
    client_of,
    make_task,
    make_user,
    photo_at,
    run_jobs,
    upload,
    volunteer_in,
)
from tests.tasks_app.access.areas import AREAS, RULES
from tests.tasks_app.access.rules import EVERYONE

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
SECRET = "Classified"
MARKUP = '<img src=x onerror="alert(1)">'


def send_by_tus(client, scope, content):
    tus = {"Tus-Resumable": "1.0.0", "Upload-Length": str(len(content)), "Upload-Offset": "0"}
    url = client.post(api_url(scope, "uploads/"), headers=tus)["Location"]
    client.patch(url, content, content_type="application/offset+octet-stream", headers=tus)
    return {"upload_id": url.split("/")[-2], "photo_id": client.get(url).json()["id"]}


@pytest.fixture
def world(owner):
    campaign = Campaign.objects.create(title=f"{SECRET} {MARKUP}", description=MARKUP, owner=owner)
    task = make_task(owner, title=f"{SECRET} {MARKUP}", description=MARKUP, campaign=campaign)
    other = make_user("other")
    clients = {
        "stranger": client_of(),
        "volunteer": volunteer_in(campaign, nickname=MARKUP),
        "blocked volunteer": volunteer_in(campaign),
        "other volunteer": volunteer_in(make_task(other)),
        "other requester": client_of(other),
        "owner": client_of(owner),
    }
    for role in ("viewer", "editor", "removed editor", "teammate"):
        held = "editor" if "editor" in role else "viewer"
        user = make_user(role.replace(" ", "-"))
        member = Membership.objects.create(campaign=campaign, user=user, role=held)
        clients[role] = client_of(member.user)
    for place in ({"task": task.pk}, {"token": campaign.join_token}):  # As "Add photos" does.
        assert clients["removed editor"].post("/api/v1/join/", place).status_code == 200
    sent = {
        role: send_by_tus(clients[role], campaign, photo_at(side, seed=1))
        for side, role in enumerate(["volunteer", "blocked volunteer", "removed editor"])
    }
    second = upload(clients["volunteer"], campaign, photo_at(3, seed=1)).json()
    campaign.memberships.filter(user__username="removed-editor").delete()
    blocked = Photo.objects.get(pk=sent["blocked volunteer"]["photo_id"]).volunteer
    blocked.participations.update(is_blocked=True)
    run_jobs()
    Photo.objects.update(is_approved=True, file=f"{SECRET} {MARKUP}.jpg")
    Task.objects.filter(pk=task.pk).update(share_token="a-share-token")
    invitation = Invitation.objects.create(campaign=campaign)
    values = {
        "task_id": task.pk,
        "campaign_id": campaign.pk,
        **sent["volunteer"],
        "other_id": second["id"],
        "volunteer_id": second["volunteer"],
        "user_id": member.user_id,
        "invitation_id": invitation.pk,
        "kind": "csv",
    }
    tokens = {"invite": invitation.token, "join": campaign.join_token, "shared": "a-share-token"}
    world = SimpleNamespace(clients=clients, values=values, sent=sent, tokens=tokens)
    for area in AREAS:
        area.furnish(world, campaign, task)
    return world


def url_of(pattern, world, token=None, role=None):
    link = next((each for kind, each in world.tokens.items() if kind in pattern.name), None)
    values = world.values | world.sent.get(role, {}) | {"token": token or link}
    return reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters})


def ask(client, method, url):
    """The status and the text, with every change undone."""
    cookies = client.cookies.copy()
    with transaction.atomic():
        response = client.generic(method, url, headers={"Tus-Resumable": "1.0.0"})
        text = (b"".join(response) if response.streaming else response.content).decode("latin-1")
        transaction.set_rollback(True)
    client.cookies = type(client.cookies)({name: each.value for name, each in cookies.items()})
    to_sign_in = "/login/" in response.headers.get("Location", "")
    return SimpleNamespace(
        status=401 if to_sign_in else response.status_code, text=text, headers=response.headers
    )


def test_every_url_has_a_rule():
    assert {pattern.name for pattern in urlpatterns} == set(RULES)
    assert [str(each.pattern) for each in get_resolver().url_patterns] == [
        "admin/",
        "accounts/email/",
        "accounts/",
        "",
    ]


def test_each_role_reaches_what_it_may_and_nothing_else(world):
    wrong = []
    for pattern in urlpatterns:
        rule = RULES.get(pattern.name, {})
        is_api = hasattr(pattern.callback, "cls")
        for method in METHODS:
            # A plain view that takes an odd method treats it as a GET.
            allowed = rule.get(method, set() if is_api else rule.get("GET", set()))
            for role in sorted(EVERYONE):
                answer = ask(world.clients[role], method, url_of(pattern, world, role=role))
                is_refused = answer.status in (401, 403, 404)
                leaks = role not in allowed and SECRET in answer.text
                if answer.status == 405 or (pattern.name == "healthz" and answer.status == 503):
                    continue
                unoffered = is_api and not hasattr(pattern.callback.cls, method.lower())
                if (
                    answer.status == 500
                    or leaks
                    or (is_refused == (role in allowed) and not unoffered)
                ):
                    wrong.append(f"{pattern.name} {method} as {role}: {answer.status}")
    assert not wrong, "\n".join(wrong)


def test_options_never_fails(world):
    owner = world.clients["owner"]
    urls = [url_of(each, world) for each in urlpatterns if hasattr(each.callback, "cls")]
    assert {ask(owner, "OPTIONS", url).status for url in urls} <= {200, 204, 405}


def test_a_wrong_link_opens_nothing(world):
    linked = [pattern for pattern in urlpatterns if "token" in pattern.pattern.converters]
    answers = {ask(client_of(), "GET", url_of(each, world, "wrong")).status for each in linked}
    assert answers == {404}


def test_open_pages_and_lists_tell_outsiders_nothing(world):
    plain = [reverse(pattern.name) for pattern in urlpatterns if not pattern.pattern.converters]
    for role in ("stranger", "other volunteer", "other requester", "removed editor"):
        assert [url for url in plain if SECRET in ask(world.clients[role], "GET", url).text] == []


def test_pages_keep_users_text_as_text_and_run_no_inline_script(world):
    pages = 0
    for pattern in urlpatterns:
        for role in ("owner", "volunteer", "stranger"):
            answer = ask(world.clients[role], "GET", url_of(pattern, world))
            if "text/html" in answer.headers.get("Content-Type", "") and answer.text:
                pages += 1
                assert "<img src=x" not in answer.text, pattern.name
                scripts = re.findall(r"<script[^>]*>", answer.text)
                assert all("src=" in each or "application/json" in each for each in scripts)
                policy = answer.headers["Content-Security-Policy"]
                assert "default-src 'self'" in policy
                assert not re.search(r"(default|script)-src[^;]*unsafe", policy)
                assert answer.headers["Referrer-Policy"] == "strict-origin"
    assert pages > 30


def test_the_admin_is_closed_to_every_role(world):
    def routes(patterns, prefix):
        for each in patterns:
            if isinstance(each, URLPattern):
                yield re.sub(r"<[^>]+>", "1", prefix + str(each.pattern))
            else:
                yield from routes(each.url_patterns, prefix + str(each.pattern))

    urls = [each for each in routes(get_resolver().url_patterns[:1], "/") if "(" not in each]
    urls = sorted(set(urls) - {"/admin/login/", "/admin/logout/"})
    assert len(urls) > 40
    for role in ("stranger", "volunteer", "owner"):
        assert {ask(world.clients[role], "GET", url).status for url in urls} == {401}
