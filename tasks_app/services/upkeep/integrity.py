"""Checks that the stored photos and basemaps are still the bytes that were uploaded."""

from collections.abc import Iterator
from multiprocessing.pool import ThreadPool
from typing import NamedTuple
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import Q

from selection.progress import Progress
from tasks_app.access import NOT_DELETED
from tasks_app.models import Basemap, Photo
from tasks_app.services.base import files

MISSING = "missing"
CHANGED = "changed"
READS_AT_ONCE = 4


class StoredFile(NamedTuple):
    name: str
    sha256: str
    photo_id: UUID | None = None  # None for a basemap.

    def is_wanted(self) -> bool:
        """False once it is withdrawn, as it may be at any moment while the site is serving."""
        if self.photo_id is None:
            return Basemap.objects.filter(file=self.name).exists()
        named = Q(original=self.name) | Q(preview=self.name)
        return Photo.objects.filter(NOT_DELETED, named, pk=self.photo_id).exists()


def stored_files() -> list[StoredFile]:
    photos = Photo.objects.filter(NOT_DELETED)
    basemaps = Basemap.objects.exclude(file="").values_list("file", "sha256")
    return [StoredFile(name, str(sha256)) for name, sha256 in basemaps] + [
        StoredFile(*row)
        for name, sha256 in (("original", "sha256"), ("preview", "preview_sha256"))
        for row in photos.exclude(**{name: ""}).values_list(name, sha256, "pk").iterator()
    ]


def faults(stored: list[StoredFile], progress: Progress) -> Iterator[tuple[StoredFile, str]]:
    with ThreadPool(READS_AT_ONCE) as pool:
        checked = zip(stored, pool.imap(_fault_of, stored), strict=True)
        for done, (each, fault) in enumerate(checked, 1):
            if fault and each.is_wanted():
                yield each, fault
            progress("Checking", done, len(stored))


def _fault_of(stored: StoredFile) -> str | None:
    try:
        with default_storage.open(stored.name) as file:
            return None if files.sha256_of(file) == stored.sha256 else CHANGED
    except FileNotFoundError:
        return MISSING
