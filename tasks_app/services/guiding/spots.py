"""Where to stand for one side: in the open, with the side in sight and, if it can, in the frame."""

import math
from dataclasses import dataclass

import numpy as np

from selection import sight
from selection.arrays import Floats
from selection.geo import Point, bearing_and_distance, destination, wrap_longitude
from selection.plane import XY, Plane, step
from selection.sides import Side, SideKind, Sides
from selection.structure import Gap
from selection.task import TaskSpec
from tasks_app.models import Task
from tasks_app.services.guiding.needs import NEAR_A_GAP_M, Needs, place_of, wanted_sectors
from tasks_app.services.guiding.terrain import Terrain
from tasks_app.services.results import coverage

FRAME_DEG = 0.92 * sight.USUAL_FOV_DEG  # With a little room at either end.
LEAST_STANDOFF_M = 12  # Unless the task says otherwise. From closer, a frame holds one storey.
FARTHEST_M = 80  # From farther, a longer wall's details are lost.
CLOSEST_M = 1.2  # In an alley.
IN_FRONT_M = 4
AT_THE_POST_M = 4
INTO_THE_VIEW_M = 500
LEAST_WITHIN_M, MOST_WITHIN_M = 2, 10
MOST_SIDES_CHECKED = 24  # Each costs a look at the ground. A long line waits until few are left.

# The places that are tried for a wall: shares of the best distance, and degrees off square.
_SHARES = np.array([1.6, 1.3, 1, 0.8, 0.65, 0.5, 0.4, 0.3])
_NARROW_STREETS_M = np.array([1.3, 2, 3, 4, 5.5, 7])
_SLANTS_DEG = np.array([0, 15, -15, 30, -30, 42, -42, 52, -52, 60, -60])
# For a sector: shares of the stand-off, and of half the sector's width.
_SECTOR_SHARES = np.array([1, 0.85, 1.15, 0.7, 1.3, 0.55, 1.5, 0.4, 0.25])
_SECTOR_TURNS = np.array([0, 0.35, -0.35, 0.7, -0.7])


@dataclass(frozen=True)
class Spot:
    """Anyone within `within_m` of `point` is close enough. `fits` is False in a narrow street."""

    point: Point
    face: Point
    within_m: float
    fits: bool = True

    @property
    def heading_deg(self) -> float:
        return bearing_and_distance(self.point, self.face)[0]


def rough_place(needs: Needs, sector: int) -> Point:
    """About where the spot will be, without a look at the ground."""
    if gap := needs.gaps.get(sector):
        return place_of(gap)
    spec, sides, side = needs.spec, needs.sides, needs.sides[sector]
    if spec.station:
        return spec.station.position
    if sides.kind is SideKind.SECTOR:
        return destination(sides.plane.origin, side.bearing_deg, coverage.standoff_m(spec))
    return _point(sides.plane, step(side.middle, side.bearing_deg, IN_FRONT_M))


def spot_for(needs: Needs, sector: int, terrain: Terrain) -> Spot | None:
    """None if there is nowhere to stand."""
    task, spec, sides = needs.task, needs.spec, needs.sides
    if gap := needs.gaps.get(sector):
        return _in_gap(gap, spec, terrain)
    if spec.station:
        post = spec.station.position
        if terrain.is_kept_out(np.array([terrain.plane.xy(*post)]))[0]:
            return None
        return Spot(
            post, destination(post, spec.station.heading_deg, INTO_THE_VIEW_M), AT_THE_POST_M
        )
    if sides.kind is SideKind.SECTOR:
        return _in_sector(spec, sides, sides[sector], terrain)
    return _before_wall(task, spec, sides, sides[sector], terrain)


def sides_with_no_spot(task: Task) -> list[int]:
    """Those that need a photo, but that nobody is sent to, so an editor must see to them."""
    covered = coverage.of_task(task)
    needs = Needs(task, covered, wanted_sectors(covered))
    if len(needs.wanted) > MOST_SIDES_CHECKED:
        return []
    terrain = Terrain(task, (task.lat, task.lon))
    return [each for each in sorted(needs.wanted) if spot_for(needs, each, terrain) is None]


def _in_gap(gap: Gap, spec: TaskSpec, terrain: Terrain) -> Spot | None:
    """Between its two photos, or as near there as is open."""
    place = place_of(gap)
    subject = spec.target or place
    if gap.heading_deg is not None:
        ahead_m = max(bearing_and_distance(place, subject)[1], LEAST_STANDOFF_M)
        subject = destination(place, gap.heading_deg, ahead_m)
    steps_m, bearings_deg = _grid(np.linspace(0, NEAR_A_GAP_M, 9), np.arange(0.0, 360, 30))
    eyes = terrain.plane.xy(*place) + steps_m[:, None] * _ways(bearings_deg)
    if (ground := terrain.ground(eyes)) is None:
        return None
    free = eyes[ground.is_free(eyes) & ~ground.is_closed_in(eyes, (0, 0))].tolist()
    return Spot(_point(terrain.plane, free[0]), subject, LEAST_WITHIN_M) if free else None


def _in_sector(spec: TaskSpec, sides: Sides, side: Side, terrain: Terrain) -> Spot | None:
    """At the stand-off in the sector's middle, or as near that as is open and has a view."""
    target, half_width = sides.plane.origin, min(math.pi / len(sides), math.pi / 2)
    distance_m, turn = coverage.standoff_m(spec), 0.0
    if not terrain.is_open:
        distances_m, turns = _grid(_within_limits(spec, distance_m * _SECTOR_SHARES), _SECTOR_TURNS)
        ways = _ways(side.bearing_deg + np.degrees(turns * half_width))
        eyes = _moved(distances_m[:, None] * ways, sides.plane, terrain.plane)
        middle = terrain.plane.xy(*target)
        is_good = ~terrain.is_kept_out(eyes)
        ground = terrain.ground(np.vstack([eyes, middle]))
        # From far across a town, only the ground at the stand-off is looked at.
        if ground := ground or terrain.ground(eyes[:1], FARTHEST_M):
            is_good &= (
                ground.holds(eyes) & ground.is_free(eyes) & ~ground.is_closed_in(eyes, (0, 0))
            )
            if (has_view := is_good & ground.sees(eyes, middle)).any():
                is_good = has_view
        if not (ground and is_good.any()):
            is_opened = ground and terrain.opens_site_round(middle, ground)
            return _in_sector(spec, sides, side, terrain) if is_opened else None
        best = np.where(is_good, np.hypot(*(eyes - eyes[0]).T), np.inf).argmin()
        distance_m, turn = float(distances_m[best]), float(turns[best])
    point = destination(target, side.bearing_deg + math.degrees(turn * half_width), distance_m)
    room = min((1 - abs(turn)) * half_width, math.pi / 6)
    return Spot(point, target, 0.85 * distance_m * math.sin(room))


def _before_wall(
    task: Task, spec: TaskSpec, sides: Sides, wall: Side, terrain: Terrain
) -> Spot | None:
    eyes, costs, spans_deg = _places_before(wall, spec)
    on_terrain = _moved(np.vstack([eyes, wall.start, wall.end]), sides.plane, terrain.plane)
    ground = terrain.ground(on_terrain)
    if ground is None:
        return None
    free = np.flatnonzero(ground.is_free(on_terrain[:-2]))
    free = free[~ground.is_closed_in(on_terrain[free], (0, 0))]
    if not len(free):
        return None
    bared = on_terrain[-2:] if wall.sector in task.bared_walls else None
    blockers = _moved(
        ground.blockers(on_terrain[[*free, -2, -1]], task.pk, bared), terrain.plane, sides.plane
    )
    if sides.kind is SideKind.WALL:  # The main walls stand in for its outline, as in selection.
        blockers = np.vstack([blockers, sides.segments])
    facing, segment = np.full(len(free), np.nan), sides.segments[[wall.sector]]
    scores = sight.shown(segment, eyes[free], facing, sight.USUAL_FOV_DEG, blockers)[:, 0]
    if scores.max() < sight.SHOWS:
        return None
    best = free[np.where(scores >= sight.SHOWS, costs[free] - 2 * scores, np.inf).argmin()]
    eye = (float(eyes[best, 0]), float(eyes[best, 1]))
    # The middle of the frame is halfway between the wall's ends by angle, not by length.
    to_start, to_end = math.dist(eye, wall.start), math.dist(eye, wall.end)
    x, y = np.average([wall.start, wall.end], axis=0, weights=[to_end, to_start]).tolist()
    within_m = min(max(0.3 * wall.distance_m(eye), LEAST_WITHIN_M), MOST_WITHIN_M)
    fits = bool(spans_deg[best] <= FRAME_DEG)
    return Spot(_point(sides.plane, eye), _point(sides.plane, (x, y)), within_m, fits)


def _places_before(wall: Side, spec: TaskSpec) -> tuple[Floats, Floats, Floats]:
    """(n, 2) places, how far each falls short of the ideal, and the angle that the wall fills."""
    fitting_m = 1.01 * wall.length_m / 2 / math.tan(math.radians(FRAME_DEG / 2))
    best_m = max(min(fitting_m, FARTHEST_M), spec.standoff_m or LEAST_STANDOFF_M)
    wanted_m = np.r_[best_m * _SHARES, _NARROW_STREETS_M]
    distances_m, slants_deg = _grid(_within_limits(spec, wanted_m), _SLANTS_DEG)
    eyes = wall.middle + distances_m[:, None] * _ways(wall.bearing_deg + slants_deg)
    square_m = distances_m * np.cos(np.radians(slants_deg))
    aside_m = distances_m * np.sin(np.radians(slants_deg))
    ends = (
        np.arctan2(aside_m + half, square_m) for half in (wall.length_m / 2, -wall.length_m / 2)
    )
    spans_deg = np.degrees(next(ends) - next(ends))
    too_wide = np.maximum(spans_deg / FRAME_DEG - 1, 0)
    costs = 2 * (too_wide > 0) + too_wide + (slants_deg / 60) ** 2
    costs += 0.5 * abs(np.log(distances_m / best_m))
    kept = square_m >= max(CLOSEST_M, 0.999 * (spec.min_distance_m or 0))
    kept |= square_m == square_m.max()
    return eyes[kept], costs[kept], spans_deg[kept]


def _within_limits(spec: TaskSpec, distances_m: Floats) -> Floats:
    return distances_m.clip(spec.min_distance_m or 0, spec.radius_m or np.inf)


def _grid(firsts: Floats, seconds: Floats) -> tuple[Floats, Floats]:
    return np.repeat(firsts, len(seconds)), np.tile(seconds, len(firsts))


def _ways(bearings_deg: Floats) -> Floats:
    return np.column_stack([np.sin(np.radians(bearings_deg)), np.cos(np.radians(bearings_deg))])


def _moved(points: Floats, origin: Plane, onto: Plane) -> Floats:
    return np.stack(onto.xy(*origin.point(points[..., 0], points[..., 1])), axis=-1)


def _point(plane: Plane, place: XY) -> Point:
    lat, lon = plane.point(*place)
    return lat, wrap_longitude(lon)
