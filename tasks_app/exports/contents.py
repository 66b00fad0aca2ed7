"""What an export holds: its photos, with their folders and names."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import timezone
from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, F, QuerySet
from django.utils import translation

from selection.results import Outcome
from selection.task import Purpose
from tasks_app import access
from tasks_app.access import Scope
from tasks_app.exports import names
from tasks_app.exports.rows import Columns, Original, Row
from tasks_app.exports.spool import BATCH, Spool
from tasks_app.models import Campaign, Photo, Task
from tasks_app.models.photo import FROM_ABOVE
from tasks_app.services.results import progress, sides
from tasks_app.services.results.progress import TaskProgress, task_name

TRAY_FOLDER = "unsorted/"
NO_PERIOD_FOLDER = "no-period"
COLUMNS = tuple(each.name for each in fields(Columns))
_STORED = (
    *("id", "task_id", "original", "rank", "taken_at", "utc_offset", "sources"),
    *("outcome", "reason", "lat", "lon", "accuracy_m", "altitude_m", "height_m", "heading_deg"),
    *("pitch_deg", "sector", "band", "cluster", "period", "unverified", "licence", "format"),
    *("width_px", "height_px", "size_bytes", "sha256", "is_aerial"),
)
_RENAMED = {
    "uploaded_name": F("file"),
    "credit": F("credited_as"),
    "is_from_above": ExpressionWrapper(FROM_ABOVE, BooleanField()),
}
_MAY_BE_BLANK = ("reason", "period", "credit", "format", "size_bytes", "sha256")


class Which(StrEnum):
    SELECTED = "selected"
    ALL = "all"


class Export:
    """The photos as they were at one moment, kept in a scratch file.

    So the lists in a ZIP agree with each other, and a long download holds neither memory nor a
    database cursor.
    """

    def __init__(self, scope: Scope, which: Which) -> None:
        self.scope, self.which = scope, which
        self.lost: set[str] = set()  # The ids of photos whose files could not be opened.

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
        """By folder, picks first. One pass at a time."""
        for row, name in zip(*self._snapshot, strict=True):
            row.name = name
            if row.id in self.lost:
                row.original = Original.MISSING
            if row.original == Original.ARRIVED:
                row.path = names.original_path(row.folder, name, row.format)
            yield row

    def public_rows(self) -> Iterator[dict[str, object]]:
        return ({name: getattr(row, name) for name in COLUMNS} for row in self.rows())

    @cached_property
    def folders(self) -> dict[UUID, str]:
        """Each task's folder in the ZIP: empty, or ending in a slash."""
        if isinstance(self.scope, Task):
            return {self.scope.pk: ""}
        tasks = [each.task for each in self.tasks]
        labels = names.distinct(
            [(str(task.pk), names.safe_stem(task_name(task), "task"), "") for task in tasks]
        )
        return {task.pk: f"tasks/{label}/" for task, label in zip(tasks, labels, strict=True)}

    @cached_property
    def _snapshot(self) -> tuple[Spool[Row], Spool[str]]:
        homes = {each.task.pk: _Home.of(each, self.folders[each.task.pk]) for each in self.tasks}
        tray = _Home(TRAY_FOLDER)
        photos = self.photos().order_by(
            F("task__reference").asc(nulls_last=True),
            "task_id",
            "period",
            F("rank").asc(nulls_last=True),
            "created_at",
            "pk",
        )
        stored = photos.values(*_STORED, **_RENAMED).iterator(BATCH)
        rows = Spool(_row(photo, homes.get(photo["task_id"], tray)) for photo in stored)
        wanted = Spool((row.id, *names.photo_name(row.uploaded_name, row.format)) for row in rows)
        return rows, Spool(names.distinct(wanted))


@dataclass(frozen=True)
class _Home:
    """What the photos of one task, or of the tray, have in common."""

    folder: str
    task: Task | None = None
    side_names: dict[int, str] = field(default_factory=dict)

    @classmethod
    @translation.override("en")  # Programs read these words.
    def of(cls, each: TaskProgress, folder: str) -> "_Home":
        points = {side.sector: side.name for side in sides.sides_of(each.coverage.spec)}
        return cls(folder, each.task, points)


def _row(photo: Any, home: _Home) -> Row:
    zone, sources = timezone(photo.pop("utc_offset")), photo.pop("sources")
    task, folder, stored_as = home.task, home.folder, photo["original"]
    if task and task.purpose == Purpose.TIME_SERIES:
        folder += names.safe_stem(photo["period"], NO_PERIOD_FOLDER) + "/"
    photo |= {name: None for name in _MAY_BE_BLANK if not photo[name]}
    photo |= {
        "id": str(photo["id"]),
        "task_id": task and str(task.pk),
        "original": Original.ARRIVED if stored_as else Original.NOT_ARRIVED,
        "reason": photo["reason"] if task else "Not sorted into a task yet",
        "rank": None if photo["rank"] is None else photo["rank"] + 1,
        "taken_at": photo["taken_at"] and photo["taken_at"].astimezone(zone).isoformat(),
    }
    return Row(
        **photo,
        folder=folder,
        stored_as=stored_as,
        task_reference=(task.reference or None) if task else None,
        task_title=task.title if task else None,
        position_source=sources.get("lat"),
        altitude_source=sources.get("altitude_m"),
        time_source=sources.get("taken_at"),
        side=home.side_names.get(photo["sector"]),
    )
