"""What an export holds: its tasks, and its photos with their folders and names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timezone
from enum import StrEnum
from functools import cached_property
from typing import Any, get_args, get_type_hints
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from selection import file_names
from selection.results import Outcome
from selection.sectors import sector_count
from selection.side_names import side_direction
from selection.task import Purpose
from tasks_app import access
from tasks_app.access import Scope
from tasks_app.exports import layers, names
from tasks_app.exports.layers import Feature, Layer, Record, Types
from tasks_app.exports.rows import Columns, Original, Row
from tasks_app.exports.spool import BATCH, Spool
from tasks_app.exports.task_table import Target, TaskTable, targets_of
from tasks_app.models import Campaign, Photo, PhotoNote, Task
from tasks_app.models.photo import FROM_ABOVE
from tasks_app.services.results import progress
from tasks_app.services.results.progress import TaskProgress, task_name

TRAY_FOLDER = "unsorted/"
NO_PERIOD_FOLDER = "no-period"
PHOTO_TYPES: Types = {
    name: next((each for each in (hint, *get_args(hint)) if each in (int, float, bool)), str)
    for name, hint in get_type_hints(Columns).items()
}
_STORED = (
    *("id", "task_id", "original", "rank", "taken_at", "utc_offset", "sources"),
    *("outcome", "reason", "lat", "lon", "accuracy_m", "altitude_m", "height_m", "heading_deg"),
    *("pitch_deg", "sector", "band", "cluster", "period", "unverified", "licence", "format"),
    *("width_px", "height_px", "size_bytes", "sha256", "is_aerial", "other_sectors"),
)
_RENAMED = {
    "uploaded_name": F("file"),
    "credit": F("credited_as"),
    "is_from_above": ExpressionWrapper(FROM_ABOVE, BooleanField()),
    "is_position_removed": ExpressionWrapper(Q(lat=None, typed__has_key="lat"), BooleanField()),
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

    def __init__(self, scope: Scope, which: Which, *, blurs_people: bool = False) -> None:
        self.scope, self.which, self.blurs_people = scope, which, blurs_people
        self.only_tasks: list[UUID] | None = None  # Set it before any row is read.
        self.lost: set[str] = set()  # The ids of photos whose files could not be opened.

    def task_rows(self) -> QuerySet[Task]:
        if isinstance(self.scope, Campaign):
            return self.scope.tasks.all()
        return Task.objects.filter(pk=self.scope.pk)

    @cached_property
    def tasks(self) -> list[TaskProgress]:
        return progress.of_tasks(self.task_rows())

    @cached_property
    def targets(self) -> list[Target]:
        return targets_of(self.tasks)

    def tasks_layer(self) -> Layer:
        return TaskTable.for_file(self.task_rows()).layer(self.targets)

    def photos_layer(self) -> Layer:
        return Layer("photos", PHOTO_TYPES, map(photo_feature, self.rows()), "Point")

    def photos(self) -> QuerySet[Photo]:
        photos = access.photos_in(self.scope).filter(is_hidden=False)
        if self.only_tasks is not None:
            photos = photos.filter(task__in=self.only_tasks)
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
                row.path = names.original_path(row.folder, name, is_copied=row.is_copied)
            yield row

    @cached_property
    def folders(self) -> dict[UUID, str]:
        """Each task's folder in the ZIP: empty, or ending in a slash."""
        if isinstance(self.scope, Task):
            return {self.scope.pk: ""}
        tasks = [each.task for each in self.tasks]
        labels = file_names.distinct(
            [(str(task.pk), file_names.safe_stem(task_name(task), "task"), "") for task in tasks]
        )
        return {task.pk: f"tasks/{label}/" for task, label in zip(tasks, labels, strict=True)}

    @cached_property
    def _snapshot(self) -> tuple[Spool[Row], Spool[str]]:
        photos = self.photos().order_by(
            F("task__reference").asc(nulls_last=True),
            "task_id",
            "period",
            F("rank").asc(nulls_last=True),
            "created_at",
            "pk",
        )
        rows = Spool(rows_of(photos, (each.task for each in self.tasks), self.folders))
        wanted = Spool(
            (row.id, *file_names.photo_name(row.uploaded_name, row.format, is_copied=row.is_copied))
            for row in rows
        )
        return rows, Spool(file_names.distinct(wanted))


def rows_of(
    photos: QuerySet[Photo], tasks: Iterable[Task], folders: Mapping[UUID, str]
) -> Iterator[Row]:
    homes = {task.pk: _Home(folders.get(task.pk, ""), task) for task in tasks}
    tray = _Home(TRAY_FOLDER)
    notes: dict[UUID, list[str]] = defaultdict(list)
    written = PhotoNote.objects.filter(photo__in=photos.order_by()).order_by("made_at")
    for photo_id, text in written.values_list("photo", "text"):
        notes[photo_id].append(text)
    for photo in photos.values(*_STORED, **_RENAMED).iterator(BATCH):
        noted = {"notes": "\n".join(notes.get(photo["id"], ())) or None}
        yield _row(photo | noted, homes.get(photo["task_id"], tray))


def photo_feature(row: Row) -> Feature:
    values: Record = {name: getattr(row, name) for name in PHOTO_TYPES}
    place = None if row.lat is None or row.lon is None else layers.point(row.lat, row.lon)
    return Feature(values, place)


@dataclass(frozen=True)
class _Home:
    """What the photos of one task, or of the tray, have in common."""

    folder: str
    task: Task | None = None

    @cached_property
    def side_names(self) -> dict[int, str]:
        if self.task is None:
            return {}
        spec = self.task.spec()
        return {sector: side_direction(sector, spec) for sector in range(sector_count(spec))}


def _row(photo: Any, home: _Home) -> Row:
    zone, sources = timezone(photo.pop("utc_offset")), photo.pop("sources")
    task, folder, stored_as = home.task, home.folder, photo["original"]
    if task and task.purpose == Purpose.TIME_SERIES:
        folder += file_names.safe_stem(photo["period"], NO_PERIOD_FOLDER) + "/"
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
        other_sides="; ".join(filter(None, map(home.side_names.get, photo["other_sectors"])))
        or None,
    )
