"""Huge photos take one of a worker's threads at most, and are never decoded by the web server."""

from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from tasks_app import jobs
from tasks_app.models import Job, Photo
from tasks_app.services.base import files
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.runs import preparation
from tests.support.web import make_task, photo_at, run_jobs, upload


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(queue, "HEAVY_PIXELS", 1_000_000)


def huge(side):
    return photo_at(side, size=(2000, 1500))


def test_while_one_is_decoded_other_threads_keep_to_small_photos(api, owner, task, monkeypatch):
    for side in (0, 90, 180):
        upload(api, task, huge(side), "huge.jpg")
    upload(api, make_task(owner), photo_at(0), "small.jpg")
    decode, decoded = preparation._decode, []

    def decode_beside_another_thread(photo):
        decoded.append(photo.file)
        if len(decoded) == 1:
            while leases.work_once("prepare", jobs.HANDLERS["prepare"]):
                pass
            assert decoded == ["huge.jpg", "small.jpg"]
        decode(photo)

    monkeypatch.setattr(preparation, "_decode", decode_beside_another_thread)
    run_jobs()
    assert Photo.objects.filter(is_ready=True).count() == 4 and not Job.objects.exists()


def test_a_worker_makes_the_large_picture_and_makes_it_again(api, task):
    url = f"/api/v1/photos/{upload(api, task, huge(0)).json()['id']}/large/"
    run_jobs()
    name = files.rendition_name(Photo.objects.get(), files.Rendition.LARGE)
    assert default_storage.exists(name)
    default_storage.delete(name)
    assert [api.get(url).status_code for _ in range(2)] == [503, 503]
    assert Job.objects.count() == 1
    run_jobs()
    assert Image.open(BytesIO(b"".join(api.get(url)))).size == (1600, 1200)
