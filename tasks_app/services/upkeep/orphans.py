"""Files that no row accounts for: half-written drafts, and what a cancelled job wrote late.

An old dump, or a wrong DATABASE_URL, makes real photos look the same. So a photo's file is deleted
only when the database holds another copy of it, and is otherwise left for a person to judge.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.utils import timezone

from selection.cache import VERSION
from tasks_app.models import Job, PendingFile, Photo, Task, Upload
from tasks_app.services.base import files

logger = logging.getLogger(__name__)

GRACE = timedelta(days=1)
DRAFT = "/.draft-"


def remove_in(shard: str) -> None:
    """`shard` is the first two hex digits of the photos', uploads' and tasks' ids."""
    ids = UUID(shard.ljust(32, "0")), UUID(shard.ljust(32, "f"))
    _remove_photo_files(shard, ids)

    names = (f"uploads/{name}" for name in files.listed("uploads")[1])
    stored = {name for name in names if name.startswith(f"uploads/{shard}") or DRAFT in name}
    parts = Upload.objects.filter(pk__range=ids).values_list("parts", flat=True)
    _remove(stored - {name for names in parts for name in names})

    markers = set(files.walk("pending"))
    _remove(markers - set(map(files.marker_of, PendingFile.objects.values_list("pk", flat=True))))

    caches = [name for name in files.listed("cache")[0] if name.startswith(shard)]
    tasks = {pk.hex for pk in Task.objects.filter(pk__range=ids).values_list("pk", flat=True)}
    for task in caches:
        # Withdrawing a photo clears only today's features, so an earlier version's must go.
        live = f"cache/{task}/{VERSION}/" if task in tasks else ()
        _remove(
            name
            for name in files.walk(f"cache/{task}")
            if DRAFT in name or not name.startswith(live)
        )


def unaccounted() -> list[str]:
    """The originals and previews that are left for a person to judge."""
    stored = {name for folder in ("originals", "previews") for name in files.walk(folder)}
    # A name moves from PendingFile to Photo to an erase job. Reading in that order misses none.
    stored -= set(PendingFile.objects.values_list("name", flat=True))
    for names in Photo.objects.values_list("original", "preview").iterator():
        stored.difference_update(names)
    for payload in Job.objects.filter(kind=Job.Kind.ERASE).values_list("payload", flat=True):
        stored.difference_update(payload["names"])
    return sorted(_past_grace(name for name in stored if DRAFT not in name))


def _remove_photo_files(shard: str, ids: tuple[UUID, UUID]) -> None:
    # Files are listed before rows are read, so a file that arrives meanwhile is not in the list.
    folders = ("originals", "previews", "renditions")
    stored = {name for folder in folders for name in files.walk(f"{folder}/{shard}")}
    photos = Photo.objects.filter(pk__range=ids)
    photos = photos.only(*files.FIELDS)
    named = {name for photo in photos for name in files.stored_names(photo)}
    # Every stored copy of one photo has the same name up to the hyphen.
    kept = {name.partition("-")[0] for name in named & stored}
    _remove(
        name
        for name in stored - named
        if name.partition("-")[0] in kept or name.startswith("renditions/") or DRAFT in name
    )


def _past_grace(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - GRACE:
                yield name


def _remove(names: Iterable[str]) -> None:
    for name in _past_grace(names):
        logger.info("Removing the orphaned file %s", name)
        default_storage.delete(name)
