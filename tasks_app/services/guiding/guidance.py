"""Sends each volunteer to the nearest side that still needs a photo and has no one going to it."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from selection.geo import Point
from selection.sides import SideKind
from tasks_app.access import Scope, holder_of, tasks_in
from tasks_app.models import SectorClaim, SectorReport, Task, Volunteer
from tasks_app.models.guidance import FIRST_GAP, KeepOutArea
from tasks_app.services.guiding import likeliest
from tasks_app.services.guiding.needs import Needs, needs_of
from tasks_app.services.guiding.planning import Errand, Planner, Stop

CLAIM_LIFE = timedelta(minutes=5)  # Plus the walk there, up to LONGEST_WALK.
LONGEST_WALK = timedelta(minutes=15)
WALKING_M_PER_S = 1.2


class State(StrEnum):
    GO = "go"
    NO_POSITION = "no_position"
    CHECKING = "checking"  # All that is left has a photo of theirs on its way.
    UNREACHABLE = "unreachable"  # They cannot get to what is left.
    COMPLETE = "complete"
    CLOSED = "closed"


@dataclass(frozen=True)
class Guidance:
    """`route` starts with the claimed spot; the rest is for carrying on with no signal."""

    state: State
    needs: Needs | None = None
    route: list[Stop] = field(default_factory=list)
    expires_at: datetime | None = None
    keep_out: list[KeepOutArea] = field(default_factory=list)


def guide(
    volunteer: Volunteer, scope: Scope, position: Point | None, chosen: UUID | None = None
) -> Guidance:
    """Keeps to the `chosen` task for as long as it has a side left for them."""
    planner = Planner(scope, position) if position else None
    found = None
    if chosen and (task := tasks_in(scope).filter(pk=chosen).first()):
        found = _guide_within(volunteer, task, planner)
    if found is None or found.state not in (State.GO, State.NO_POSITION):
        found = _guide_within(volunteer, scope, planner)
    if planner is None:
        return replace(found, keep_out=list(KeepOutArea.objects.applying_to(scope)))
    route = planner.route_from(found.route[0]) if found.route else []
    # Someone may want another shot at a post that is covered, and is never led off it.
    if (
        isinstance(scope, Task)
        and scope.station
        and found.state in (State.CHECKING, State.COMPLETE)
    ):
        post = found.needs and planner.stop_for(Errand(found.needs, 0))
        route = [post] if post else []
    return replace(found, route=route, keep_out=planner.areas_near(route))


def _guide_within(volunteer: Volunteer, scope: Scope, planner: Planner | None) -> Guidance:
    """Most calls confirm the claim that is held, and those write nothing and wait for no one."""
    found, claim = _look(volunteer, scope, planner)
    if found.expires_at or not (found.route or claim):
        return found
    with transaction.atomic():
        _take_turn(scope)
        if not found.route or _is_taken_meanwhile(found.route[0].errand, volunteer):
            found, _claim = _look(volunteer, scope, planner)
        if not found.route:
            release(volunteer)
            return found
        stop = found.route[0]
        walk = timedelta(seconds=stop.way.length_m / WALKING_M_PER_S)
        expires_at = timezone.now() + CLAIM_LIFE + min(walk, LONGEST_WALK)
        task, sector = stop.errand.needs.task, stop.errand.sector
        values = {"task": task, "sector": sector, "expires_at": expires_at}
        SectorClaim.objects.update_or_create(volunteer=volunteer, defaults=values)
    return replace(found, expires_at=expires_at)


def _is_taken_meanwhile(errand: Errand, volunteer: Volunteer) -> bool:
    """By another volunteer's claim, or by the task's deletion."""
    task = errand.needs.task
    claims = task.claims.filter(sector=errand.sector, expires_at__gt=timezone.now())
    others = set(claims.values_list("volunteer", flat=True)) - {volunteer.pk}
    is_gone = not Task.objects.filter(pk=task.pk).exists()
    return is_gone or not others <= errand.needs.going[errand.sector]


def release(volunteer: Volunteer) -> None:
    SectorClaim.objects.filter(volunteer=volunteer).delete()


@transaction.atomic
def report_unreachable(
    volunteer: Volunteer, task: Task, bearing_deg: float | None, sector: int | None = None
) -> None:
    """With neither, every side is reported. Safe to repeat: each volunteer reports a side once."""
    _take_turn(task)
    (needs,) = needs_of([task], volunteer)
    for each in _sectors_meant(needs, bearing_deg, sector):
        is_numbered = needs.sides.kind is not SideKind.SECTOR or each in needs.gaps
        SectorReport.objects.get_or_create(
            volunteer=volunteer,
            task=task,
            bearing_deg=needs.bearing_deg(each),
            sector=each if is_numbered else None,
        )


def take_back_report(
    volunteer: Volunteer, task: Task, bearing_deg: float | None, sector: int | None = None
) -> None:
    (needs,) = needs_of([task], volunteer)
    meant, theirs = _sectors_meant(needs, bearing_deg, sector), volunteer.reports.filter(task=task)
    ids = [each.pk for each in theirs if each.side(needs.spec) in meant]
    theirs.filter(pk__in=ids).delete()
    release(volunteer)  # Their claim on another side would keep them from this one.


def _sectors_meant(needs: Needs, bearing_deg: float | None, sector: int | None) -> list[int]:
    every = [*range(len(needs.sides)), *needs.gaps]
    # A point's bearing outlives a new interval, and its sector's number does not.
    is_slice = needs.sides.kind is SideKind.SECTOR and (sector or 0) < FIRST_GAP
    if bearing_deg is not None and (is_slice or sector is None):
        return [needs.sides.at(bearing_deg).sector]
    if sector is None:
        return [each for each in every if each not in needs.spec.not_needed]
    return [sector] if sector in every else []


def take_back_reports(volunteer: Volunteer, scope: Scope) -> None:
    volunteer.reports.filter(task__in=tasks_in(scope)).delete()


def _take_turn(scope: Scope) -> None:
    """Locks one row for a whole campaign. SQLite's transactions already take turns."""
    scope = holder_of(scope)
    list(type(scope).objects.filter(pk=scope.pk).select_for_update(no_key=True).values_list("pk"))


def _look(
    volunteer: Volunteer, scope: Scope, planner: Planner | None
) -> tuple[Guidance, SectorClaim | None]:
    """`route` has only the best stop. `expires_at` is set when that is the one they hold."""
    claim = SectorClaim.objects.filter(volunteer=volunteer, expires_at__gt=timezone.now()).first()
    position, seen, best = planner.position if planner else None, [], None
    passed_over = likeliest.PassedOver(f"{scope.pk}-{planner and planner.fingerprint}")
    held = claim.task_id if claim else None
    batches = likeliest.in_batches(tasks_in(scope), position, held, passed_over)
    if planner:
        planner.start(claim)
    for batch, least_cost_beyond in batches:
        seen += (found := needs_of(batch, volunteer))
        if planner is None:
            if wanting := next((needs for needs in found if needs.open_to_them), None):
                return Guidance(State.NO_POSITION, wanting), None
        elif best := planner.best_among(found, least_cost_beyond):
            break
    if planner:
        best = best or planner.best_among([], math.inf)
        passed_over.add([needs.task.pk for needs in seen if planner.has_no_way_to(needs)])
    if best is None:
        return _nothing_to_do(scope, seen, volunteer, passed_over), claim
    expires_at = claim.expires_at if claim and best.errand.is_held_by(claim) else None
    return Guidance(State.GO, best.errand.needs, [best], expires_at), claim


def _nothing_to_do(
    scope: Scope, seen: list[Needs], volunteer: Volunteer, passed_over: likeliest.PassedOver
) -> Guidance:
    if not seen:
        own = needs_of([scope], volunteer)[0] if isinstance(scope, Task) else None
        return Guidance(State.CLOSED, own)
    for needs in seen:
        if needs.wanted & needs.just_taken:
            return Guidance(State.CHECKING, needs)
    unfinished = next((needs for needs in seen if needs.wanted), None)
    state = State.UNREACHABLE if unfinished or passed_over.ids() else State.COMPLETE
    return Guidance(state, unfinished or seen[0])
