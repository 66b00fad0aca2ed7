"""What there is to photograph: a point's sectors, a footprint's walls, a line's stretches on
either hand, or a station's one view. Whatever its kind, a side's number is called its `sector`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from selection.arrays import Floats
from selection.geo import turn_deg
from selection.plane import XY, Plane, Point
from selection.shapes import Shape, Station
from selection.task import DEFAULT_STANDOFF_M, TaskError, TaskSpec
from selection.wording import metres

STRETCH_PER_STANDOFF = 1.25  # What a phone's frame takes in.
SHORTEST_STRETCH_M = 10
# After an edit, a side is the same one if it has turned and moved less than this.
SAME_SIDE_DEG, SAME_SIDE_M = 30, 5
LABEL_AWAY_M = 1000  # A label may be at a gate, but this far from its shape it is a slip.


class SideKind(StrEnum):
    SECTOR = "sector"
    WALL = "wall"
    STRETCH = "stretch"
    VIEW = "view"


@dataclass(frozen=True, slots=True)
class Side:
    """`bearing_deg` points outward, to where a camera stands. The outside is on the left from
    `start` to `end`, which are in metres, and are one point for a sector or a view."""

    sector: int
    bearing_deg: float
    start: XY = (0, 0)
    end: XY = (0, 0)
    along_m: tuple[float, float] | None = None  # A stretch's ends, from the start of its line.

    @property
    def middle(self) -> XY:
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    @property
    def length_m(self) -> float:
        return math.dist(self.start, self.end)

    def distance_m(self, point: XY) -> float:
        (x, y), (east, north) = self.start, np.subtract(self.end, self.start)
        along = ((point[0] - x) * east + (point[1] - y) * north) / (self.length_m**2 or 1)
        along = min(max(along, 0), 1)
        return math.dist(point, (x + along * east, y + along * north))


@dataclass(frozen=True, eq=False)
class Sides:
    """A task's sides in the order of their numbers. `plane` is centred on its label point."""

    kind: SideKind
    plane: Plane
    each: tuple[Side, ...]

    def __len__(self) -> int:
        return len(self.each)

    def __iter__(self) -> Iterator[Side]:
        return iter(self.each)

    def __getitem__(self, sector: int) -> Side:
        return self.each[sector]

    @cached_property
    def segments(self) -> Floats:
        """(n, 2, 2): each side's start and end."""
        return np.array([(side.start, side.end) for side in self], dtype=np.float64)

    def at(self, bearing_deg: float) -> Side:
        """The side that faces nearest that way. Of two sectors, the one farther clockwise."""
        if self.kind is SideKind.SECTOR:
            return self[int(bearing_deg * len(self) / 360 + 0.5) % len(self)]
        return min(self, key=lambda side: turn_deg(side.bearing_deg, bearing_deg))

    def same_as(self, before: "Sides") -> dict[int, int]:
        """For each side that an edit has kept, the number that it had `before`."""
        if self.kind is not before.kind:
            return {}
        if self.kind in (SideKind.SECTOR, SideKind.VIEW):
            return {side.sector: before.at(side.bearing_deg).sector for side in self}
        in_place = {new.sector: old.sector for new in self if (old := self._lies_on(new, before))}
        is_alike = len(self) == len(before) and all(map(_face_alike, self, before))
        if is_alike and len(in_place) < len(self):  # It was moved or resized as a whole.
            return {side.sector: side.sector for side in self}
        return in_place

    def _lies_on(self, side: Side, before: "Sides") -> Side | None:
        middle = before.plane.xy(*self.plane.point(*side.middle))
        alike = (old for old in before if _face_alike(side, old))
        near = (old for old in alike if old.distance_m(middle) < SAME_SIDE_M)
        return min(near, key=lambda old: old.distance_m(middle), default=None)


def _face_alike(first: Side, second: Side) -> bool:
    return turn_deg(first.bearing_deg, second.bearing_deg) < SAME_SIDE_DEG


def sides_of(task: TaskSpec) -> Sides:
    origin = task.target or (0, 0)
    if task.station:
        return _view(origin, task.station)
    if task.shape is None:
        return _sectors(origin, sectors_round_a_point(task.angle_interval_deg))
    if task.shape.is_footprint:
        return walls_of(origin, task.shape)
    return _stretches(origin, task.shape, task.standoff_m or DEFAULT_STANDOFF_M)


def sectors_round_a_point(angle_interval_deg: float) -> int:
    """An interval that does not divide 360 is stretched to the nearest one that does."""
    return max(1, round(360 / angle_interval_deg))


def _view(origin: Point, station: Station) -> Sides:
    plane = Plane(origin)
    spot = plane.xy(*station.position)
    return Sides(SideKind.VIEW, plane, (Side(0, (station.heading_deg + 180) % 360, spot, spot),))


@lru_cache(maxsize=256)
def _sectors(origin: Point, count: int) -> Sides:
    return Sides(SideKind.SECTOR, Plane(origin), _slices(count))


@lru_cache
def _slices(count: int) -> tuple[Side, ...]:
    return tuple(Side(sector, sector * 360 / count) for sector in range(count))


@lru_cache(maxsize=8192)  # An import asks twice for each.
def walls_of(origin: Point, footprint: Shape) -> Sides:
    from selection.walls import main_walls, outward_deg  # Loads Shapely.

    plane = Plane(origin)
    walls = (wall for ring in footprint.outlines(plane) for wall in main_walls(ring))
    sides = (Side(sector, outward_deg(wall), *wall) for sector, wall in enumerate(walls))
    return Sides(SideKind.WALL, plane, tuple(sides))


@lru_cache(maxsize=256)
def _stretches(origin: Point, line: Shape, standoff_m: float) -> Sides:
    """Out along the left hand, and back along the right."""
    from selection.walls import outward_deg, stretches

    plane, wanted_m = Plane(origin), max(STRETCH_PER_STANDOFF * standoff_m, SHORTEST_STRETCH_M)
    left = [piece for part in stretches(line.outlines(plane), wanted_m) for piece in part]
    marks_m = list(accumulate((math.dist(*piece) for piece in left), initial=0.0))
    out = [(piece, (marks_m[at], marks_m[at + 1])) for at, piece in enumerate(left)]
    back = [((end, start), along_m) for (start, end), along_m in reversed(out)]
    sides = (
        Side(sector, outward_deg(piece), *piece, along_m)
        for sector, (piece, along_m) in enumerate(out + back)
    )
    return Sides(SideKind.STRETCH, plane, tuple(sides))


def check_place(task: TaskSpec) -> None:
    """Raises TaskError. These checks cost too much to repeat whenever a stored task is loaded."""
    if task.shape and task.target and (away_m := task.distance_m(task.target)) > LABEL_AWAY_M:
        problem = f"lies {metres(away_m)} from lat and lon; GeoJSON puts the longitude first"
        raise TaskError("shape", problem)
    count = len(sides_of(task))
    for name, numbers in (("sides_off", task.sides_off), ("party_walls", task.party_walls)):
        if numbers and numbers[-1] >= count:
            raise TaskError(name, f"there is no side {numbers[-1]}; they run from 0 to {count - 1}")
