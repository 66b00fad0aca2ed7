"""A footprint's main walls and a line's stretches, in metres.

Each runs from its start to its end with the outside on its left, so they go round clockwise.
"""

import math
from functools import partial
from itertools import pairwise

import shapely

from selection.geo import turn_deg
from selection.plane import XY, bearing_deg

Segment = tuple[XY, XY]

# A bay or a buttress is no wall of its own if it stands out less than this, or less than this
# share of the building's width. The share leaves a round tower with eight walls.
DETAIL_M, DETAIL_SHARE = 1.0, 0.08
LARGEST_DETAIL_M = 2.5  # A wall that strayed farther from the outline could cross a lane.
STRAIGHT_ON_DEG = 25  # One photo shows both halves of a wall that bends by less.
SHORTEST_WALL_M = 2.5
MOST_WALLS = 24  # Of one part. A star fort is simplified further.
HOPELESS_CORNERS = 1000
BEND_SHARE = 0.15  # A line bends where it strays this share of a stretch from the straight.
MOST_STRETCHES = 100  # On each hand. A longer line gets longer stretches.


def outward_deg(segment: Segment) -> float:
    return (bearing_deg(*segment) - 90) % 360


def main_walls(ring: list[XY]) -> list[Segment]:
    """From the wall that faces nearest north, wherever the ring starts and however it turns."""
    outline = shapely.Polygon(ring).normalize()
    area = outline.area
    # Area over perimeter is under half the width, so a thin building keeps its ends.
    detail_m = min(
        max(DETAIL_M, DETAIL_SHARE * math.sqrt(area)), area / outline.length, LARGEST_DETAIL_M
    )
    while len(corners := _corners(outline.simplify(detail_m))) > MOST_WALLS:
        detail_m *= 1.5
        if len(corners) > HOPELESS_CORNERS or detail_m > outline.length:  # A comb, or a spiral.
            outline, detail_m = outline.convex_hull.normalize(), DETAIL_M
    edges = list(pairwise([*corners, corners[0]]))
    shortest_m = min(SHORTEST_WALL_M, max(math.dist(*edge) for edge in edges) / 4)
    walls = [edge for edge in edges if math.dist(*edge) >= shortest_m]
    first = walls.index(min(walls, key=_northness))
    return walls[first:] + walls[:first]


def _northness(wall: Segment) -> tuple[int, float]:
    """The 1° prefers north-east to north-west. Of parallel walls, the northernmost wins."""
    return round(turn_deg(outward_deg(wall), 1.0)), -wall[0][1]


def _corners(outline: shapely.Geometry) -> list[XY]:
    corners = [(x, y) for x, y in shapely.get_coordinates(outline)[:-1].tolist()]
    while 3 < len(corners) <= 2 * MOST_WALLS:
        edges = pairwise([corners[-1], *corners, corners[0]])
        turns = [_bend_deg(*pair) for pair in pairwise(edges)]
        if min(turns) >= STRAIGHT_ON_DEG:
            break
        del corners[turns.index(min(turns))]
    return corners


def _bend_deg(first: Segment, second: Segment) -> float:
    """A slight bend between two long walls still counts as a full corner."""
    bend_deg = turn_deg(bearing_deg(*first), bearing_deg(*second))
    lengths_m = math.dist(*first), math.dist(*second)
    strays_m = math.radians(bend_deg) * math.prod(lengths_m) / sum(lengths_m)
    return bend_deg if strays_m <= LARGEST_DETAIL_M else 90


def stretches(lines: list[list[XY]], wanted_m: float) -> list[list[Segment]]:
    """Each line from its start, cut at its bends and into pieces of about `wanted_m` at most."""
    paths = [shapely.LineString(line) for line in lines]
    wanted_m = max(wanted_m, sum(path.length for path in paths) / MOST_STRETCHES)
    while sum(map(len, found := [_cut(path, wanted_m) for path in paths])) > MOST_STRETCHES:
        wanted_m *= 1.1
    return found


def _cut(path: shapely.LineString, wanted_m: float) -> list[Segment]:
    straight = path.simplify(BEND_SHARE * min(wanted_m, path.length / 2), preserve_topology=False)
    if not straight.length:  # A small tangle that ends where it began.
        straight = shapely.LineString(
            [path.coords[0], max(path.coords, key=partial(math.dist, path.coords[0]))]
        )
    corners = shapely.get_coordinates(straight.segmentize(1.2 * wanted_m)).tolist()
    return [(start, end) for start, end in pairwise((x, y) for x, y in corners) if start != end]
