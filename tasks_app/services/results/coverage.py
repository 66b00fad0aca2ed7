"""How well each of a task's sides is covered. Every page, mail and export asks `of_tasks`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from selection import sectors
from selection.geo import Point
from selection.periods import period_of
from selection.records import PhotoRecord
from selection.results import USABLE_OUTCOMES, Outcome
from selection.sectors import SectorState
from selection.sides import SideKind, sectors_round_a_point, sides_of
from selection.task import Period, Purpose, TaskSpec
from tasks_app.models import Photo, Task
from tasks_app.models.photo import FROM_ABOVE
from tasks_app.models.task import DEFAULT_STANDOFF_M, taking_photos_now
from tasks_app.services.results import ring, sides
from tasks_app.services.results.sides import Side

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
# A side that was not needed at the last run is missing until the next.
_STATES_IF_NEEDED = {each.value: each for each in SectorState} | {"not_needed": SectorState.MISSING}
_ANY_SIDE_IS = {state: Q(current_run__coverage__icontains=state) for state in SectorState}
# These let the database judge most tasks by their latest run, as thousands are slow to load.
KNOWN_FROM_RUN = (
    Q(current_run__revision=F("revision"))
    & ~Q(purpose=Purpose.TIME_SERIES)
    & (_ANY_SIDE_IS[SectorState.COVERED] | _ANY_SIDE_IS[SectorState.WEAK])
)
KNOWN_COMPLETE = (
    KNOWN_FROM_RUN & ~_ANY_SIDE_IS[SectorState.WEAK] & ~_ANY_SIDE_IS[SectorState.MISSING]
)

Placements = dict[tuple[UUID | None, str], list[tuple[sectors.Placement, bool]]]


@dataclass(frozen=True)
class Picks:
    """How the selected photos were taken: `kinds` holds "above", "unplaced" or "placed"."""

    kinds: frozenset[str] = frozenset()
    any_verified_above: bool = False


@dataclass(frozen=True)
class Shape:
    """A side as it is drawn: `outline` on a map, and `ring_points` in the small ring.

    `edge` holds the two ends of a wall or a stretch.
    """

    side: Side
    outline: list[Point]
    ring_points: str
    edge: tuple[Point, Point] | None


@dataclass(frozen=True)
class Coverage:
    """`side_states` and `side_photos` are in the order of `sides`.

    In a running time series only the photos of `period` count, and `all_periods` counts them all.
    """

    spec: TaskSpec
    side_states: Sequence[SectorState]
    side_photos: Sequence[int]
    picks: Picks = Picks()
    period: str | None = None
    all_periods: "Coverage | None" = None

    @cached_property
    def sides(self) -> list[Side]:
        found = zip(sides.sides_of(self.spec), self.side_states, self.side_photos, strict=True)
        return [replace(side, state=state, photos=photos) for side, state, photos in found]

    @property
    def shapes(self) -> list[Shape]:
        edges = ring.edges(self.spec)
        drawn = zip(self.sides, self.outlines, self.ring_points, edges, strict=True)
        return [Shape(*each) for each in drawn]

    @property
    def outlines(self) -> list[list[Point]]:
        return ring.outlines(self.spec, standoff_m(self.spec))

    @property
    def ring_points(self) -> tuple[str, ...]:
        return ring.small_drawing(self.spec)

    @property
    def kind(self) -> SideKind:
        return sides_of(self.spec).kind

    @property
    def rings(self) -> list[Sequence[SectorState]]:
        """The states of each height band."""
        states, count = self.side_states, len(self.side_states) // self.spec.height_bands
        return [states[start : start + count] for start in range(0, len(states), count)]

    @property
    def missing(self) -> list[Side]:
        return self.sides_in(SectorState.MISSING)

    @property
    def weak(self) -> list[Side]:
        return self.sides_in(SectorState.WEAK)

    def sides_in(self, *states: SectorState) -> list[Side]:
        """If there is none, no side has to be worked out or named."""
        return [self.sides[at] for at, state in enumerate(self.side_states) if state in states]

    @property
    def sides_covered(self) -> int:
        return self.side_states.count(SectorState.COVERED)

    @property
    def sides_needed(self) -> int:
        return len(self.side_states) - self.side_states.count(SectorState.NOT_NEEDED)

    @property
    def is_blank(self) -> bool:
        return sides.is_blank(self.side_states)

    @property
    def is_sideless(self) -> bool:
        """There is a selection, but of photos that cannot show a side."""
        return self.picks.kinds in SIDELESS_HEADLINES and self.is_blank

    @property
    def is_complete(self) -> bool:
        """Every side that is needed is covered, so volunteers have nothing left to do."""
        return sides.is_complete(self.side_states)

    @property
    def is_covered_from_above(self) -> bool:
        return self.picks.any_verified_above and self.is_sideless

    @property
    def is_covered(self) -> bool:
        """What "3 of 40 tasks covered" counts. A survey from the air has no sides to go by."""
        return (self.is_complete and not self.is_blank) or self.is_covered_from_above

    @property
    def summary(self) -> str:
        """What is left for volunteers to do."""
        return self._in_period(sides.summary(self.side_states, is_station=bool(self.spec.station)))

    @property
    def headline(self) -> str:
        """What a requester reads first."""
        if self.is_sideless:
            return self._in_period(SIDELESS_HEADLINES[self.picks.kinds])
        return self.summary

    def gaps(self, most: int | None = None) -> str:
        """The sides that `summary` counts, by name. Empty when that is none or all of them."""
        if len(set(self.side_states)) == 1:
            return ""
        return sides.gaps(self.missing, self.weak, most)

    @property
    def brief_gaps(self) -> str:
        return self.gaps(
            sides.MOST_NAMED // 2 if self.spec.shape else sides.MOST_NAMED
        )  # Long names.

    @property
    def all_periods_headline(self) -> str:
        return f"All {self.spec.period}s: {_lower_first((self.all_periods or self).headline)}"

    def _in_period(self, text: str) -> str:
        if self.period is None:
            return text
        return gettext(IN_THIS_PERIOD[self.spec.period]) % {"summary": _lower_first(text)}


def _lower_first(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def with_runs(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """With what `of_tasks` needs of each one's latest run."""
    unused = ("settings", "stages", "counts", "silhouette", "budget_curve", "error")
    dates = ("created_at", "finished_at")
    return tasks.select_related("current_run").defer(
        *(f"current_run__{name}" for name in unused + dates)
    )


def before_any_photo(spec: TaskSpec) -> Coverage:
    return _of_placements([], spec, Picks())


def stored_states(
    side_count: int | None,
    angle_interval_deg: float,
    bands: int,
    not_needed: Collection[int],
    stored: Sequence[Mapping[str, Any]],
) -> list[SectorState]:
    """From a task's own columns and its latest run's `coverage`, with no geometry.

    After the number of sides or bands changes, every side is missing until the next run.
    """
    count = side_count or sectors_round_a_point(angle_interval_deg)
    states = [SectorState.MISSING] * (bands * count)
    if _fits(stored, bands, count):
        states = [_STATES_IF_NEEDED[each["state"]] for each in stored]
    for sector in not_needed:
        states[sector::count] = [SectorState.NOT_NEEDED] * bands
    return states


def _fits(stored: Sequence[Mapping[str, Any]], bands: int, count: int) -> bool:
    return len(stored) == bands * count and stored[-1]["band"] == bands - 1


def of_task(task: Task) -> Coverage:
    return of_tasks([task])[task.pk]


def of_tasks(tasks: Collection[Task]) -> dict[UUID, Coverage]:
    """The coverage that matters now: a running time series wants every side again each period.

    For tasks from `with_runs`, it takes at most three queries for any number of tasks.
    """
    found = {task.pk: _of_latest_run(task) for task in tasks}
    series = {task.pk: found[task.pk].spec for task in tasks if task.purpose == Purpose.TIME_SERIES}
    # Even a query that has nothing to look for takes a millisecond to build.
    periods, placed = _present_periods(series) if series else ({}, {})
    with_picks = (task.pk for task in tasks if task.current_run and task.current_run.picks)
    blank = {
        pk
        for pk in with_picks
        if found[pk].is_blank or (pk in periods and not placed[pk, periods[pk]])
    }
    picks = _picks(Photo.objects.filter(task__in=blank)) if blank else defaultdict(Picks)
    for pk in blank:
        found[pk] = replace(found[pk], picks=picks[pk, None])
    for pk, period in periods.items():
        present = _of_placements(placed[pk, period], found[pk].spec, picks[pk, period])
        found[pk] = replace(present, period=period, all_periods=found[pk])
    return found


def _present_periods(series: Mapping[UUID, TaskSpec]) -> tuple[dict[UUID, str], Placements]:
    """The period that each running series is in, and where its photos so far were taken."""
    running = taking_photos_now(Task.objects.filter(pk__in=series)).values_list("pk", flat=True)
    now = PhotoRecord(taken_at=timezone.now())
    periods = {pk: period for pk in running if (period := period_of(now, series[pk]))}
    photos = Photo.objects.filter(task__in=periods, period__in=set(periods.values()))
    return periods, _placements(photos)


def of_periods(task: Task, periods: Iterable[str]) -> dict[str, Coverage]:
    """Each period's own coverage. Like `of_task`, it counts every photo, whoever asks."""
    spec, photos = task.spec(), task.photos.all()
    placed, picks = _placements(photos), _picks(photos)
    return {
        period: _of_placements(placed[task.pk, period], spec, picks[task.pk, period])
        for period in sorted(periods)
    }


def showing_a_side(photos: QuerySet[Photo]) -> QuerySet[Photo]:
    return photos.filter(
        outcome__in=USABLE_OUTCOMES, sector__isnull=False, faces_target=True, is_hidden=False
    )


def _of_latest_run(task: Task) -> Coverage:
    spec, stored = task.spec(), task.current_run.coverage if task.current_run else []
    bands = spec.height_bands
    states = stored_states(task.side_count, task.angle_interval_deg, bands, spec.not_needed, stored)
    if not _fits(stored, bands, len(states) // bands):
        return Coverage(spec, states, [0] * len(states))
    return Coverage(spec, states, [each["photos"] for each in stored])


def _of_placements(
    placed: list[tuple[sectors.Placement, bool]], spec: TaskSpec, picks: Picks
) -> Coverage:
    found = sectors.coverage(placed, spec)
    return Coverage(spec, [each.state for each in found], [each.photos for each in found], picks)


def _picks(photos: QuerySet[Photo]) -> dict[tuple[UUID, str | None], Picks]:
    """By task and period. The period None stands for all."""
    kind = Case(
        When(FROM_ABOVE, then=Value("above")),
        When(lat=None, then=Value("unplaced")),
        default=Value("placed"),
    )
    selected = photos.filter(outcome=Outcome.SELECTED, is_hidden=False).order_by()
    rows = selected.values_list("task", "period", kind, "unverified").distinct()
    picks: dict[tuple[UUID, str | None], Picks] = defaultdict(Picks)
    for task_id, period, name, unverified in rows:
        for key in ((task_id, period), (task_id, None)):
            is_sure = picks[key].any_verified_above or (name == "above" and not unverified)
            picks[key] = Picks(picks[key].kinds | {name}, is_sure)
    return picks


def _placements(photos: QuerySet[Photo]) -> Placements:
    """What `sectors.coverage` takes, for each task and period."""
    columns = ("task", "period", "sector", "other_sectors", "band", "unverified")
    groups = showing_a_side(photos).values_list(*columns).annotate(Count("pk"))
    placed: Placements = defaultdict(list)
    for task_id, period, sector, others, band, unverified, count in groups:
        spot = sectors.Placement(sector, band, also=tuple(others))
        placed[task_id, period] += [(spot, not unverified)] * count
    return placed


def standoff_m(spec: TaskSpec) -> float:
    """Where guidance sends people, kept within the task's distance limits."""
    wanted = spec.standoff_m or max(DEFAULT_STANDOFF_M, 1.2 * (spec.min_distance_m or 0))
    return min(max(wanted, spec.min_distance_m or 0), spec.radius_m or wanted)
