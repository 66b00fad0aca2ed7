"""Finds which of a campaign's tasks a photo shows, from where it stood and where it looked.

Footprints and lines are told apart by `sightlines`. The likeliest of them then competes with the
points and stations, by its distance and its direction.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np
import shapely
from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Abs, Cast, Coalesce, Degrees, Greatest, Radians, Sin
from django.db.models.lookups import LessThanOrEqual
from numpy.typing import NDArray

from selection.arrays import Floats
from selection.geo import Point, east_north, turn_deg
from selection.plane import Plane, step
from selection.prefilter import judge
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.shapes import Shape
from selection.sight import USUAL_FOV_DEG
from selection.sites import SMALLEST_SITE_M2, is_site
from selection.thresholds import THRESHOLDS
from tasks_app.models import Campaign, Photo, Task
from tasks_app.models.task import DEFAULT_STANDOFF_M, RING_PER_STANDOFF
from tasks_app.services.photos.nearby import least_distance_m
from tasks_app.services.photos.sightlines import FARTHEST_EYE, Outline, Street

# A task with no radius takes photos from this far, or from a few times its stand-off.
DEFAULT_REACH_M = 500.0
REACH_PER_STANDOFF = 3.0
# No degree of latitude is shorter.
DEGREE_M = 110_500
MOST_SHAPES = 48  # The nearest. In a town, they hide the rest.
MOST_RIVALS = 100  # The nearest tasks of any kind. A farther one never beats them all.

COMPASS_ERROR_DEG = 20
SUBJECT_HALF_WIDTH_M = 8
AT_THE_POST_M = 5
BEHIND_DEG = 125  # Wide, as a bad fix can slide far along a street.
OUT_OF_SIGHT_M = 40  # This much farther off than the shape that a photo is in.
LOOKS_AT_THE_GROUND_DEG = -15
# A fix this coarse is from masts or Wi-Fi, and cannot tell neighbours apart.
VAGUE_FIX_M = 60

# Costs are negative logarithms of likelihood, so a difference of 1 is odds of about 3 to 1.
WILD_COMPASS_COST = 3.5
HIDDEN_COST = 2.0
GROUNDS_COST = 2.0  # A site is nearest to everyone on it, whatever they came for.
GUIDED_BONUS = 1.0
SAME_PLACE_COST = 0.02

_USUAL_M = Greatest(
    Coalesce("standoff_m", float(DEFAULT_STANDOFF_M)), Coalesce("min_distance_m", 0.0)
)
_REACH_M = Coalesce("radius_m", Greatest(_USUAL_M * REACH_PER_STANDOFF, DEFAULT_REACH_M))

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class _Rivals:
    """Tasks by their index, each with the metres east and north from the camera to it."""

    at: Indexes
    offsets: Floats

    @property
    def distances_m(self) -> Floats:
        return np.asarray(np.hypot(*self.offsets.T))

    def only(self, kept: NDArray[np.bool_]) -> "_Rivals":
        return _Rivals(self.at[kept], self.offsets[kept])

    def beside(self, others: "_Rivals") -> "_Rivals":
        return _Rivals(np.r_[self.at, others.at], np.r_[self.offsets, others.offsets])


class Sorter:
    """Some tasks' places as arrays, to sort any number of photos against."""

    def __init__(self, tasks: QuerySet[Task]) -> None:
        as_text = Cast("shape", TextField())  # Only the few near a photo are parsed.
        fields = ("pk", as_text, "station", "lat", "lon", "extent_m", _REACH_M, _USUAL_M)
        rows = list(tasks.order_by("created_at", "pk").values_list(*fields))
        self._ids: list[UUID] = [row[0] for row in rows]
        self._shapes: list[str | None] = [None if row[2] else row[1] for row in rows]
        self._outlines: dict[int, Outline] = {}
        self._is_shaped = np.array([bool(each) for each in self._shapes], dtype=np.bool_)
        columns = np.array([row[3:] for row in rows], dtype=np.float64).reshape(-1, 5)
        self._places = columns[:, :2]
        self._extent_m, self._reach_m, self._usual_m = columns[:, 2:].T
        self._facing_deg = np.full(len(rows), np.nan)
        for at, station in enumerate(row[2] for row in rows):
            if station:
                self._places[at], self._extent_m[at] = (station["lat"], station["lon"]), 0
                self._facing_deg[at], self._usual_m[at] = station["heading_deg"], AT_THE_POST_M

    def likeliest(
        self, record: PhotoRecord, guided_to: str | None, *, is_chosen: bool = False
    ) -> list[UUID]:
        """The tasks at the likeliest place. Empty when none fits, or nothing tells them apart.

        `is_chosen` says that the volunteer picked `guided_to` themselves.
        """
        guided = self._index_of.get(guided_to or "")
        if record.position is None:
            return [] if guided is None else [self._ids[guided]]
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        points, shapes, street = self._within_reach(record.position, error_m, guided)
        rivals = points.beside(shapes.only(self._reaches(shapes, error_m)))
        if not len(rivals.at):
            return []
        if guided is not None and guided in rivals.at and (is_chosen or error_m > VAGUE_FIX_M):
            return [self._ids[guided]]
        if error_m > VAGUE_FIX_M:
            close = rivals.at[rivals.distances_m <= rivals.distances_m.min() + error_m]
            if len(np.unique(self._places[close], axis=0)) > 1:
                return []
        is_hidden = np.zeros(len(points.at), dtype=np.bool_)
        if street:
            shapes = self._likeliest_shapes(record, error_m, shapes, street, guided)
            if guided is not None and guided in shapes.at:
                return [self._ids[guided]]
            if not _is_aloft(record):
                is_hidden = street.hides(points.offsets) & (points.at != guided)
        rivals = points.beside(shapes)
        costs = self._costs(record, error_m, rivals, guided)
        costs[: len(is_hidden)] += HIDDEN_COST * is_hidden
        is_on_site = self._are_sites(shapes) & (shapes.distances_m == 0)
        costs[len(is_hidden) :] += GROUNDS_COST * is_on_site
        order = np.argsort(costs, kind="stable")
        best = rivals.at[order][costs[order] <= costs.min() + SAME_PLACE_COST]
        return [self._ids[at] for at in best]

    def reaches(self, record: PhotoRecord) -> bool:
        """False only for a position that is far from every task."""
        if record.position is None:
            return True
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        points, shapes, _ = self._within_reach(record.position, error_m, None)
        return bool(len(points.at) or self._reaches(shapes, error_m).any())

    def indexes_of(self, tasks: Sequence[Task]) -> Indexes:
        found = (self._index_of.get(str(task.pk)) for task in tasks)
        return np.array([at for at in found if at is not None], dtype=np.intp)

    def is_untouched(self, record: PhotoRecord, task_id: UUID | None, changed: Indexes) -> bool:
        """Spares the rays for a photo of a shape, when the changed tasks are all out of sight."""
        current = self._index_of.get(str(task_id))
        if current is None or record.position is None or not self._is_shaped[current]:
            return False
        at = np.r_[current, changed]
        away_m = np.hypot(*Plane(record.position).xy(*self._places[at].T))
        nearest_m = (away_m - self._extent_m[at])[1:].min(initial=np.inf)
        return bool(nearest_m > away_m[0] + OUT_OF_SIGHT_M)

    def _reaches(self, rivals: _Rivals, error_m: float) -> NDArray[np.bool_]:
        return np.asarray(rivals.distances_m <= self._reach_m[rivals.at] + error_m)

    def _within_reach(
        self, position: Point, error_m: float, guided: int | None
    ) -> tuple[_Rivals, _Rivals, Street | None]:
        """The points and stations that reach this position, and the nearest shapes that may."""
        limit_m = self._reach_m + self._extent_m + error_m
        lats, lons = self._places.T
        near = np.flatnonzero(abs(lats - position[0]) * DEGREE_M <= limit_m)
        # No way there is shorter than the straight line to the task's meridian.
        across = np.sin(np.radians(lons[near] - position[1])) * np.cos(np.radians(position[0]))
        near = near[np.degrees(abs(across)) * DEGREE_M <= limit_m[near]]
        shaped, near = near[self._is_shaped[near]], near[~self._is_shaped[near]]
        points = _Rivals(near, east_north(position, self._places[near]))
        points = points.only(self._reaches(points, error_m))
        if not len(shaped):
            return points, _Rivals(shaped, np.zeros((0, 2))), None
        plane = Plane(position)
        least_m = np.hypot(*plane.xy(lats[shaped], lons[shaped])) - self._extent_m[shaped]
        least_m[shaped == guided] = -np.inf
        shaped = np.sort(shaped[least_m.argsort()[:MOST_SHAPES]])
        street = Street(plane, [self._outline(at) for at in shaped])
        return points, _Rivals(shaped, street.nearest_points(np.zeros(2))), street

    def _outline(self, at: int) -> Outline:
        if at not in self._outlines:
            shape = self._shape(at)
            self._outlines[at] = Outline.of(shape, is_site=self._is_site(at, shape))
        return self._outlines[at]

    def _shape(self, at: int) -> Shape:
        return Shape.stored(json.loads(self._shapes[at] or ""))

    def _is_site(self, at: int, shape: Shape) -> bool:
        extent_m = self._extent_m[at]
        if not shape.is_footprint or math.pi * extent_m**2 <= SMALLEST_SITE_M2:
            return False
        plane = Plane(tuple(self._places[at]))
        east_m, north_m = plane.xy(*self._places.T)
        near = np.flatnonzero(self._is_shaped & (np.hypot(east_m, north_m) <= extent_m))
        # Testing the labels first spares parsing all the neighbours of each large building.
        is_held = shapely.intersects_xy(shape.on(plane), east_m[near], north_m[near])
        held = near[is_held & (near != at)]
        return bool(len(held)) and is_site(shape, [self._shape(each) for each in held])

    def _are_sites(self, shapes: _Rivals) -> NDArray[np.bool_]:
        return np.array([self._outline(at).is_site for at in shapes.at], dtype=np.bool_)

    def _likeliest_shapes(
        self,
        record: PhotoRecord,
        error_m: float,
        shapes: _Rivals,
        street: Street,
        guided: int | None,
    ) -> _Rivals:
        """One shape, with any other tasks that have the very same one."""
        fits = self._reaches(shapes, error_m)
        if not fits.any():
            return shapes.only(fits)
        if (aim := _aim_on_the_ground(record)) is not None:
            scores = -np.hypot(*(street.nearest_points(aim) - aim).T)
            scores -= SUBJECT_HALF_WIDTH_M * street.is_site  # A building on it comes first.
        else:
            fov_deg = record.fov_deg or USUAL_FOV_DEG
            seen = street.look(error_m, heading_of(record), fov_deg, is_aerial=_is_aloft(record))
            ring_m = RING_PER_STANDOFF * self._usual_m[shapes.at] + FARTHEST_EYE * error_m
            # A long wall is photographed from far back.
            is_at_hand = shapes.distances_m <= ring_m + self._extent_m[shapes.at]
            # Whoever was sent to a wall shows it, unless their compass rules that out.
            is_possible = seen.is_possible | ~_is_behind(record, shapes)
            if (is_guided := (shapes.at == guided) & fits & is_at_hand & is_possible).any():
                return shapes.only(is_guided)
            scores = seen.scores if seen.scores[fits].any() else -shapes.distances_m
        best = self._shapes[shapes.at[np.where(fits, scores, -np.inf).argmax()]]
        return shapes.only(fits & np.array([self._shapes[at] == best for at in shapes.at]))

    def _costs(
        self, record: PhotoRecord, error_m: float, rivals: _Rivals, guided: int | None
    ) -> Floats:
        distances_m, facing_deg = rivals.distances_m, self._facing_deg[rivals.at]
        costs = _distance_costs(error_m, distances_m, self._usual_m[rivals.at], rivals.at == guided)
        if (heading_deg := heading_of(record)) is None:
            return costs
        bearings_deg = np.degrees(np.arctan2(*rivals.offsets.T))
        # Up close, the subject fills a wide angle, and a small GPS error turns the bearing far.
        parallax_deg = np.degrees(np.arctan2(np.hypot(error_m, SUBJECT_HALF_WIDTH_M), distances_m))
        is_station = ~np.isnan(facing_deg)
        wanted_deg = np.where(is_station, facing_deg, bearings_deg)
        spread_deg = np.hypot(COMPASS_ERROR_DEG, np.where(is_station, 0, parallax_deg))
        astray = (turn_deg(wanted_deg, np.asarray(heading_deg)) / spread_deg) ** 2 / 2
        return np.asarray(costs + np.log(spread_deg) + np.minimum(astray, WILD_COMPASS_COST))

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {str(task_id): at for at, task_id in enumerate(self._ids)}


def could_show(task: Task) -> Q:
    """A cheap filter that keeps every photo within the task's reach, and some beyond it."""
    reach_m = Task.objects.values_list(_REACH_M, flat=True).get(pk=task.pk) + task.extent_m
    north_m = Abs(F("lat") - task.lat) * DEGREE_M
    across = Sin(Radians(F("lon") - task.lon)) * math.cos(math.radians(task.lat))
    error_m = Greatest(Coalesce("accuracy_m", 0.0), TYPICAL_GPS_ERROR_M)
    apart_m = Greatest(north_m, Degrees(Abs(across)) * DEGREE_M)
    return Q(lat__isnull=False) & Q(LessThanOrEqual(apart_m - error_m, reach_m))


def named_in(from_browser: Mapping[str, Any]) -> tuple[str | None, bool]:
    """The task that a phone named, and whether its volunteer chose that themselves."""
    return from_browser.get("task"), bool(from_browser.get("chosen"))


def task_of(photo: Photo, record: PhotoRecord) -> Task | None:
    """Where a photo that was sent to a campaign belongs, given what its sender's phone said."""
    assert photo.campaign is not None
    guided_to, is_chosen = named_in(photo.from_browser)
    return task_for(photo.campaign, record, photo.task, guided_to, is_chosen=is_chosen)


def task_for(
    campaign: Campaign,
    record: PhotoRecord,
    current: Task | None = None,
    guided_to: str | None = None,
    *,
    is_chosen: bool = False,
) -> Task | None:
    """None leaves the photo in the campaign's tray."""
    # Closed tasks are among them, or their late photos would go to the building next door.
    tasks = campaign.tasks.all()
    ids = list(tasks.filter(pk=guided_to).values_list("pk", flat=True)) if guided_to else []
    if record.position:
        error_m = record.accuracy_m or TYPICAL_GPS_ERROR_M
        near = tasks.alias(away_m=least_distance_m(record.position))
        # Beside a pole, that distance can be three times too long.
        near = near.filter(away_m__lte=4 * (_REACH_M + error_m)).order_by("away_m")
        ids += near.values_list("pk", flat=True)[:MOST_RIVALS]
    sorter = Sorter(Task.objects.filter(pk__in=ids))
    likeliest = sorter.likeliest(record, guided_to, is_chosen=is_chosen)
    found = Task.objects.in_bulk(likeliest)
    return _taker([found[each] for each in likeliest if each in found], record, current)


def _is_behind(record: PhotoRecord, rivals: _Rivals) -> NDArray[np.bool_]:
    if (heading_deg := heading_of(record)) is None:
        return np.zeros(len(rivals.at), dtype=np.bool_)
    turns_deg = turn_deg(np.degrees(np.arctan2(*rivals.offsets.T)), np.asarray(heading_deg))
    return np.asarray((turns_deg > BEHIND_DEG) & (rivals.distances_m > 0))


def _is_aloft(record: PhotoRecord) -> bool:
    return record.is_aerial if record.height_m is None else record.height_m >= THRESHOLDS.aerial_m


def _aim_on_the_ground(record: PhotoRecord) -> Floats | None:
    """Metres east and north to the middle of a picture that looks down."""
    if record.pitch_deg is None or record.pitch_deg > LOOKS_AT_THE_GROUND_DEG:
        return None
    if (heading_deg := heading_of(record)) is None and (record.is_aerial or _is_aloft(record)):
        return np.zeros(2)
    if heading_deg is None or record.height_m is None or not _is_aloft(record):
        return None
    ahead_m = record.height_m / math.tan(math.radians(-record.pitch_deg))
    return np.array(step((0, 0), heading_deg, ahead_m))


def _distance_costs(
    error_m: float, distance_m: Floats, usual_m: Floats, is_guided: NDArray[np.bool_]
) -> Floats:
    """A nearer target is likelier, as it hides those behind it."""
    costs: Floats = np.log(distance_m + error_m) + np.log(np.maximum(distance_m / usual_m, 1))
    # For someone who stands where they were sent, a nearer neighbour means nothing.
    costs[is_guided & (distance_m <= RING_PER_STANDOFF * usual_m + error_m)] = costs.min()
    return costs - GUIDED_BONUS * is_guided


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
