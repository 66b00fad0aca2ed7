"""A patch of ground with what stands on it, and the shortest way across. Places are in metres.

A shortest way bends only at obstacles' outer corners, so A* searches from corner to corner.
"""

import heapq
import math
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from selection import sight
from selection.arrays import Flags, Floats
from selection.party_walls import stands_against
from selection.plane import XY

CLEARANCE_M = 0.4  # Half a person's width. It also closes the cracks between adjoining houses.
PASSING_M = 0.5  # A way passes a corner by this much more.
ALIGNED_M = 1.5  # A wall that strays less than this from a line runs along it.


class Ground:
    """Every footprint that reaches into `bounds` is among `footprints`, with its task."""

    def __init__(
        self, bounds: Floats, footprints: np.ndarray, owners: np.ndarray, keep_out: BaseGeometry
    ) -> None:
        self.bounds = bounds  # (2, 2): the south-west corner, and the north-east one.
        self._footprints, self._owners, self._keep_out = footprints, owners, keep_out
        self._tree = shapely.STRtree(footprints)
        self._in_sight: dict[int, list[int]] = {}

    def holds(self, points: Floats) -> Flags:
        return np.asarray(((points >= self.bounds[0]) & (points <= self.bounds[1])).all(axis=-1))

    def is_free(self, points: Floats) -> Flags:
        return np.asarray(~shapely.intersects_xy(self._blocked, *points.T))

    def is_closed_in(self, points: Floats, outsider: XY) -> Flags:
        """Whether each lies in a court, or behind a cordon, that `outsider` is not in."""
        holes = self._holes_and_blocks[0]
        others = holes[~shapely.contains_xy(holes, *outsider)]
        return np.asarray(shapely.contains_xy(others[:, None], *points.T).any(axis=0))

    def blockers(self, between: Floats, owner: object, bared: Floats | None = None) -> Floats:
        """The edges that may hide these points from each other, but for `owner`'s.

        What stood against the `bared` wall has fallen, and hides nothing.
        """
        near = self._tree.query(shapely.box(*between.min(axis=0), *between.max(axis=0)))
        if bared is not None:
            near = near[~stands_against(self._footprints[near], bared[None])]
        return sight.edges_of(self._footprints[near[self._owners[near] != owner]])

    def owners_round(self, point: XY, depth_m: float) -> set[object]:
        """The tasks whose footprints reach this far from the point on every side."""
        holders = self._tree.query(shapely.Point(point).buffer(depth_m), "within")
        return set(self._owners[holders]) - {None}

    def sees(self, eyes: Floats, target: XY) -> Flags:
        """A footprint that holds the target is what there is to see."""
        eye, footprint = self._tree.query(_lines(target, eyes), "intersects")
        hides = ~shapely.intersects_xy(self._footprints[footprint], *target)
        return ~np.isin(np.arange(len(eyes)), eye[hides])

    def setting_out(self, start: XY, end: XY) -> XY | None:
        """Where a walk to `end` begins. None if `end` is closed in, and they are not.

        GPS often puts people indoors or in a court, so they are moved out to the street.
        """
        if self.is_closed_in(np.array([end]), start)[0]:
            return None
        blocks = self._holes_and_blocks[1]
        return self._out_of(blocks[~shapely.contains_xy(blocks, *end)], start)

    def beside(self, point: XY) -> XY:
        """The nearest place in the open."""
        return self._out_of(self._holes_and_blocks[1], point)

    def way(self, start: XY, end: XY, *, may_leave: bool = False) -> list[XY] | None:
        """Between two places in the open. With `may_leave`, all is open out of bounds."""
        if self._is_clear(start, np.array([end]))[0]:
            return [start, end]
        corners = self._corners[0]
        is_allowed = self.holds(corners) | may_leave
        left_m = np.hypot(*(corners - end).T).tolist()
        sees_end = set(self._seen_from(end))
        queue = [(0.0, 0.0, -1, [start])]
        done = set(np.flatnonzero(~is_allowed).tolist())
        while queue:
            _, walked_m, at, way = heapq.heappop(queue)
            if at in done:
                continue
            if at in sees_end:
                return [*way, end]
            done.add(at)
            for following in self._seen_from(start) if at < 0 else self._seen_from_corner(at):
                if following not in done:
                    x, y = corners[following].tolist()
                    so_far_m = walked_m + math.dist(way[-1], (x, y))
                    step = (so_far_m + left_m[following], so_far_m, following, [*way, (x, y)])
                    heapq.heappush(queue, step)
        return None

    @cached_property
    def _blocked(self) -> BaseGeometry:
        built = shapely.union_all(self._footprints)
        blocked: BaseGeometry = built.buffer(CLEARANCE_M, join_style="mitre", mitre_limit=2)
        if not self._keep_out.is_empty:
            blocked = blocked.union(self._keep_out)
        shapely.prepare(blocked)
        return blocked

    @cached_property
    def _rings(self) -> tuple[np.ndarray, Flags]:
        """Each with the open ground on its right, and whether it is the outside of a block."""
        parts = shapely.get_parts(shapely.orient_polygons(self._blocked))
        rings, part = shapely.get_rings(parts, return_index=True)
        return rings, np.diff(part, prepend=-1) > 0

    @cached_property
    def _holes_and_blocks(self) -> tuple[np.ndarray, np.ndarray]:
        """The courts, and the blocks with their courts filled in."""
        rings, is_outside = self._rings
        polygons = np.asarray(shapely.polygons(rings)) if len(rings) else rings
        return polygons[~is_outside], polygons[is_outside]

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        """(n, 2) places just off each outer corner, and the (n, 2, 2) corners on either side."""
        points, ring = shapely.get_coordinates(self._rings[0], return_index=True)
        starts = np.flatnonzero(ring[:-1] == ring[1:])  # A ring's last point repeats its first.
        is_first = np.diff(ring[starts], prepend=-1) > 0
        befores = starts - 1
        befores[is_first] = starts[np.roll(is_first, -1)]
        arriving, leaving = points[starts] - points[befores], points[starts + 1] - points[starts]
        is_outer = arriving[:, 0] * leaving[:, 1] > arriving[:, 1] * leaving[:, 0]
        outward = _unit(_unit(arriving) - _unit(leaving))
        places = points[starts] + PASSING_M * outward
        kept = is_outer & self.is_free(places)
        return places[kept], np.stack([points[befores], points[starts + 1]], axis=1)[kept]

    def _seen_from_corner(self, at: int) -> list[int]:
        if at not in self._in_sight:
            self._in_sight[at] = self._seen_from(self._corners[0][at], self._corners[1][at])
        return self._in_sight[at]

    def _seen_from(self, eye: XY | Floats, own_neighbours: Floats | None = None) -> list[int]:
        """The corners in plain sight that a line from `eye` grazes. No other is worth going to."""
        corners, neighbours = self._corners
        ways = _unit(corners - eye)
        worth = _grazes(ways, neighbours - corners[:, None])
        if own_neighbours is not None:
            worth &= _grazes(ways, (own_neighbours - eye)[None])
        at = np.flatnonzero(worth)
        return list(at[self._is_clear(eye, corners[at])].tolist())

    def _is_clear(self, start: XY | Floats, ends: Floats) -> Flags:
        return np.asarray(~shapely.intersects(self._blocked, _lines(start, ends)))

    def _out_of(self, blocks: np.ndarray, point: XY) -> XY:
        """Just outside the largest of `blocks` that holds the point, or else the point itself."""
        block = max(blocks[shapely.intersects_xy(blocks, *point)], key=shapely.area, default=None)
        if block is None:
            return point
        edge = np.array(shapely.shortest_line(block.exterior, shapely.Point(point)).coords[:1])
        places = np.vstack([edge + PASSING_M * _unit(edge - point), self._corners[0]])
        places = places[self.is_free(places) & ~shapely.intersects_xy(block, *places.T)]
        x, y = places[np.hypot(*(places - edge).T).argmin()].tolist()
        return x, y


def _lines(start: XY | Floats, ends: Floats) -> np.ndarray:
    return np.asarray(shapely.linestrings(np.stack([np.broadcast_to(start, ends.shape), ends], 1)))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None])


def _grazes(ways: Floats, walls: Floats) -> Flags:
    """Whether both (n, 2, 2) walls of a corner lie on one side of a line through it."""
    aside_m = ways[:, None, 0] * walls[..., 1] - ways[:, None, 1] * walls[..., 0]
    return np.asarray((aside_m.min(axis=1) > -ALIGNED_M) | (aside_m.max(axis=1) < ALIGNED_M))
