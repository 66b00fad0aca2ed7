"""What an export holds: its photos, their names, and the row of facts that every form shares."""

import json
import tempfile
import weakref
from collections.abc import Iterator
from datetime import timezone
from enum import StrEnum
from functools import cached_property
from typing import IO, Any
from uuid import UUID

from django.db.models import F, QuerySet

from selection import sectors
from selection.results import Outcome
from selection.task import TaskSpec
from tasks_app import access
from tasks_app.access import Scope
from tasks_app.exports import names
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.publishing import progress
from tasks_app.services.publishing.progress import TaskProgress

Row = dict[str, Any]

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
_STORED = (
    *("id", "task_id", "file", "original", "rank", "taken_at", "utc_offset", "sources"),
    *("outcome", "reason", "lat", "lon", "accuracy_m", "altitude_m", "height_m", "heading_deg"),
    *("pitch_deg", "sector", "band", "cluster", "period", "unverified", "licence", "format"),
    *("width_px", "height_px", "size_bytes", "sha256"),
)


class Which(StrEnum):
    SELECTED = "selected"
    ALL = "all"


class Original(StrEnum):
    ARRIVED = "arrived"
    NOT_ARRIVED = "not arrived"
    MISSING = "missing from the server"


class Export:
    """The photos as they were at one moment, kept in a scratch file.

    So the lists in a ZIP agree with each other, and a long download holds neither memory nor a
    database cursor.
    """

    def __init__(self, scope: Scope, which: Which) -> None:
        self.scope, self.which = scope, which
        self.lost: set[str] = set()  # The ids of photos whose files could not be opened.

    @property
    def safe_title(self) -> str:
        return names.safe_stem(self.scope.title, "photos")

    @cached_property
    def tasks(self) -> list[TaskProgress]:
        if isinstance(self.scope, Campaign):
            return progress.of_tasks(self.scope.tasks.all())
        return progress.of_tasks(Task.objects.filter(pk=self.scope.pk))

    def photos(self) -> QuerySet[Photo]:
        photos = access.photos_in(self.scope).filter(is_hidden=False)
        if self.which is Which.SELECTED:
            return photos.filter(outcome=Outcome.SELECTED).exclude(task=None)
        return photos

    def rows(self) -> Iterator[Row]:
        """`COLUMNS`, `folder` and `stored_as`: task by task, picks first. One pass at a time."""
        file, name_of = self._snapshot
        file.seek(0)
        for line in file:
            row = json.loads(line)
            if row["id"] in self.lost:
                row["original"] = Original.MISSING
            row["name"] = name_of[row["id"]]
            is_there = row["original"] == Original.ARRIVED
            row["path"] = f"{row['folder']}images/{row['name']}" if is_there else None
            yield row

    def public_rows(self) -> Iterator[Row]:
        return ({name: row[name] for name in COLUMNS} for row in self.rows())

    def folder_of(self, task: Task | None) -> str:
        """Empty, or ending in a slash."""
        if isinstance(self.scope, Task):
            return ""
        return f"tasks/{self._folders[str(task.pk)]}/" if task else f"{TRAY_FOLDER}/"

    @cached_property
    def _folders(self) -> dict[str, str]:
        tasks = (each.task for each in self.tasks)
        labels = {str(task.pk): f"{task.reference} {task.title}" for task in tasks}
        return names.distinct(
            {key: (names.safe_stem(label, "task"), "") for key, label in labels.items()}
        )

    @cached_property
    def _snapshot(self) -> tuple[IO[str], dict[str, str]]:
        file = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115
        weakref.finalize(self, file.close)
        tasks: dict[UUID | None, tuple[Row, TaskSpec | None]] = {
            each.task.pk: (self._task_facts(each.task), each.task.spec()) for each in self.tasks
        }
        unsorted = self._task_facts(None), None
        photos = self.photos().order_by(
            F("task__reference").asc(nulls_last=True),
            "task_id",
            F("rank").asc(nulls_last=True),
            "created_at",
            "pk",
        )
        wanted = {}
        for photo in photos.values(*_STORED, credit=F("volunteer__nickname")).iterator(500):
            task_facts, spec = tasks.get(photo["task_id"], unsorted)
            wanted[str(photo["id"])] = names.photo_name(photo["file"], photo["format"])
            print(json.dumps(_photo_facts(photo, spec) | task_facts), file=file)
        return file, names.distinct(wanted)

    def _task_facts(self, task: Task | None) -> Row:
        facts = {
            "task_id": task and str(task.pk),
            "task_reference": (task and task.reference) or None,
            "task_title": task and task.title,
            "folder": self.folder_of(task),
        }
        return facts if task else facts | {"reason": "Not sorted into a task yet"}


def _photo_facts(stored: Any, spec: TaskSpec | None) -> Row:
    photo: Row = {name: None if value == "" else value for name, value in stored.items()}
    zone, sources = timezone(photo.pop("utc_offset")), photo.pop("sources")
    side = None
    if spec and photo["sector"] is not None:
        side = sectors.compass_point(sectors.sector_bearing_deg(photo["sector"], spec))
    return photo | {
        "id": str(photo["id"]),
        "uploaded_name": photo["file"],
        "stored_as": photo["original"],
        "original": Original.ARRIVED if photo["original"] else Original.NOT_ARRIVED,
        "rank": None if photo["rank"] is None else photo["rank"] + 1,
        "position_source": sources.get("lat"),
        "taken_at": photo["taken_at"] and photo["taken_at"].astimezone(zone).isoformat(),
        "time_source": sources.get("taken_at"),
        "side": side,
        "size_bytes": photo["size_bytes"] or None,
    }
