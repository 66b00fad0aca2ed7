"""Why we reach into a library where we do. When one of these fails, that hook can go."""

import asyncio
import threading

import httpx
import kombu
import pytest
from django.core import serializers
from django.core.handlers.asgi import ASGIHandler
from django.core.serializers.base import DeserializationError
from django.db.migrations.loader import MigrationLoader
from django.http import HttpResponse

from triselect.web.handler import PooledHandler


def threads_that_answer(handler_class, settings, monkeypatch):
    threads = []

    def answer(self, request):
        threads.append(threading.current_thread())
        return HttpResponse()

    async def ask():
        transport = httpx.ASGITransport(handler_class())
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            for _ in range(10):
                assert (await client.get("/")).status_code == 200

    settings.MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]
    monkeypatch.setattr(f"{settings.MIDDLEWARE[0]}.process_request", answer)
    asyncio.run(ask())
    return set(threads)


def test_djangos_handler_starts_a_thread_for_each_request(transactional_db, settings, monkeypatch):
    assert len(threads_that_answer(ASGIHandler, settings, monkeypatch)) == 10
    pooled = threads_that_answer(PooledHandler, settings, monkeypatch)
    assert len(pooled) < 10 and all(each.name.startswith("request") for each in pooled)


def test_djangos_reader_of_rows_knows_only_todays_models():
    """`test_an_earlier_backup_goes_through_the_later_migrations` shows that our hook works."""
    earlier = MigrationLoader(None).project_state(("tasks_app", "0001_initial")).apps
    assert earlier.get_model("tasks_app.photo")._meta.get_field("decision")
    row = '{"model": "tasks_app.photo", "fields": {"decision": ""}}'
    with pytest.raises(DeserializationError, match="decision"):
        list(serializers.deserialize("jsonl", row, apps=earlier))


def test_kombus_folder_queue_fails_on_a_half_written_message(tmp_path):
    """`test_half_written_messages_are_dropped` shows that ours carries on."""
    (tmp_path / "1_broken.prepare.msg").write_text('{"body": "W1tdLCB7')
    folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(tmp_path))
    with (
        kombu.Connection("filesystem://localhost", transport_options=folders) as broker,
        pytest.raises(ValueError),
    ):
        broker.channel().basic_get("prepare")
