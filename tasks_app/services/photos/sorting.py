"""Finds which of a campaign's tasks a photo shows, from where it stood and where it looked."""

import math
from collections.abc import Sequence
from functools import cached_property
from uuid import UUID

import numpy as np
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Abs, Coalesce, Degrees, Greatest, Radians, Sin
from django.db.models.lookups import LessThanOrEqual
from numpy.typing import NDArray

from selection.arrays import Floats
from selection.geo import east_north
from selection.prefilter import judge
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from tasks_app.models import Campaign, Task
from tasks_app.models.task import DEFAULT_STANDOFF_M, RING_PER_STANDOFF

# A task with no radius takes photos from this far, or from a few times its stand-off.
DEFAULT_REACH_M = 500.0
REACH_PER_STANDOFF = 3.0
# No degree of latitude is shorter.
DEGREE_M = 110_500

COMPASS_ERROR_DEG = 20
SUBJECT_HALF_WIDTH_M = 8
# A fix this coarse is from masts or Wi-Fi, and cannot tell neighbours apart.
VAGUE_FIX_M = 60

# Costs are negative logarithms of likelihood, so a difference of 1 is odds of about 3 to 1.
WILD_COMPASS_COST = 3.5
GUIDED_BONUS = 1.0
SAME_PLACE_COST = 0.02

_USUAL_M = Greatest(
    Coalesce("standoff_m", float(DEFAULT_STANDOFF_M)), Coalesce("min_distance_m", 0.0)
)
_REACH_M = Coalesce("radius_m", Greatest(_USUAL_M * REACH_PER_STANDOFF, DEFAULT_REACH_M))


class Sorter:
    """Some tasks' places as arrays, to sort any number of photos against."""

    def __init__(self, tasks: QuerySet[Task]) -> None:
        tasks = tasks.order_by("created_at", "pk")
        rows = list(tasks.values_list("pk", "lat", "lon", _REACH_M, _USUAL_M))
        self._ids: list[UUID] = [row[0] for row in rows]
        columns = np.array([row[1:] for row in rows], dtype=np.float64).reshape(-1, 4)
        self._places, self._reach_m, self._usual_m = columns[:, :2], columns[:, 2], columns[:, 3]

    def likeliest(self, record: PhotoRecord, guided_to: str | None) -> list[UUID]:
        """The tasks at the likeliest place. Empty when none fits, or nothing tells them apart."""
        guided = self._index_of.get(guided_to or "")
        if record.position is None:
            return [] if guided is None else [self._ids[guided]]
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        near, distance_m, bearing_deg = self._within_reach(record.position, error_m)
        if not len(near):
            return []
        if error_m > VAGUE_FIX_M and guided is not None and guided in near:
            return [self._ids[guided]]
        costs = _distance_costs(error_m, distance_m, self._usual_m[near], near == guided)
        costs += _direction_costs(record, error_m, distance_m, bearing_deg)
        if error_m > VAGUE_FIX_M:
            rivals = near[distance_m <= distance_m.min() + error_m]
            if len(np.unique(self._places[rivals], axis=0)) > 1:
                return []
        order = np.argsort(costs, kind="stable")
        return [self._ids[at] for at in near[order][costs[order] <= costs.min() + SAME_PLACE_COST]]

    def reaches(self, record: PhotoRecord) -> bool:
        """False only for a position that is far from every task."""
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        return record.position is None or bool(len(self._within_reach(record.position, error_m)[0]))

    def _within_reach(
        self, position: tuple[float, float], error_m: float
    ) -> tuple[NDArray[np.intp], Floats, Floats]:
        """The tasks that reach this position, with the distance and the bearing to each."""
        limit_m = self._reach_m + error_m
        lats, lons = self._places.T
        near = np.flatnonzero(abs(lats - position[0]) * DEGREE_M <= limit_m)
        # No way there is shorter than the straight line to the task's meridian.
        across = np.sin(np.radians(lons[near] - position[1])) * np.cos(np.radians(position[0]))
        near = near[np.degrees(abs(across)) * DEGREE_M <= limit_m[near]]
        east, north = east_north(position, self._places[near]).T
        distance_m = np.hypot(east, north)
        fits = distance_m <= limit_m[near]
        return near[fits], distance_m[fits], np.degrees(np.arctan2(east, north))[fits]

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {str(task_id): at for at, task_id in enumerate(self._ids)}


def could_show(task: Task) -> Q:
    """A cheap filter that keeps every photo within the task's reach, and some beyond it."""
    reach_m = Task.objects.values_list(_REACH_M, flat=True).get(pk=task.pk)
    north_m = Abs(F("lat") - task.lat) * DEGREE_M
    across = Sin(Radians(F("lon") - task.lon)) * math.cos(math.radians(task.lat))
    error_m = Greatest(Coalesce("accuracy_m", 0.0), TYPICAL_GPS_ERROR_M)
    apart_m = Greatest(north_m, Degrees(Abs(across)) * DEGREE_M)
    return Q(lat__isnull=False) & Q(LessThanOrEqual(apart_m - error_m, reach_m))


def task_for(
    campaign: Campaign,
    record: PhotoRecord,
    current: Task | None = None,
    guided_to: str | None = None,
) -> Task | None:
    """None leaves the photo in the campaign's tray."""
    # Closed tasks are among them, or their late photos would go to the building next door.
    tasks = campaign.tasks.all()
    if record.lat is None:
        tasks = tasks.filter(pk=guided_to) if guided_to else tasks.none()
    else:
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        north_m = Abs(F("lat") - record.lat) * DEGREE_M
        tasks = tasks.alias(beyond_m=north_m - _REACH_M).filter(beyond_m__lte=error_m)
    ids = Sorter(tasks).likeliest(record, guided_to)
    found = Task.objects.in_bulk(ids)
    return _taker([found[each] for each in ids if each in found], record, current)


def _distance_costs(
    error_m: float, distance_m: Floats, usual_m: Floats, is_guided: NDArray[np.bool_]
) -> Floats:
    """A nearer target is likelier, as it hides those behind it."""
    costs: Floats = np.log(distance_m + error_m) + np.log(np.maximum(distance_m / usual_m, 1))
    # For someone who stands where they were sent, a nearer neighbour means nothing.
    costs[is_guided & (distance_m <= RING_PER_STANDOFF * usual_m + error_m)] = costs.min()
    return costs - GUIDED_BONUS * is_guided


def _direction_costs(
    record: PhotoRecord, error_m: float, distance_m: Floats, bearing_deg: Floats
) -> Floats:
    """Nearer the line of sight is likelier."""
    if (heading_deg := heading_of(record)) is None:
        return np.zeros_like(distance_m)
    # Up close, the subject fills a wide angle, and a small GPS error turns the bearing far.
    parallax_deg = np.degrees(np.arctan2(np.hypot(error_m, SUBJECT_HALF_WIDTH_M), distance_m))
    spread_deg = np.hypot(COMPASS_ERROR_DEG, parallax_deg)
    turn_deg = (bearing_deg - heading_deg + 180) % 360 - 180
    astray = np.minimum((turn_deg / spread_deg) ** 2 / 2, WILD_COMPASS_COST)
    return np.asarray(np.log(spread_deg) + astray)


def _taker(tasks: Sequence[Task], record: PhotoRecord, current: Task | None) -> Task | None:
    """Of tasks at one place, such as one for each day, the first whose terms the photo meets."""
    takers = [task for task in tasks if task == current or _was_open(task, record)]
    if len(takers) > 1:
        takers.sort(key=lambda task: (bool(judge(record, task.spec()).failed), task != current))
    return takers[0] if takers else None


def _was_open(task: Task, record: PhotoRecord) -> bool:
    if task.closed_at is None:
        return True
    return record.taken_at is not None and record.taken_at <= task.closed_at
