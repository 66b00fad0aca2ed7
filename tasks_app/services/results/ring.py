"""How a task's sides are drawn: a ring of sectors, a strip outside each wall or stretch, or a
station's wedge. Higher bands lie farther out.

Every map, page and report draws from here. Shapes come in the order of `sides.sides_of`.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from statistics import median

from selection.geo import Point, destination
from selection.plane import XY, step
from selection.sides import Side, SideKind, Sides, sides_of
from selection.task import TaskSpec
from tasks_app.models.task import RING_PER_STANDOFF

ARC_STEP_DEG = 7.5
# The small ring fills an SVG view box of -50 -50 100 100, with gaps that keep its sides apart.
SMALL_INNER, SMALL_OUTER, SMALL_BAND_GAP, SMALL_GAP_DEG = 21, 46, 1, 6
SMALL_STRIP, SMALL_STRIP_GAP = 14, 1.5
# On a map, a strip is as deep as this share of a typical side's length.
STRIP_SHARE, SHALLOWEST_STRIP_M, DEEPEST_WALL_STRIP_M, STRIP_GAP_SHARE = 0.2, 1.5, 5, 0.06
PARTY_WALL_SHARE = 0.25  # Of that depth, as it lies on the neighbour's roof.
WEDGE_DEG = 60


def outlines(spec: TaskSpec, standoff_m: float) -> list[list[Point]]:
    """Each side on the ground, for a map."""
    sides = sides_of(spec)
    if sides.kind is SideKind.SECTOR:
        return _ring(spec, len(sides), standoff_m)
    if sides.kind is SideKind.VIEW:
        return [_on_the_map(sides, _wedge(sides[0].start, sides[0], standoff_m))]
    depth_m = max(STRIP_SHARE * median(side.length_m for side in sides), SHALLOWEST_STRIP_M)
    if sides.kind is SideKind.WALL:
        depth_m = min(depth_m, DEEPEST_WALL_STRIP_M)
    strips = _strips(sides, spec, depth_m, STRIP_GAP_SHARE * depth_m)
    return [_on_the_map(sides, strip) for strip in strips]


def edges(spec: TaskSpec) -> list[tuple[Point, Point] | None]:
    """The two ends of each wall or stretch."""
    sides = sides_of(spec)
    ends = [_on_the_map(sides, [side.start, side.end]) if spec.shape else None for side in sides]
    return [(each[0], each[1]) if each else None for each in ends] * spec.height_bands


def small_drawing(spec: TaskSpec) -> tuple[str, ...]:
    """Each side in a small plan, north up, as the `points` of an SVG polygon."""
    sides = sides_of(spec)
    if sides.kind is SideKind.SECTOR:
        return small_polygons(spec.height_bands, len(sides))
    if sides.kind is SideKind.VIEW:
        tip = step((0, 0), sides[0].bearing_deg, 0.85 * SMALL_OUTER)
        return (_svg_points(_wedge(tip, sides[0], 1.55 * SMALL_OUTER), (0, 0), 1),)
    low, high = sides.segments.min((0, 1)), sides.segments.max((0, 1))
    scale = 2 * (SMALL_OUTER - SMALL_STRIP) / float((high - low).max())
    strips = _strips(sides, spec, SMALL_STRIP / scale, SMALL_STRIP_GAP / scale)
    x, y = ((low + high) / 2).tolist()
    return tuple(_svg_points(strip, (x, y), scale) for strip in strips)


def _strips(sides: Sides, spec: TaskSpec, depth: float, gap: float) -> Iterator[list[XY]]:
    for band, side in product(range(spec.height_bands), sides):
        deep = depth / spec.height_bands
        deep *= PARTY_WALL_SHARE if side.sector in spec.party_walls else 1
        inset = min(gap, side.length_m / 8)
        start = step(side.start, side.bearing_deg + 90, inset)
        end = step(side.end, side.bearing_deg - 90, inset)
        corners = ((start, band + 1), (end, band + 1), (end, band), (start, band))
        yield [step(corner, side.bearing_deg, rings * deep) for corner, rings in corners]


def _wedge(tip: XY, view: Side, length: float) -> list[XY]:
    steps, left_deg = round(WEDGE_DEG / ARC_STEP_DEG), view.bearing_deg + 180 - WEDGE_DEG / 2
    return [tip, *(step(tip, left_deg + ARC_STEP_DEG * at, length) for at in range(steps + 1))]


def _on_the_map(sides: Sides, corners: list[XY]) -> list[Point]:
    points = (sides.plane.point(*corner) for corner in corners)
    return [(round(lat, 7), round(lon, 7)) for lat, lon in points]


def _svg_points(corners: list[XY], middle: XY, scale: float) -> str:
    return " ".join(
        f"{(x - middle[0]) * scale:.1f},{(middle[1] - y) * scale:.1f}" for x, y in corners
    )


def _ring(spec: TaskSpec, count: int, standoff_m: float) -> list[list[Point]]:
    target = spec.target
    assert target is not None
    reach_m = standoff_m * RING_PER_STANDOFF
    outer_m = min(reach_m, spec.radius_m or reach_m)
    inner_m = min(max(spec.min_distance_m or 0, outer_m / 5), outer_m / 1.2)

    def place(bearing_deg: float, distance_m: float) -> Point:
        lat, lon = destination(target, bearing_deg, distance_m)
        # Longitudes run on past ±180 here, so that a ring on the antimeridian stays whole.
        return round(lat, 7), round(target[1] + (lon - target[1] + 180) % 360 - 180, 7)

    slices = _slices(spec.height_bands, count, inner_m, outer_m)
    return [[place(*corner) for corner in each] for each in slices]


@lru_cache(maxsize=64)
def small_polygons(bands: int, sectors: int) -> tuple[str, ...]:
    """The small drawing of a point's sectors, which all points with as many share."""

    def place(bearing_deg: float, radius: float) -> str:
        angle = math.radians(bearing_deg)
        return f"{radius * math.sin(angle):.1f},{-radius * math.cos(angle):.1f}"

    gap_deg = min(SMALL_GAP_DEG, 360 / sectors / 4)
    slices = _slices(bands, sectors, SMALL_INNER, SMALL_OUTER, SMALL_BAND_GAP, gap_deg)
    return tuple(" ".join(place(*corner) for corner in each) for each in slices)


def _slices(
    bands: int, sectors: int, inner: float, outer: float, band_gap: float = 0, gap_deg: float = 0
) -> Iterator[list[tuple[float, float]]]:
    """Bearings and radii: clockwise along a side's outer arc, then back along its inner one."""
    depth, width_deg = (outer - inner) / bands, 360 / sectors - gap_deg
    steps = max(1, round(width_deg / ARC_STEP_DEG))
    for band, sector in product(range(bands), range(sectors)):
        start_deg = sector * 360 / sectors - width_deg / 2
        arc = [start_deg + width_deg * at / steps for at in range(steps + 1)]
        near, far = inner + band * depth, inner + (band + 1) * depth - band_gap
        yield [(bearing, far) for bearing in arc] + [(bearing, near) for bearing in reversed(arc)]
