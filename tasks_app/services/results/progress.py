"""How far each of a campaign's tasks has come, in the same few queries for any number of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import chain
from typing import Protocol, Self

from django.db.models import Count, QuerySet

from selection.sectors import SectorState
from tasks_app.models import Campaign, Participation, Photo, Task
from tasks_app.services.base import scheduling
from tasks_app.services.photos import tray
from tasks_app.services.photos.decisions import AWAITS_REVIEW
from tasks_app.services.results import coverage, sides
from tasks_app.services.results.coverage import Coverage

_NUMBER = re.compile(r"(\d+)")


class Stage(StrEnum):
    EMPTY = "empty"
    STARTED = "started"
    COVERED = "covered"
    NOT_NEEDED = "not_needed"  # It has no side to photograph.


@dataclass(frozen=True)
class Covering:
    """A task's coverage in plain values, which are cheap to keep and which many tasks share."""

    summary: str
    rings: Sequence[Sequence[SectorState]]
    is_covered: bool
    sideless: bool = False
    from_above: bool = False
    period: str | None = None

    @classmethod
    def of(cls, found: Coverage) -> Self:
        from_above = found.is_covered_from_above
        facts = (found.is_covered, found.is_sideless, from_above, found.period)
        return cls(found.headline, found.rings, *facts)

    @cached_property
    def states(self) -> list[SectorState]:
        return [state for ring in self.rings for state in ring]

    @cached_property
    def stage(self) -> Stage:
        """For a task that has photos."""
        if self.is_covered:
            return Stage.COVERED
        return Stage.NOT_NEEDED if sides.needs_none(self.states) else Stage.STARTED


@dataclass(slots=True)
class Standing:
    """What a campaign's totals count of one task."""

    covering: Covering
    photos: int
    selected: int
    to_review: int

    @property
    def stage(self) -> Stage:
        stage = self.covering.stage
        return stage if self.photos or stage is not Stage.STARTED else Stage.EMPTY


@dataclass(frozen=True)
class TaskProgress:
    task: Task
    coverage: Coverage
    photos: int = 0
    to_review: int = 0

    @property
    def is_closed(self) -> bool:
        return bool(self.task.closed_since)

    @property
    def stage(self) -> Stage:
        return self.standing().stage

    @property
    def selected(self) -> int:
        return len(self.task.current_run.picks) if self.task.current_run else 0

    @property
    def status(self) -> scheduling.Status:
        return scheduling.status_of(self.task)

    def standing(self) -> Standing:
        return Standing(Covering.of(self.coverage), self.photos, self.selected, self.to_review)


@dataclass(frozen=True)
class Totals:
    tasks: int
    empty: int
    started: int
    covered: int
    not_needed: int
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
    counts = photo_counts(tasks)
    tasks = coverage.with_runs(scheduling.with_backlog(tasks))
    listed = sorted(tasks.order_by(), key=_urgency_order)
    coverages = coverage.of_tasks(listed)
    return [TaskProgress(task, coverages[task.pk], *counts.get(task.pk.hex, ())) for task in listed]


def photo_counts(tasks: QuerySet[Task]) -> dict[str, tuple[int, int]]:
    """By the hex id of each task that has photos: how many, and how many are to review."""
    photos = Photo.objects.filter(task__in=tasks, is_hidden=False)
    tallies = photos.values_list("task").annotate(
        photos=Count("*"), to_review=Count("task", filter=AWAITS_REVIEW)
    )
    return {task_id.hex: (count, to_review) for task_id, count, to_review in tallies}


class Named(Protocol):
    """A task, or a row of some of its columns."""

    @property
    def reference(self) -> str: ...

    @property
    def title(self) -> str: ...


def task_name(task: Named) -> str:
    """An imported row with no title has its reference for one."""
    is_titled = task.reference not in ("", task.title)
    return f"{task.reference} {task.title}" if is_titled else task.title


def name_order(task: Named) -> str:
    """House 2 comes before house 10."""
    return _with_long_numbers(task_name(task))


@lru_cache(maxsize=20_000)  # A board sorts the same names every few seconds.
def _with_long_numbers(name: str) -> str:
    parts = _NUMBER.split(name.casefold())
    parts[1::2] = [digits.zfill(12) for digits in parts[1::2]]
    return "".join(parts)


def _urgency_order(task: Task) -> tuple[int, str, str]:
    return -task.priority, name_order(task), task.pk.hex


def totals(campaign: Campaign, rows: Sequence[Standing]) -> Totals:
    stages = Counter(row.stage for row in rows)
    states = list(chain.from_iterable(row.covering.states for row in rows))
    covered, not_needed = stages[Stage.COVERED], stages[Stage.NOT_NEEDED]
    from_above = sum(row.covering.from_above for row in rows)
    waiting = tray.count_waiting(campaign)
    return Totals(
        tasks=len(rows),
        empty=stages[Stage.EMPTY],
        started=stages[Stage.STARTED],
        covered=covered,
        not_needed=not_needed,
        from_above=from_above,
        summary=sides.tasks_summary(covered, from_above, not_needed, len(rows)),
        sides=len(states) - states.count(SectorState.NOT_NEEDED),
        sides_covered=states.count(SectorState.COVERED),
        sides_missing=states.count(SectorState.MISSING),
        sides_weak=states.count(SectorState.WEAK),
        sides_summary=sides.summary(states) if rows else "",
        photos=sum(row.photos for row in rows) + waiting,
        selected=sum(row.selected for row in rows),
        to_review=sum(row.to_review for row in rows),
        waiting=waiting,
        volunteers=count_volunteers(campaign),
    )


def count_volunteers(campaign: Campaign) -> int:
    """Each person once, whether they came by the campaign's link or by a task's own."""
    joined = Participation.objects.values("volunteer")
    return joined.filter(campaign=campaign).union(joined.filter(task__campaign=campaign)).count()
