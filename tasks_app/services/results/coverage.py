"""A task's sectors as pages draw them: outlines, names and how well each is covered."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, QuerySet, Value, When
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop, ngettext

from selection import sectors
from selection.geo import destination
from selection.periods import period_of
from selection.records import PhotoRecord
from selection.results import USABLE_OUTCOMES, Outcome
from selection.sectors import STEEP_PITCH_DEG, SectorState
from selection.task import Period, Purpose, TaskSpec
from tasks_app.models import Photo, Task
from tasks_app.models.task import taking_photos_now

DEFAULT_STANDOFF_M = 30
ARC_STEP_DEG = 7.5
# A ring as wide as a 500 m radius would dwarf the photos, which stand near the stand-off.
RING_PER_STANDOFF = 1.6
IN_THIS_PERIOD = {
    Period.HOUR: gettext_noop("This hour: %(summary)s"),
    Period.DAY: gettext_noop("Today: %(summary)s"),
    Period.WEEK: gettext_noop("This week: %(summary)s"),
    Period.MONTH: gettext_noop("This month: %(summary)s"),
}
SIDELESS_HEADLINES = {
    frozenset({"above"}): "Seen from above only",
    frozenset({"unplaced"}): "Sides unknown, for lack of positions",
    frozenset({"above", "unplaced"}): "Seen from above; sides unknown",
}

Placements = dict[tuple[UUID | None, str], list[tuple[sectors.Placement, bool]]]


@dataclass(frozen=True)
class Coverage:
    """`period` is set when only that period's photos count. `pick_kinds` is from `pick_kinds()`."""

    spec: TaskSpec
    states: list[dict[str, Any]]
    period: str | None = None
    pick_kinds: frozenset[str] = frozenset()

    @property
    def is_blank(self) -> bool:
        return all(each["state"] == SectorState.MISSING for each in self.states)

    @property
    def is_sideless(self) -> bool:
        """There is a selection, but of photos that cannot show a side."""
        return self.is_blank and self.pick_kinds in SIDELESS_HEADLINES

    @property
    def sides_covered(self) -> int:
        return sum(each["state"] == SectorState.COVERED for each in self.states)

    @property
    def is_complete(self) -> bool:
        return self.sides_covered == len(self.states)

    @property
    def summary(self) -> str:
        """What is left for volunteers to do."""
        return self._in_period(summary(self.states))

    @property
    def headline(self) -> str:
        """What a requester reads first."""
        if self.is_sideless:
            return self._in_period(SIDELESS_HEADLINES[self.pick_kinds])
        return self.summary

    def _in_period(self, text: str) -> str:
        if self.period is None:
            return text
        return gettext(IN_THIS_PERIOD[self.spec.period]) % {"summary": text[0].lower() + text[1:]}

    def drawn(self) -> dict[str, Any]:
        drawn = layout(self.spec)
        merged = [shape | state for shape, state in zip(drawn["sectors"], self.states, strict=True)]
        return drawn | {
            "sectors": merged,
            "summary": self.summary,
            "headline": self.headline,
            "sideless": self.is_sideless,
            "period": self.period,
        }


def of_task(task: Task) -> Coverage:
    return of_tasks([task])[task.pk]


def of_tasks(tasks: Collection[Task]) -> dict[UUID, Coverage]:
    """The coverage that matters now: a running time series wants every side again each period.

    With `current_run` selected, it takes at most three queries for any number of tasks.
    """
    specs = {task.pk: task.spec() for task in tasks}
    series = Task.objects.filter(
        pk__in=[task.pk for task in tasks if task.purpose == Purpose.TIME_SERIES]
    )
    running = taking_photos_now(series).values_list("pk", flat=True)
    now = PhotoRecord(taken_at=timezone.now())
    periods = {pk: period_of(now, specs[pk]) for pk in running}
    photos = Photo.objects.filter(task__in=periods, period__in=set(periods.values()))
    placed = _placements_by_period(photos)

    def coverage(task: Task, spec: TaskSpec) -> Coverage:
        if period := periods.get(task.pk):
            found = sectors.coverage(placed[task.pk, period], spec)
            return Coverage(spec, [asdict(each) for each in found], period)
        return Coverage(spec, _latest_states(task, spec))

    found = {task.pk: coverage(task, specs[task.pk]) for task in tasks}
    blank = [task.pk for task in tasks if task.current_run and found[task.pk].is_blank]
    kinds = pick_kinds(Photo.objects.filter(task__in=blank))
    return found | {pk: replace(found[pk], pick_kinds=kinds[pk, found[pk].period]) for pk in blank}


def pick_kinds(photos: QuerySet[Photo]) -> dict[tuple[UUID, str | None], frozenset[str]]:
    """How the selected photos were taken, by task and period. The period None stands for all."""
    kind = Case(
        When(pitch_deg__lt=-STEEP_PITCH_DEG, then=Value("above")),
        When(lat=None, then=Value("unplaced")),
        default=Value("placed"),
    )
    picks = photos.filter(outcome=Outcome.SELECTED, is_hidden=False).order_by()
    kinds: dict[tuple[UUID, str | None], frozenset[str]] = defaultdict(frozenset)
    for task_id, period, name in picks.values_list("task", "period", kind).distinct():
        kinds[task_id, period] |= {name}
        kinds[task_id, None] |= {name}
    return kinds


def showing_a_side(photos: QuerySet[Photo]) -> QuerySet[Photo]:
    return photos.filter(
        outcome__in=USABLE_OUTCOMES, sector__isnull=False, faces_target=True, is_hidden=False
    )


def _placements_by_period(photos: QuerySet[Photo]) -> Placements:
    """What `sectors.coverage` takes, for each task and period."""
    groups = showing_a_side(photos).values_list("task", "period", "sector", "band", "unverified")
    placed: Placements = defaultdict(list)
    for task_id, period, sector, band, unverified, count in groups.annotate(Count("pk")):
        placed[task_id, period] += [(sectors.Placement(sector, band), not unverified)] * count
    return placed


def standoff_m(spec: TaskSpec) -> float:
    """Where guidance sends people, kept within the task's distance limits."""
    wanted = spec.standoff_m or max(DEFAULT_STANDOFF_M, 1.2 * (spec.min_distance_m or 0))
    return min(max(wanted, spec.min_distance_m or 0), spec.radius_m or wanted)


def _latest_states(task: Task, spec: TaskSpec) -> list[dict[str, Any]]:
    """The latest run's coverage; every sector is missing until a run has seen this layout."""
    run = task.current_run
    sides = list(product(range(spec.height_bands), range(sectors.sector_count(spec))))
    if run and [(each["band"], each["sector"]) for each in run.coverage] == sides:
        return list(run.coverage)
    return [
        {"band": band, "sector": sector, "state": SectorState.MISSING, "photos": 0}
        for band, sector in sides
    ]


def summary(states: list[dict[str, Any]]) -> str:
    missing = sum(each["state"] == SectorState.MISSING for each in states)
    weak = sum(each["state"] == SectorState.WEAK for each in states)
    if missing:
        text = ngettext("%(count)s side still missing", "%(count)s sides still missing", missing)
        return text % {"count": missing}
    if weak:
        text = ngettext(
            "%(count)s side needs a better photo", "%(count)s sides need a better photo", weak
        )
        return text % {"count": weak}
    return gettext("Every side is covered")


def layout(spec: TaskSpec) -> dict[str, Any]:
    """The target and its rings of sectors; higher bands lie farther out."""
    reach_m = standoff_m(spec) * RING_PER_STANDOFF
    outer_m = min(reach_m, spec.radius_m or reach_m)
    inner_m = min(max(spec.min_distance_m or 0, outer_m / 5), outer_m / 1.2)
    step_m = (outer_m - inner_m) / spec.height_bands
    return {
        "lat": spec.lat,
        "lon": spec.lon,
        "radius_m": spec.radius_m,
        "standoff_m": standoff_m(spec),
        "sectors": [
            _sector(spec, band, sector, inner_m + band * step_m, inner_m + (band + 1) * step_m)
            for band in range(spec.height_bands)
            for sector in range(sectors.sector_count(spec))
        ],
    }


def _sector(
    spec: TaskSpec, band: int, sector: int, inner_m: float, outer_m: float
) -> dict[str, Any]:
    assert spec.target is not None
    target, middle = spec.target, sectors.sector_bearing_deg(sector, spec)
    width = 360 / sectors.sector_count(spec)
    steps = max(1, round(width / ARC_STEP_DEG))
    arc = [middle - width / 2 + width * step / steps for step in range(steps + 1)]
    edge = [(bearing, outer_m) for bearing in arc] + [(bearing, inner_m) for bearing in arc[::-1]]
    points = (destination(target, *each) for each in edge)
    return {
        "band": band,
        "sector": sector,
        "bearing_deg": middle,
        "name": gettext(sectors.compass_point(middle)),
        "heights_m": sectors.band_limits_m(band, spec) if spec.height_bands > 1 else None,
        # Longitudes run on past ±180 here, so that a ring on the antimeridian stays whole.
        "outline": [
            [round(lat, 7), round(target[1] + (lon - target[1] + 180) % 360 - 180, 7)]
            for lat, lon in points
        ],
    }
