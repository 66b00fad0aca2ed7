"""Rate limits through a real Redis. Each `new_process` stands for another web process."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.cache import caches

from harness import servers
from harness.live import wait_for
from tasks_app.api.throttles import CallerThrottle
from tests.support.web import api_url, client_of, photo_at, upload
from triselect.web import shared_counts


@pytest.fixture
def redis():
    with servers.running(servers.Redis) as server:
        yield server


@pytest.fixture(autouse=True)
def new_process(redis, settings, monkeypatch):
    def start():
        caches["local"].clear()
        monkeypatch.setattr(shared_counts.SharedCounts, "away_until", None)
        shared = {"BACKEND": "triselect.web.shared_counts.SharedCounts", "LOCATION": redis.url}
        settings.CACHES = settings.CACHES | {"default": shared}

    monkeypatch.setattr(CallerThrottle, "rate", "3/hour", raising=False)
    start()
    yield start
    caches["local"].clear()


def test_processes_share_a_callers_rate(api, task, new_process):
    statuses = []
    for _ in range(4):
        new_process()
        statuses.append(api.get(api_url(task)).status_code)
    assert statuses == [200, 200, 200, 429]


def test_processes_share_the_limit_on_wrong_passwords(owner, new_process):
    for _ in range(6):
        new_process()
        page = client_of().post("/accounts/login/", {"login": owner.username, "password": "wrong"})
    assert "Too many failed login attempts" in page.text


def test_requests_at_once_are_all_counted(redis):
    request = SimpleNamespace(
        auth=None, user=AnonymousUser(), headers={}, META={"REMOTE_ADDR": "127.0.0.1"}
    )
    with ThreadPoolExecutor(20) as pool:
        allowed = pool.map(lambda _: CallerThrottle().allow_request(request, None), range(100))
    assert sum(allowed) == 3
    assert redis.client.info()["total_connections_received"] < 5


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["stopped", "hung"])
def test_without_redis_uploads_go_on_and_the_limit_holds(api, task, redis, fault, caplog):
    assert api.get(api_url(task)).status_code == 200
    redis.send(fault)
    started = time.monotonic()
    assert caches["default"].get("any") is None
    assert time.monotonic() - started < 4 * shared_counts.PATIENCE_SECONDS
    statuses = [upload(api, task, photo_at(40 * side)).status_code for side in range(4)]
    assert statuses == [201, 201, 201, 429]
    assert caplog.text.count("Redis is away") == 1


def test_counts_are_shared_again_once_redis_is_back(api, task, redis, monkeypatch):
    monkeypatch.setattr(shared_counts, "RETRY_SECONDS", 0.1)
    redis.kill()
    assert api.get(api_url(task)).status_code == 200
    redis.start()
    assert wait_for(lambda: api.get(api_url(task)) and redis.client.keys("*throttle*"), 10)
