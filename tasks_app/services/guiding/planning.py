"""Weighs the sides that need a photo by the walk to each, and strings the best into a route."""

import heapq
import math
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from selection.geo import Point, bearing_and_distance
from selection.sides import SideKind
from selection.structure import Gap
from tasks_app.access import Scope
from tasks_app.models import SectorClaim
from tasks_app.models.guidance import KeepOutArea
from tasks_app.services.guiding import spots
from tasks_app.services.guiding.likeliest import cost_of
from tasks_app.services.guiding.needs import Needs
from tasks_app.services.guiding.spots import Spot
from tasks_app.services.guiding.terrain import Terrain, Way

# Another spot must be this much better than the one they hold, or GPS noise would flip them.
LOYALTY = 1.7
REPORT_PENALTY = 2.0
LONGEST_ROUTE = 16
LONGEST_ROUTE_AMONG_BUILDINGS = 6  # Each stop there costs a look at the ground.
WAYS_COMPARED = 3
GOOD_ENOUGH = 1.3  # A walk that costs no more than this times the next one's guess is taken.
ROUND_THE_BACK_M = 30  # A guess at the detour to a wall that faces away.
AT_A_STATION_M = 40

Rank = tuple[int, float]  # How many are going there already, and the cost.


@dataclass(frozen=True, eq=False)
class Errand:
    """One photo that is wanted. It is ranked and claimed by its task and its side."""

    needs: Needs
    sector: int

    @property
    def key(self) -> tuple[UUID, int]:
        return self.needs.task.pk, self.sector

    @property
    def gap(self) -> Gap | None:
        return self.needs.gaps.get(self.sector)

    @property
    def kind(self) -> SideKind | None:
        """None for a gap in a 3D model, which is no side."""
        return None if self.gap else self.needs.sides.kind

    @property
    def bearing_deg(self) -> float:
        return self.needs.bearing_deg(self.sector)

    @property
    def crowd(self) -> int:
        """How many others are going there, plus one if this volunteer has tried it in vain."""
        return len(self.needs.going[self.sector]) + (self.sector in self.needs.tried)

    def guessed_walk_m(self, start: Point) -> float:
        bearing_deg, distance_m = bearing_and_distance(self._rough_place, start)
        depth_m = distance_m * -math.cos(math.radians(bearing_deg - self.bearing_deg))
        is_behind = self.kind is SideKind.WALL and depth_m > 2 * spots.IN_FRONT_M
        return distance_m + ROUND_THE_BACK_M * is_behind

    def is_held_by(self, claim: SectorClaim | None) -> bool:
        return bool(claim and (claim.task_id, claim.sector) == self.key)

    @cached_property
    def _rough_place(self) -> Point:
        return spots.rough_place(self.needs, self.sector)


@dataclass(frozen=True)
class Stop:
    errand: Errand
    spot: Spot
    way: Way


class Planner:
    """Lives for one answer, and remembers the ground that it has looked at."""

    def __init__(self, scope: Scope, position: Point) -> None:
        self.position = position
        self._terrain = Terrain(scope, position)
        self._found: dict[tuple[UUID, int], tuple[Spot, Way] | None] = {}
        self.start(None)

    @property
    def fingerprint(self) -> int:
        """Changes with the keep-out areas."""
        return hash(repr([area.shape for area in self._terrain.areas]))

    def start(self, claim: SectorClaim | None) -> None:
        """Forgets the errands that it was given."""
        self._claim = claim
        self._errands: list[tuple[Rank, int, Errand]] = []
        self._untried: list[tuple[Rank, int, Errand]] = []

    def best_among(self, more: list[Needs], least_cost_beyond: float) -> Stop | None:
        """Of these and the earlier ones. None if a task that is yet to come may have a better."""
        for errand in (
            Errand(needs, each) for needs in more for each in sorted(needs.open_to_them)
        ):
            guess = self._rank(errand, errand.guessed_walk_m(self.position))
            self._errands.append((guess, len(self._errands), errand))
            heapq.heappush(self._untried, self._errands[-1])
        beyond = (0, GOOD_ENOUGH * least_cost_beyond if self._is_built_up else least_cost_beyond)
        tried: list[tuple[Rank, Stop]] = []
        while self._untried and len(tried) < WAYS_COMPARED:
            (crowd, cost), _, errand = self._untried[0]
            if tried and min(rank for rank, _ in tried) <= (crowd, GOOD_ENOUGH * cost):
                break
            if not tried and (crowd, cost) > beyond and least_cost_beyond < math.inf:
                return None
            heapq.heappop(self._untried)
            if stop := self.stop_for(errand):
                tried.append((self._rank(errand, stop.way.length_m), stop))
        return min(tried, key=lambda each: each[0])[1] if tried else None

    def stop_for(self, errand: Errand) -> Stop | None:
        """None if it has no spot, or no way from the volunteer."""
        if errand.key not in self._found:
            stop = self._stop(errand, self.position)
            self._found[errand.key] = (stop.spot, stop.way) if stop else None
        found = self._found[errand.key]
        return Stop(errand, *found) if found else None

    def has_no_way_to(self, needs: Needs) -> bool:
        keys = [(needs.task.pk, sector) for sector in needs.wanted - needs.given_up]
        return bool(needs.wanted) and all(self._found.get(key, True) is None for key in keys)

    def route_from(self, first: Stop) -> list[Stop]:
        """On to the nearest free spot each time. A point's sectors are finished before the next."""
        longest = LONGEST_ROUTE_AMONG_BUILDINGS if self._is_built_up else LONGEST_ROUTE
        free = (each for _, _, each in sorted(self._errands) if not each.crowd)
        rest = [each for each in free if each.key != first.errand.key and self._may_have_way(each)]
        self._terrain.is_frugal = True  # These stops are only for when the signal goes.
        rest, route = rest[: 4 * longest], [first]
        for _ in range(2 * longest):
            if not rest or len(route) == longest:
                break
            last = route[-1]
            choices = rest
            if last.errand.kind is SideKind.SECTOR:
                own = [each for each in rest if each.needs.task == last.errand.needs.task]
                choices = own or [each for each in rest if each.needs is rest[0].needs]
            errand = min(choices, key=lambda each: each.guessed_walk_m(last.spot.point))
            rest.remove(errand)
            if stop := self._stop(errand, last.spot.point):
                route.append(stop)
        return route

    def areas_near(self, route: list[Stop]) -> list[KeepOutArea]:
        return self._terrain.areas_near([self.position, *(stop.spot.point for stop in route)])

    @property
    def _is_built_up(self) -> bool:
        return not self._terrain.is_open

    def _may_have_way(self, errand: Errand) -> bool:
        return self._found.get(errand.key, True) is not None

    def _stop(self, errand: Errand, start: Point) -> Stop | None:
        terrain = self._terrain
        spot = spots.spot_for(errand.needs, errand.sector, terrain)
        find = terrain.way_to_post if errand.kind is SideKind.VIEW else terrain.way
        way = spot and find(start, spot.point)
        return Stop(errand, spot, way) if spot and way else None

    def _rank(self, errand: Errand, walk_m: float) -> Rank:
        cost = cost_of(walk_m, errand.needs.task.priority)
        cost *= 1 + REPORT_PENALTY * min(errand.needs.others_barred[errand.sector], 3)
        # Someone who has come to a post is not sent off because another is on the way there.
        is_there = errand.kind is SideKind.VIEW and walk_m <= AT_A_STATION_M
        crowd = 0 if is_there else errand.crowd
        return crowd, cost / LOYALTY if errand.is_held_by(self._claim) else cost
