"""Gives the engine a task's photos, and keeps its features and matches between runs."""

import errno
import threading
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from selection import photos as engine
from selection.cache import VERSION
from selection.prefilter import Verdict
from selection.records import RECORD_FIELDS, PhotoRecord
from tasks_app.models import Photo
from tasks_app.services.base import files

if TYPE_CHECKING:
    from selection.visual import VisualIndex

TASKS_KEPT_WARM = 200
BYTES_PER_JUDGED_PHOTO = 1500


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


class Judged(NamedTuple):
    """Stage I's result, for as long as the task's `inputs_revision` is this one."""

    inputs_revision: int
    photos: list[engine.Photo]
    verdicts: dict[str, Verdict]


@dataclass
class WarmTask:
    """What this process remembers of a task. All of it can be read or worked out again."""

    index: "VisualIndex"
    judged: Judged | None = None

    @property
    def nbytes(self) -> int:
        judged = len(self.judged.photos) if self.judged else 0
        return self.index.nbytes + judged * BYTES_PER_JUDGED_PHOTO


_warm: OrderedDict[UUID, WarmTask] = OrderedDict()
_warm_lock = threading.Lock()


def warm(task_id: UUID) -> WarmTask:
    """Drops the least recently used tasks, so that memory stays near WORKER_CACHE_MB."""
    # OpenCV loads only in a process that needs it.
    from selection.visual import VisualIndex

    with _warm_lock:
        task = _warm.pop(task_id, None) or WarmTask(
            VisualIndex(StorageCache(task_id), threads=settings.WORKER_THREADS)
        )
        excess = task.nbytes + sum(each.nbytes for each in _warm.values())
        excess -= settings.WORKER_CACHE_MB * 1_000_000
        while _warm and (excess > 0 or len(_warm) >= TASKS_KEPT_WARM):
            excess -= _warm.popitem(last=False)[1].nbytes
        _warm[task_id] = task
        return task


def index_of(task_id: UUID) -> "VisualIndex":
    return warm(task_id).index


def discard(task_id: UUID) -> None:
    with _warm_lock:
        _warm.pop(task_id, None)
    empty_folder(StorageCache(task_id).folder)


def time_lapse_folder(task_id: UUID) -> str:
    """Videos and archives of frames are a cache too, and go with the task's."""
    return f"{StorageCache(task_id).folder}/{VERSION}/time-lapses"


def forget(task_id: UUID, sha256: str) -> None:
    """Deletes all that the task's cache made from a photo's pixels."""
    index_of(task_id).forget(sha256)
    empty_folder(time_lapse_folder(task_id))


def empty_folder(folder: str) -> None:
    for name in files.walk(folder):
        default_storage.delete(name)


def engine_photos(photos: QuerySet[Photo]) -> list[engine.Photo]:
    """Reads plain rows: a run loads every photo, and model instances cost three times as much."""
    values = RECORD_FIELDS[: RECORD_FIELDS.index("sources")]
    stored = ["original", "sha256", "preview", "preview_sha256"]
    decided = ["is_excluded", "is_pinned", "waivers", "is_confirmed", "is_reference"]
    rows: Iterable[Any] = photos.values_list(
        *values, *stored, *decided, "id", "error", "volunteer", named=True
    )
    loaded = []
    for row in rows:
        name, sha256 = files.working_copy(row)
        pin = engine.Decision.PIN if row.is_pinned else None
        photo = engine.Photo(
            id=str(row.id),
            sha256=sha256,
            record=PhotoRecord(*row[: len(values)], error=row.error or None),  # type: ignore[misc]
            open=partial(open_stored, name),
            decision=engine.Decision.EXCLUDE if row.is_excluded else pin,
            waivers=row.waivers,
            is_confirmed=row.is_confirmed,
            sender=str(row.volunteer) if row.volunteer else None,
            is_reference=row.is_reference and bool(name),
        )
        loaded.append(photo)
    return loaded


def open_stored(name: str) -> IO[bytes]:
    try:
        return default_storage.open(name)
    except FileNotFoundError:
        # An unmounted folder, or a worker given the wrong one, must not mark photos unreadable.
        if not any(files.listed(name.partition("/")[0])):
            raise OSError(errno.EIO, "This process's storage holds no photos at all") from None
        raise
