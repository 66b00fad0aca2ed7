"""Gives the engine a task's photos, and keeps its features and matches between runs."""

from functools import lru_cache, partial
from typing import IO, TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from selection import photos as engine
from selection.records import RECORD_FIELDS, PhotoRecord
from tasks_app.models import Photo

if TYPE_CHECKING:
    from selection.visual import VisualIndex

TASKS_KEPT_WARM = 48


class StorageCache:
    def __init__(self, task_id: UUID) -> None:
        self.folder = f"cache/{task_id.hex}"

    def get(self, key: str) -> bytes | None:
        try:
            with default_storage.open(f"{self.folder}/{key}") as file:
                return bytes(file.read())
        except FileNotFoundError:
            return None

    def put(self, key: str, value: bytes) -> None:
        default_storage.save(f"{self.folder}/{key}", ContentFile(value))

    def delete(self, key: str) -> None:
        default_storage.delete(f"{self.folder}/{key}")


@lru_cache(TASKS_KEPT_WARM)
def index_of(task_id: UUID) -> "VisualIndex":
    from selection.visual import VisualIndex  # OpenCV loads only in a process that needs it.

    return VisualIndex(StorageCache(task_id), threads=settings.WORKER_THREADS)


def discard(task_id: UUID) -> None:
    index_of.cache_clear()
    _delete_folder(StorageCache(task_id).folder)


def engine_photos(photos: QuerySet[Photo]) -> list[engine.Photo]:
    """Reads plain rows: a run loads every photo, and model instances cost three times as much."""
    names = [name for name in RECORD_FIELDS if name != "sources"]
    extras = ["id", "original", "sha256", "preview", "preview_sha256", "decision", "is_reference"]
    loaded = []
    for row in photos.values(*names, *extras):
        photo_id, original, sha256, preview, preview_sha256, decision, is_reference = map(
            row.pop, extras
        )
        loaded.append(
            engine.Photo(
                id=str(photo_id),
                sha256=preview_sha256 or sha256,
                record=PhotoRecord(**row | {"error": row["error"] or None}),
                open=partial(_open, preview or original),
                decision=engine.Decision(decision) if decision else None,
                is_reference=is_reference,
            )
        )
    return loaded


def _open(name: str) -> IO[bytes]:
    return default_storage.open(name)


def _delete_folder(folder: str) -> None:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in names:
        default_storage.delete(f"{folder}/{name}")
    for name in folders:
        _delete_folder(f"{folder}/{name}")
