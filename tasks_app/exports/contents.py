"""What an export holds: its photos, their names, and the row of facts that every form shares."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

from selection import sectors
from selection.results import Outcome
from selection.task import TaskSpec
from tasks_app import access
from tasks_app.access import Scope
from tasks_app.exports import names
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services import progress
from tasks_app.services.progress import TaskProgress

TRAY_FOLDER = "unsorted"
COLUMNS = (
    "id",
    "name",
    "path",
    "uploaded_name",
    "original",
    "task_id",
    "task_reference",
    "task_title",
    "outcome",
    "reason",
    "rank",
    "lat",
    "lon",
    "position_source",
    "accuracy_m",
    "altitude_m",
    "height_m",
    "heading_deg",
    "pitch_deg",
    "taken_at",
    "time_source",
    "side",
    "sector",
    "band",
    "cluster",
    "period",
    "unverified",
    "credit",
    "licence",
    "format",
    "width_px",
    "height_px",
    "size_bytes",
    "sha256",
)
_AS_STORED = (
    *("outcome", "reason", "lat", "lon", "accuracy_m", "altitude_m", "height_m", "heading_deg"),
    *("pitch_deg", "sector", "band", "cluster", "period", "unverified", "licence", "format"),
    *("width_px", "height_px", "sha256"),
)


class Which(StrEnum):
    SELECTED = "selected"
    ALL = "all"


class Original(StrEnum):
    ARRIVED = "arrived"
    NOT_ARRIVED = "not arrived"
    MISSING = "missing from the server"


@dataclass
class Entry:
    """One photo. `folder` is empty, or ends in a slash."""

    photo: Photo
    task: Task | None
    side: str | None
    folder: str
    name: str
    original: Original

    @property
    def path(self) -> str:
        return f"{self.folder}images/{self.name}"

    def row(self) -> dict[str, Any]:
        photo, task = self.photo, self.task
        taken_at = photo.record().taken_at
        values = {name: getattr(photo, name) for name in _AS_STORED} | {
            "id": str(photo.pk),
            "name": self.name,
            "path": self.path if self.original is Original.ARRIVED else None,
            "uploaded_name": photo.file,
            "original": self.original.value,
            "task_id": task and str(task.pk),
            "task_reference": task and task.reference,
            "task_title": task and task.title,
            "rank": None if photo.rank is None else photo.rank + 1,
            "position_source": photo.sources.get("lat"),
            "taken_at": taken_at and taken_at.isoformat(),
            "time_source": photo.sources.get("taken_at"),
            "side": self.side,
            "credit": photo.volunteer and photo.volunteer.nickname,
            "size_bytes": photo.size_bytes or None,
        }
        if task is None:
            values["reason"] = "Not sorted into a task yet"
        return {name: None if values[name] == "" else values[name] for name in COLUMNS}


class Export:
    def __init__(self, scope: Scope, which: Which) -> None:
        self.scope, self.which = scope, which

    @property
    def safe_title(self) -> str:
        return names.safe_stem(self.scope.title, "photos")

    @cached_property
    def tasks(self) -> list[TaskProgress]:
        if isinstance(self.scope, Campaign):
            return progress.of_tasks(self.scope.tasks.all())
        return progress.of_tasks(Task.objects.filter(pk=self.scope.pk))

    @cached_property
    def entries(self) -> list[Entry]:
        """Task by task, the picks first and best first; the tray's photos come last."""
        photos = access.photos_in(self.scope).filter(is_hidden=False)
        if self.which is Which.SELECTED:
            photos = photos.filter(outcome=Outcome.SELECTED).exclude(task=None)
        photos = photos.prefetch_related("volunteer").defer("from_file", "from_browser", "typed")
        by_task: dict[UUID | None, list[Photo]] = defaultdict(list)
        wanted = {}
        for photo in photos.order_by("created_at", "pk"):
            by_task[photo.task_id].append(photo)
            wanted[photo.pk] = names.photo_name(photo.file, photo.format)
        name_of, entries = names.distinct(wanted), []
        for task in [*(each.task for each in self.tasks), None]:
            own = by_task[task.pk if task else None]
            spec = task.spec() if task and own else None
            for photo in sorted(own, key=lambda each: (each.rank is None, each.rank or 0)):
                original = Original.ARRIVED if photo.original else Original.NOT_ARRIVED
                side, folder = _side(photo, spec), self.folder_of(task)
                entries.append(Entry(photo, task, side, folder, name_of[photo.pk], original))
        return entries

    def folder_of(self, task: Task | None) -> str:
        if isinstance(self.scope, Task):
            return ""
        return f"tasks/{self._folders[task.pk]}/" if task else f"{TRAY_FOLDER}/"

    @cached_property
    def _folders(self) -> dict[UUID, str]:
        labels = {each.task.pk: f"{each.task.reference} {each.task.title}" for each in self.tasks}
        return names.distinct(
            {key: (names.safe_stem(label, "task"), "") for key, label in labels.items()}
        )


def _side(photo: Photo, spec: TaskSpec | None) -> str | None:
    if spec is None or photo.sector is None:
        return None
    return sectors.compass_point(sectors.sector_bearing_deg(photo.sector, spec))
