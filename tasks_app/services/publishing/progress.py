"""How far each of a campaign's tasks has come, in the same few queries for any number of them."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Count, QuerySet

from selection import sectors
from selection.sectors import SectorState
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.photos.decisions import AWAITS_REVIEW
from tasks_app.services.publishing import tray
from tasks_app.services.results import coverage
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
    def side_names(self) -> dict[int, str]:
        spec = self.coverage.spec
        return {
            sector: sectors.compass_point(sectors.sector_bearing_deg(sector, spec))
            for sector in range(sectors.sector_count(spec))
        }

    @property
    def sides_needed(self) -> list[str]:
        states = self.coverage.states
        needed = {each["sector"] for each in states if each["state"] != SectorState.COVERED}
        return list(dict.fromkeys(name for at, name in self.side_names.items() if at in needed))

    @property
    def stage(self) -> Stage:
        if self.coverage.is_complete:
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
    tallies = photos.values_list("task").annotate(
        photos=Count("pk"), to_review=Count("pk", filter=AWAITS_REVIEW)
    )
    counts = {task_id: tally for task_id, *tally in tallies}
    tasks = scheduling.with_backlog(tasks).select_related("current_run")
    tasks = tasks.defer(*(f"current_run__{name}" for name in _UNUSED_RUN_FIELDS))
    listed = sorted(tasks.order_by("pk"), key=lambda task: (-task.priority, name_order(task)))
    coverages = coverage.of_tasks(listed)
    return [TaskProgress(task, coverages[task.pk], *counts.get(task.pk, ())) for task in listed]


def task_name(task: Task) -> str:
    """An imported row with no title has its reference for one."""
    return task.title if task.reference in ("", task.title) else f"{task.reference} {task.title}"


def name_order(task: Task) -> str:
    """House 2 comes before house 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), task_name(task).casefold())


def totals(campaign: Campaign, rows: list[TaskProgress]) -> dict[str, int]:
    stages = Counter(row.stage for row in rows)
    waiting = tray.waiting(campaign).filter(is_hidden=False).count()
    return {
        "tasks": len(rows),
        **{stage.value: stages[stage] for stage in Stage},
        "sides": sum(len(row.coverage.states) for row in rows),
        "sides_covered": sum(row.coverage.sides_covered for row in rows),
        "photos": sum(row.photos for row in rows) + waiting,
        "selected": sum(row.selected for row in rows),
        "to_review": sum(row.to_review for row in rows),
        "waiting": waiting,
        "volunteers": campaign.participations.count(),
    }
