"""How far each of a campaign's tasks has come, in the same few queries for any number of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, QuerySet

from selection.sectors import SectorState
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.base import scheduling
from tasks_app.services.photos import tray
from tasks_app.services.photos.decisions import AWAITS_REVIEW
from tasks_app.services.results import coverage, sides
from tasks_app.services.results.coverage import Coverage


class Stage(StrEnum):
    EMPTY = "empty"
    STARTED = "started"
    COVERED = "covered"


@dataclass(frozen=True)
class Standing:
    """A task's row on the board, in plain values that are cheap to keep."""

    id: str
    reference: str
    title: str
    lat: float
    lon: float
    priority: int
    closed: bool
    updating: bool
    failed: bool
    progress: Stage
    summary: str
    sideless: bool
    from_above: bool
    period: str | None
    rings: list[Sequence[SectorState]]
    photos: int
    selected: int
    to_review: int
    order: tuple[int, str, str]


@dataclass(frozen=True)
class TaskProgress:
    task: Task
    coverage: Coverage
    photos: int = 0
    to_review: int = 0

    @property
    def is_closed(self) -> bool:
        return is_closed(self.task)

    @property
    def stage(self) -> Stage:
        if self.coverage.is_covered:
            return Stage.COVERED
        return Stage.STARTED if self.photos else Stage.EMPTY

    @property
    def selected(self) -> int:
        return len(self.task.current_run.picks) if self.task.current_run else 0

    @property
    def status(self) -> scheduling.Status:
        return scheduling.status_of(self.task)

    def standing(self) -> Standing:
        task = self.task
        return Standing(
            id=str(task.pk),
            reference=task.reference,
            title=task.title,
            lat=task.lat,
            lon=task.lon,
            priority=task.priority,
            closed=self.is_closed,
            updating=self.status == "updating",
            failed=self.status == "failed",
            progress=self.stage,
            summary=self.coverage.headline,
            sideless=self.coverage.is_sideless,
            from_above=self.coverage.is_covered_from_above,
            period=self.coverage.period,
            rings=self.coverage.rings,
            photos=self.photos,
            selected=self.selected,
            to_review=self.to_review,
            order=_urgency_order(task),
        )


@dataclass(frozen=True)
class Totals:
    tasks: int
    empty: int
    started: int
    covered: int
    from_above: int
    summary: str
    sides: int
    sides_covered: int
    sides_missing: int
    sides_weak: int
    sides_summary: str
    photos: int
    selected: int
    to_review: int
    waiting: int
    volunteers: int


def of_tasks(tasks: QuerySet[Task]) -> list[TaskProgress]:
    """The most urgent first, and then by reference and title."""
    photos = Photo.objects.filter(task__in=tasks, is_hidden=False)
    tallies = photos.values_list("task").annotate(
        photos=Count("pk"), to_review=Count("pk", filter=AWAITS_REVIEW)
    )
    counts = {task_id: tally for task_id, *tally in tallies}
    tasks = coverage.with_runs(scheduling.with_backlog(tasks))
    listed = sorted(tasks.order_by(), key=_urgency_order)
    coverages = coverage.of_tasks(listed)
    return [TaskProgress(task, coverages[task.pk], *counts.get(task.pk, ())) for task in listed]


def is_closed(task: Task) -> bool:
    """Closing a campaign closes its tasks, and reopening it leaves each as it was."""
    return task.is_closed or bool(task.campaign and task.campaign.is_closed)


def task_name(task: Task) -> str:
    """An imported row with no title has its reference for one."""
    return task.title if task.reference in ("", task.title) else f"{task.reference} {task.title}"


def name_order(task: Task) -> str:
    """House 2 comes before house 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), task_name(task).casefold())


def _urgency_order(task: Task) -> tuple[int, str, str]:
    return -task.priority, name_order(task), task.pk.hex


def totals(campaign: Campaign, rows: list[Standing]) -> Totals:
    stages = Counter(row.progress for row in rows)
    states = [state for row in rows for ring in row.rings for state in ring]
    from_above = sum(row.from_above for row in rows)
    waiting = tray.count_waiting(campaign)
    return Totals(
        tasks=len(rows),
        empty=stages[Stage.EMPTY],
        started=stages[Stage.STARTED],
        covered=stages[Stage.COVERED],
        from_above=from_above,
        summary=sides.tasks_summary(stages[Stage.COVERED], from_above, len(rows)),
        sides=len(states),
        sides_covered=states.count(SectorState.COVERED),
        sides_missing=states.count(SectorState.MISSING),
        sides_weak=states.count(SectorState.WEAK),
        sides_summary=sides.summary(states) if rows else "",
        photos=sum(row.photos for row in rows) + waiting,
        selected=sum(row.selected for row in rows),
        to_review=sum(row.to_review for row in rows),
        waiting=waiting,
        volunteers=campaign.participations.count(),
    )
