"""How far each of a campaign's tasks has come, in the same few queries for any number of them."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, QuerySet

from selection.sectors import SectorState
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.photos.decisions import AWAITS_REVIEW
from tasks_app.services.publishing import tray
from tasks_app.services.results import coverage, sides
from tasks_app.services.results.coverage import Coverage
from tasks_app.services.runs import scheduling

_UNUSED_RUN_FIELDS = ("settings", "stages", "counts", "silhouette", "budget_curve")


class Stage(StrEnum):
    EMPTY = "empty"
    STARTED = "started"
    COVERED = "covered"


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
    tasks = scheduling.with_backlog(tasks).select_related("current_run")
    tasks = tasks.defer(*(f"current_run__{name}" for name in _UNUSED_RUN_FIELDS))
    listed = sorted(tasks.order_by("pk"), key=lambda task: (-task.priority, name_order(task)))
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


def totals(campaign: Campaign, rows: list[TaskProgress]) -> Totals:
    stages = Counter(row.stage for row in rows)
    states = [state for row in rows for state in row.coverage.side_states]
    from_above = sum(row.coverage.is_covered_from_above for row in rows)
    waiting = tray.waiting(campaign).filter(is_hidden=False).count()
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
