"""Finds files that no row names: what a crash left between storing a file and saving its row."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from tasks_app.models import Photo, Task, Upload
from tasks_app.services.photos import files

logger = logging.getLogger(__name__)

GRACE = timedelta(days=1)
DRAFT = "/.draft-"


def remove_in(shard: str) -> None:
    """`shard` is the first two hex digits of the photos', uploads' and tasks' ids."""
    ids = UUID(shard.ljust(32, "0")), UUID(shard.ljust(32, "f"))
    photos = Photo.objects.filter(pk__range=ids)
    photos = photos.only("original", "sha256", "preview", "preview_sha256")
    # Files are listed before rows are read, so a file that arrives meanwhile is not in the list.
    folders = ("originals", "previews", "renditions")
    stored = {name for folder in folders for name in walk(f"{folder}/{shard}")}
    _remove(stored - {name for photo in photos for name in files.stored_names(photo)})

    names = (f"uploads/{name}" for name in listed("uploads")[1])
    stored = {name for name in names if name.startswith(f"uploads/{shard}") or DRAFT in name}
    parts = Upload.objects.filter(pk__range=ids).values_list("parts", flat=True)
    _remove(stored - {name for names in parts for name in names})

    caches = [name for name in listed("cache")[0] if name.startswith(shard)]
    tasks = {pk.hex for pk in Task.objects.filter(pk__range=ids).values_list("pk", flat=True)}
    for task in caches:
        _remove(name for name in walk(f"cache/{task}") if task not in tasks or DRAFT in name)


def walk(folder: str) -> Iterator[str]:
    folders, names = listed(folder)
    yield from (f"{folder}/{name}" for name in names)
    for name in folders:
        yield from walk(f"{folder}/{name}")


def listed(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []


def _remove(names: Iterable[str]) -> None:
    # A file from before this database existed is not its orphan: DATABASE_URL may be a mistake.
    migrations = MigrationRecorder(connection).migration_qs
    born = migrations.earliest("applied").applied
    for name in names:
        with suppress(FileNotFoundError):
            if born < default_storage.get_modified_time(name) < timezone.now() - GRACE:
                logger.info("Removing the orphaned file %s", name)
                default_storage.delete(name)
