"""How far each of a campaign's tasks has come, in the same few queries for any number of them."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet

from selection.sectors import SectorState
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.publishing import tray
from tasks_app.services.results import coverage
from tasks_app.services.runs import scheduling

_UNUSED_RUN_FIELDS = ("settings", "stages", "counts", "silhouette", "budget_curve")


class Stage(StrEnum):
    EMPTY = "empty"
    STARTED = "started"
    COVERED = "covered"


@dataclass(frozen=True)
class TaskProgress:
    task: Task
    states: list[dict[str, Any]]
    photos: int

    @property
    def sides_covered(self) -> int:
        return sum(each["state"] == SectorState.COVERED for each in self.states)

    @property
    def stage(self) -> Stage:
        if self.sides_covered == len(self.states):
            return Stage.COVERED
        return Stage.STARTED if self.photos else Stage.EMPTY

    @property
    def selected(self) -> int:
        return len(self.task.current_run.picks) if self.task.current_run else 0

    @property
    def status(self) -> scheduling.Status:
        return scheduling.status_of(self.task)


def of_tasks(tasks: QuerySet[Task]) -> list[TaskProgress]:
    """The most urgent first, and then by reference and title."""
    photos = Photo.objects.filter(task__in=tasks, is_hidden=False)
    counts: dict[UUID | None, int] = dict(photos.values_list("task").annotate(Count("pk")))
    tasks = scheduling.with_backlog(tasks).select_related("current_run")
    tasks = tasks.defer(*(f"current_run__{name}" for name in _UNUSED_RUN_FIELDS))
    return [
        TaskProgress(task, coverage.sector_states(task), counts.get(task.pk, 0))
        for task in sorted(tasks.order_by("pk"), key=_place_in_list)
    ]


def _place_in_list(task: Task) -> tuple[int, str]:
    """House 2 comes before house 10."""
    name = f"{task.reference} {task.title}".casefold()
    return -task.priority, re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def totals(campaign: Campaign, rows: list[TaskProgress]) -> dict[str, int]:
    stages = Counter(row.stage for row in rows)
    waiting = tray.waiting(campaign).filter(is_hidden=False).count()
    return {
        "tasks": len(rows),
        **{stage.value: stages[stage] for stage in Stage},
        "sides": sum(len(row.states) for row in rows),
        "sides_covered": sum(row.sides_covered for row in rows),
        "photos": sum(row.photos for row in rows) + waiting,
        "selected": sum(row.selected for row in rows),
        "waiting": waiting,
        "volunteers": campaign.participations.count(),
    }
