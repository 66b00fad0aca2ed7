"""Deliveries go only to the server that a test starts. No name is really looked up."""

import json
import socket
import threading
import time
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address, ip_network

import pytest
import standardwebhooks
from django.utils import timezone

from tasks_app.models import Delivery, Notice, Webhook
from tasks_app.services import tasks
from tasks_app.services.webhooks import addresses, outbox, posting
from tests.support.web import api_url, photo_at, run_jobs, upload
from tests.tasks_app.findings.builders import post, say

HOST = "hooks.invalid"


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    """What each name stands for. Any other is unknown."""
    names = {HOST: ["127.0.0.1"]}

    def getaddrinfo(host, *args, **options):
        if host not in names:
            raise socket.gaierror
        return [(0, 0, 0, "", (each, 0)) for each in names[host]]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((dict(self.headers), body))
        if self.server.status == "trickle":
            with suppress(OSError):
                for byte in b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 100:
                    self.wfile.write(bytes([byte]))
                    time.sleep(0.02)
            return
        self.send_response(self.server.status)
        self.send_header("Location", "/moved")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def receiver(settings, resolver):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Receiver)
    server.received, server.status = [], 204
    server.url = f"http://{HOST}:{server.server_port}/hook?key=1"
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def hook(api, house, receiver):
    return post(api, house.campaign, "webhooks/", url=receiver.url).json()


def send(hook, *, waiting=False):
    """With `waiting`, the pause before the next attempt is over."""
    if waiting:
        Delivery.objects.update(due_at=timezone.now())
    outbox.send_due(hook["id"])


def log_of(api, house, hook):
    return api.get(api_url(house.campaign, f"webhooks/{hook['id']}/deliveries/")).json()["results"]


def test_a_finding_and_a_covered_task_arrive_signed_and_once(house, volunteer, hook, receiver):
    finding = say(volunteer, house, grade="Minor", remarks="屋顶")
    post(volunteer, house, "findings/", id=finding["id"], note="Again")
    tasks.edit(house, {"angle_interval_deg": 180})
    for bearing in (0, 180):
        upload(volunteer, house, photo_at(bearing))
    house.photos.update(is_confirmed=True)
    run_jobs()
    tasks.rerun(house)
    run_jobs()
    send(hook)
    send(hook, waiting=True)
    verifier = standardwebhooks.Webhook(hook["secret"])
    said, covered = (verifier.verify(body, headers) for headers, body in receiver.received)
    assert (said["type"], covered["type"]) == ("finding.created", "task.covered")
    assert said["data"]["finding"]["answers"] == {"grade": "Minor", "remarks": "屋顶"}
    assert covered["data"]["task"]["answers"]["grade"] == "Minor"
    assert receiver.received[0][0]["Host"] == f"{HOST}:{receiver.server_port}"


def test_a_webhook_gets_only_its_events_and_is_added_once(house, api, volunteer, hook, receiver):
    again = post(api, house, "webhooks/", url=receiver.url, events=["task.covered"])
    assert (again.status_code, again.json()["secret"]) == (200, hook["secret"])
    say(volunteer, house, grade="Minor")
    assert not Delivery.objects.exists()


def test_a_failure_is_retried_under_one_id_until_it_is_switched_off(house, api, hook, receiver):
    receiver.status = 500
    say(api, house, grade="Minor")
    send(hook)
    send(hook)
    assert len(receiver.received) == 1
    for _ in range(11):
        send(hook, waiting=True)
    (entry,) = log_of(api, house, hook)
    assert (entry["state"], [each["status"] for each in entry["log"]]) == ("failed", [500] * 10)
    receiver.status = 200
    say(api, house, grade="Major")
    send(hook)
    assert len(receiver.received) == 10
    assert "switched off" in Notice.objects.get().subject
    assert post(api, house, f"webhooks/{hook['id']}/retry/").json() == {"count": 2}
    send(hook)
    assert [each["state"] for each in log_of(api, house, hook)] == ["delivered"] * 2
    assert len({headers["webhook-id"] for headers, _ in receiver.received}) == 2
    assert not Webhook.objects.get().is_off
    Delivery.objects.update(due_at=timezone.now() - outbox.LOG_LIFE - timedelta(minutes=1))
    outbox.forget_old()
    assert log_of(api, house, hook) == []


def test_an_address_that_takes_other_messages_stays_on(house, api, hook, receiver):
    for status in (200, 400):
        receiver.status = status
        say(api, house, grade="Minor")
        for _ in range(10):
            send(hook, waiting=True)
    assert [each["state"] for each in log_of(api, house, hook)] == ["failed", "delivered"]
    assert not Webhook.objects.get().is_off


@pytest.mark.parametrize(
    ("status", "state", "words"),
    [(307, "waiting", "not followed"), (410, "failed", "410"), ("trickle", "waiting", "in time")],
)
def test_odd_answers(house, api, hook, receiver, monkeypatch, status, state, words):
    receiver.status = status
    if status == "trickle":
        monkeypatch.setattr(posting, "TOTAL_SECONDS", 1)
    post(api, house, f"webhooks/{hook['id']}/deliveries/")
    send(hook)
    (entry,) = log_of(api, house, hook)
    assert (entry["state"], json.loads(entry["body"])["type"]) == (state, "webhook.test")
    assert words in entry["log"][0]["outcome"]
    assert len(receiver.received) <= 1


def test_a_name_that_turns_private_gets_no_connection(house, api, receiver, resolver, settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = []
    refused = post(api, house, "webhooks/", url=receiver.url)
    assert "private address" in refused.json()["url"][0]
    del resolver[HOST]
    hook = post(api, house, "webhooks/", url=receiver.url).json()
    resolver[HOST] = ["127.0.0.1"]
    say(api, house, grade="Minor")
    send(hook)
    assert "private address" in log_of(api, house, hook)[0]["log"][0]["outcome"]
    assert receiver.received == []


def test_nothing_is_sent_about_a_deleted_task(house, api, hook, receiver):
    say(api, house, grade="Minor")
    api.delete(api_url(house))
    send(hook)
    assert (receiver.received, log_of(api, house, hook)) == ([], [])


def test_only_public_addresses_count_as_allowed(resolver):
    """This only classifies numbers."""
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1"
    private += " ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1"
    private += " 64:ff9b::a00:1 2002:a00:1:: 2001:0:a00:1::"
    assert [each for each in private.split() if addresses.is_allowed(ip_address(each))] == []
    resolver[HOST] = ["10.0.0.1", "100.128.0.1", "2400::1"]
    assert addresses.allowed_addresses(HOST) == ["100.128.0.1", "2400::1"]


def test_what_is_no_web_address_is_refused(api, task):
    for url in (
        "ftp://hooks.invalid/",
        "hooks.invalid",
        "http://",
        "http://a.invalid:99999/",
        "http://[/",
        "http://xn--/",
    ):
        assert "Give an address" in post(api, task, "webhooks/", url=url).json()["url"][0]
    assert not Webhook.objects.exists()
