"""Opens a photo's files for a request. A picture is made first, if that is cheap enough."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import IO

from django.core.files.storage import default_storage

from tasks_app.access import NOT_DELETED, scope_of
from tasks_app.errors import Refusal
from tasks_app.models import Job, Photo
from tasks_app.services.base import files, locks
from tasks_app.services.base.jobs import queue
from tasks_app.services.photos import removal

# Bounds the web server's memory when a page asks for many at once.
decoders = threading.Semaphore(2)


def open_picture(photo: Photo, size: files.Rendition) -> IO[bytes]:
    """Raises `UnreadablePhoto`."""
    with suppress(FileNotFoundError):
        return default_storage.open(files.rendition_name(photo, size))
    if queue.is_heavy(photo):  # A worker made its pictures, but a backup leaves them out.
        with locks.alone_in(scope_of(photo)):
            if not photo.jobs.exists():
                queue.enqueue(Job.Kind.PREPARE, task=photo.task, photo=photo)
        message = "This picture is being made. Try again shortly."
        raise Refusal(message, "busy", HTTPStatus.SERVICE_UNAVAILABLE)
    with decoders, _unless_deleted(photo):
        name = files.ensure_rendition(photo, size)
        removal.erase_if_deleted([photo])
        return default_storage.open(name)


def open_working_copy(photo: Photo) -> IO[bytes]:
    """The picture that selection reads, at a size that is cheap to decode."""
    if not photo.preview:
        return open_picture(photo, files.Rendition.LARGE)
    with _unless_deleted(photo):
        return default_storage.open(str(photo.preview))


def open_original(photo: Photo) -> IO[bytes]:
    with _unless_deleted(photo):
        return default_storage.open(str(photo.original))


@contextmanager
def _unless_deleted(photo: Photo) -> Iterator[None]:
    """A missing file is a fault only while its photo is there; else this raises `DoesNotExist`."""
    try:
        yield
    except FileNotFoundError:
        Photo.objects.values("pk").get(NOT_DELETED, pk=photo.pk)
        raise
