"""Sends each volunteer to the nearest side that still needs a photo and has no one going to it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from selection import sectors
from selection.geo import Point, bearing_and_distance, destination, east_north
from tasks_app.access import Scope
from tasks_app.models import Campaign, SectorClaim, SectorReport, Task, Volunteer
from tasks_app.models.task import DEFAULT_STANDOFF_M, taking_photos_now
from tasks_app.services.guiding.needs import Needs, needs_of
from tasks_app.services.results import coverage

CLAIM_LIFE = timedelta(minutes=5)  # Plus the walk there, up to LONGEST_WALK.
LONGEST_WALK = timedelta(minutes=15)
WALKING_M_PER_S = 1.2
# People are sent twice as far for each step up in priority.
PRIORITY_REACH = 2.0
# Added to every distance, so that priorities and reports also tell apart spots close at hand.
SETTING_OUT_M = 20
# Another spot must be this much better than the one they hold, or GPS noise would flip them.
LOYALTY = 1.7
REPORT_PENALTY = 2.0
TASKS_AT_ONCE = 16
LONGEST_ROUTE = 16


class State(StrEnum):
    GO = "go"
    NO_POSITION = "no_position"
    CHECKING = "checking"  # All that is left has a photo of theirs on its way.
    UNREACHABLE = "unreachable"  # They said that they cannot get to what is left.
    COMPLETE = "complete"
    CLOSED = "closed"


@dataclass(frozen=True)
class Spot:
    """Where to stand for one sector."""

    needs: Needs
    sector: int

    @property
    def bearing_deg(self) -> float:
        return sectors.sector_bearing_deg(self.sector, self.needs.spec)

    @property
    def point(self) -> Point:
        task = self.needs.task
        standoff_m = coverage.standoff_m(self.needs.spec)
        return destination((task.lat, task.lon), self.bearing_deg, standoff_m)

    @property
    def within_m(self) -> float:
        """Anyone this close to the point stands in the sector."""
        half_width = min(math.pi / sectors.sector_count(self.needs.spec), math.pi / 6)
        return 0.85 * coverage.standoff_m(self.needs.spec) * math.sin(half_width)

    @property
    def crowd(self) -> int:
        """How many others are going there, plus one if this volunteer has tried it in vain."""
        return self.needs.others_going[self.sector] + (self.sector in self.needs.tried)

    def distance_m(self, position: Point) -> float:
        return bearing_and_distance(position, self.point)[1]

    def is_held_by(self, claim: SectorClaim | None) -> bool:
        return bool(claim and (claim.task_id, claim.sector) == (self.needs.task.pk, self.sector))


@dataclass(frozen=True)
class Guidance:
    """`route` starts with the claimed spot; the rest is for carrying on with no signal."""

    state: State
    needs: Needs | None = None
    route: list[Spot] = field(default_factory=list)
    expires_at: datetime | None = None


def guide(
    volunteer: Volunteer, scope: Scope, position: Point | None, chosen: UUID | None = None
) -> Guidance:
    """Keeps to the `chosen` task for as long as it has a side left for them."""
    if chosen and (task := tasks_of(scope).filter(pk=chosen).first()):
        found = _guide_within(volunteer, task, position)
        if found.state in (State.GO, State.NO_POSITION):
            return found
    return _guide_within(volunteer, scope, position)


def _guide_within(volunteer: Volunteer, scope: Scope, position: Point | None) -> Guidance:
    """Most calls confirm the claim that is held, and those write nothing and wait for no one."""
    found, claim = _look(volunteer, scope, position)
    if found.expires_at or not (found.route or claim):
        return found
    with transaction.atomic():
        _take_turn(scope)
        found, _claim = _look(volunteer, scope, position)
        if not found.route or position is None:
            release(volunteer)
            return found
        spot = found.route[0]
        walk = timedelta(seconds=spot.distance_m(position) / WALKING_M_PER_S)
        expires_at = timezone.now() + CLAIM_LIFE + min(walk, LONGEST_WALK)
        values = {"task": spot.needs.task, "sector": spot.sector, "expires_at": expires_at}
        SectorClaim.objects.update_or_create(volunteer=volunteer, defaults=values)
    return Guidance(found.state, found.needs, found.route, expires_at)


def release(volunteer: Volunteer) -> None:
    SectorClaim.objects.filter(volunteer=volunteer).delete()


@transaction.atomic
def report_unreachable(volunteer: Volunteer, task: Task, bearing_deg: float | None) -> None:
    """None reports every side. Safe to repeat: each volunteer reports a sector once."""
    _take_turn(task)
    spec = task.spec()
    for sector in _sectors_at(task, bearing_deg):
        middle_deg = sectors.sector_bearing_deg(sector, spec)
        SectorReport.objects.get_or_create(volunteer=volunteer, task=task, bearing_deg=middle_deg)


def take_back_report(volunteer: Volunteer, task: Task, bearing_deg: float | None) -> None:
    spec, meant = task.spec(), _sectors_at(task, bearing_deg)
    theirs = volunteer.reports.filter(task=task)
    ids = [each.pk for each in theirs if sectors.sector_at(each.bearing_deg, spec) in meant]
    theirs.filter(pk__in=ids).delete()
    release(volunteer)  # Their claim on another side would keep them from this one.


def take_back_reports(volunteer: Volunteer, scope: Scope) -> None:
    volunteer.reports.filter(task__in=tasks_of(scope)).delete()


def _sectors_at(task: Task, bearing_deg: float | None) -> list[int]:
    spec = task.spec()
    if bearing_deg is None:
        return list(range(sectors.sector_count(spec)))
    return [sectors.sector_at(bearing_deg, spec)]


def tasks_of(scope: Scope) -> QuerySet[Task]:
    return scope.tasks.all() if isinstance(scope, Campaign) else Task.objects.filter(pk=scope.pk)


def _take_turn(scope: Scope) -> None:
    """Locks one row for a whole campaign. SQLite's transactions already take turns."""
    if isinstance(scope, Task) and scope.campaign:
        scope = scope.campaign
    list(type(scope).objects.filter(pk=scope.pk).select_for_update(no_key=True).values_list("pk"))


def _look(
    volunteer: Volunteer, scope: Scope, position: Point | None
) -> tuple[Guidance, SectorClaim | None]:
    """`expires_at` is set when their claim is still the best spot."""
    claim = SectorClaim.objects.filter(volunteer=volunteer, expires_at__gt=timezone.now()).first()
    seen: list[Needs] = []
    ranked: list[tuple[tuple[int, float], Spot]] = []
    for batch, least_cost in _likeliest_first(scope, position, claim):
        # No task farther out can beat a free spot that costs less than getting to it.
        if ranked and ranked[0][0] <= (0, least_cost):
            break
        seen += (found := needs_of(batch, volunteer))
        spots = [Spot(needs, sector) for needs in found for sector in sorted(needs.open_to_them)]
        if position is None:
            if spots:
                return Guidance(State.NO_POSITION, spots[0].needs), None
            continue
        ranked += [(_rank(spot, position, claim), spot) for spot in spots]
        ranked.sort(key=lambda pair: pair[0])
    if not ranked:
        return _nothing_to_do(scope, seen, volunteer), claim
    best = ranked[0][1]
    expires_at = claim.expires_at if claim and best.is_held_by(claim) else None
    return Guidance(State.GO, best.needs, _route([spot for _, spot in ranked]), expires_at), claim


def _rank(spot: Spot, position: Point, claim: SectorClaim | None) -> tuple[int, float]:
    cost = _cost(spot.distance_m(position), spot.needs.task.priority)
    cost *= 1 + REPORT_PENALTY * min(spot.needs.others_barred[spot.sector], 3)
    return spot.crowd, cost / LOYALTY if spot.is_held_by(claim) else cost


def _cost(distance_m: float, priority: int) -> float:
    return float((distance_m + SETTING_OUT_M) / PRIORITY_REACH**priority)


def _likeliest_first(
    scope: Scope, position: Point | None, claim: SectorClaim | None
) -> Iterator[tuple[list[Task], float]]:
    """The open tasks in batches, each with the least that any spot from there on can cost."""
    fields = ("pk", "lat", "lon", "priority", "standoff_m", "min_distance_m")
    open_tasks = taking_photos_now(tasks_of(scope))
    unfinished = list(open_tasks.exclude(coverage.KNOWN_COMPLETE).values_list(*fields))
    rows = unfinished or list(open_tasks.values_list(*fields))
    places = [row[1:3] for row in rows]
    away_m = np.hypot(*east_north(position, places).T) if position else np.zeros(len(rows))
    costs = {}
    for (pk, _, _, priority, standoff_m, least_m), distance_m in zip(rows, away_m, strict=True):
        farthest_spot_m = max(standoff_m or DEFAULT_STANDOFF_M, 2 * (least_m or 0))
        costs[pk] = _cost(max(distance_m - farthest_spot_m, 0), priority)
    if claim and claim.task_id in costs:
        costs[claim.task_id] /= LOYALTY
    # With all of them finished, the nearest is enough to show.
    ids = sorted(costs, key=costs.__getitem__)[: None if unfinished else 1]
    start, size = 0, TASKS_AT_ONCE
    while batch := ids[start : start + size]:
        tasks = Task.objects.select_related("current_run").in_bulk(batch)
        yield [tasks[pk] for pk in batch if pk in tasks], costs[batch[0]]
        start, size = start + size, min(2 * size, 500)


def _route(ranked: list[Spot]) -> list[Spot]:
    """From the best spot on to the nearest free one each time, a task at a time."""
    route = ranked[:1]
    for task in dict.fromkeys(spot.needs.task for spot in ranked):
        rest = [spot for spot in ranked[1:] if spot.needs.task == task and not spot.crowd]
        while rest and len(route) < LONGEST_ROUTE:
            here = route[-1].point
            route.append(min(rest, key=lambda spot: spot.distance_m(here)))
            rest.remove(route[-1])
        if len(route) == LONGEST_ROUTE:
            break
    return route


def _nothing_to_do(scope: Scope, seen: list[Needs], volunteer: Volunteer) -> Guidance:
    if not seen:
        own = needs_of([scope], volunteer)[0] if isinstance(scope, Task) else None
        return Guidance(State.CLOSED, own)
    for needs in seen:
        if needs.wanted & needs.just_taken:
            return Guidance(State.CHECKING, needs)
    unfinished = next((needs for needs in seen if needs.wanted), None)
    return Guidance(State.UNREACHABLE if unfinished else State.COMPLETE, unfinished or seen[0])
