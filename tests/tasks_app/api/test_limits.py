import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from tasks_app.api.throttles import CallerThrottle
from tests.support.web import api_url, client_of, photo_at, upload, volunteer_in


@pytest.fixture(autouse=True)
def no_earlier_requests():
    cache.clear()
    yield
    cache.clear()


def test_200_volunteers_behind_one_address_get_in_but_a_flood_does_not(task):
    def join():
        return client_of().post("/api/v1/join/", {"token": task.join_token}).status_code

    assert {join() for _ in range(200)} == {200}
    key = next(key for key in cache._cache if "throttle:join" in key).split(":", 2)[2]
    cache.set(key, cache.get(key)[:1] * 600)
    assert join() == 429


def test_one_busy_volunteer_does_not_use_up_anothers_rate(task, monkeypatch):
    busy, calm = volunteer_in(task), volunteer_in(task)
    monkeypatch.setattr(CallerThrottle, "rate", "3/hour", raising=False)
    answers = [busy.get(api_url(task, "coverage/")) for _ in range(4)]
    assert [each.status_code for each in answers] == [200, 200, 200, 429]
    assert "Retry-After" in answers[-1]
    assert calm.get(api_url(task, "coverage/")).status_code == 200


def test_quotas_stop_a_volunteer_and_then_the_task(api, task, settings):
    settings.VOLUNTEER_QUOTA_PHOTOS, settings.TASK_QUOTA_PHOTOS = 1, 2
    volunteer = volunteer_in(task)
    assert upload(volunteer, task, photo_at(0)).status_code == 201
    assert upload(volunteer, task, photo_at(0)).status_code == 200
    assert (
        "One volunteer can send at most 1" in upload(volunteer, task, photo_at(9)).json()["detail"]
    )
    assert upload(api, task, photo_at(90)).status_code == 201
    assert "This task is full" in upload(api, task, photo_at(180)).json()["detail"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[" * 100_000, 400),
        ('{"method_options":' + "[" * 50 + "]" * 50 + "}", 400),
        ('{"method_options": {"a\\u0000": 1}}', 400),
        ('{"title": "\\ud800"}', 400),
        ('{"title": "' + "x" * 3_000_000 + '"}', 413),
    ],
    ids=["endless", "deep", "null", "surrogate", "huge"],
)
def test_json_past_a_limit_is_refused(api, task, body, status):
    assert api.patch(api_url(task), body, content_type="application/json").status_code == status


def test_another_site_cannot_act_with_a_volunteers_cookie(task):
    browser = APIClient(enforce_csrf_checks=True)
    browser.cookies = volunteer_in(task).cookies
    assert upload(browser, task, photo_at(0)).status_code == 403


def test_a_form_with_too_many_fields_is_refused_in_json(task):
    response = volunteer_in(task).post(api_url(task, "corrections/"), {"ids": [task.pk] * 1001})
    assert (response.status_code, response.json()["code"]) == (413, "too_large")
