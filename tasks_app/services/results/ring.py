"""The shape of a task's sides: a ring of sectors for each height band, the higher farther out.

Every map, page and report draws from here. Shapes come in the order of `sides.sides_of`.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from selection.geo import Point, destination
from selection.sectors import sector_count
from selection.task import TaskSpec
from tasks_app.models.task import RING_PER_STANDOFF

ARC_STEP_DEG = 7.5
# The small ring fills an SVG view box of -50 -50 100 100, with gaps that keep its sides apart.
SMALL_INNER, SMALL_OUTER, SMALL_BAND_GAP, SMALL_GAP_DEG = 21, 46, 1, 6


def outlines(spec: TaskSpec, standoff_m: float) -> list[list[Point]]:
    """Each side on the ground, for a map."""
    target = spec.target
    assert target is not None
    reach_m = standoff_m * RING_PER_STANDOFF
    outer_m = min(reach_m, spec.radius_m or reach_m)
    inner_m = min(max(spec.min_distance_m or 0, outer_m / 5), outer_m / 1.2)

    def place(bearing_deg: float, distance_m: float) -> Point:
        lat, lon = destination(target, bearing_deg, distance_m)
        # Longitudes run on past ±180 here, so that a ring on the antimeridian stays whole.
        return round(lat, 7), round(target[1] + (lon - target[1] + 180) % 360 - 180, 7)

    edges = _edges(spec.height_bands, sector_count(spec), inner_m, outer_m)
    return [[place(*corner) for corner in edge] for edge in edges]


@lru_cache(maxsize=64)
def small_polygons(bands: int, sectors: int) -> tuple[str, ...]:
    """Each side in the small ring, north up, as the `points` of an SVG polygon."""

    def place(bearing_deg: float, radius: float) -> str:
        angle = math.radians(bearing_deg)
        return f"{radius * math.sin(angle):.1f},{-radius * math.cos(angle):.1f}"

    gap_deg = min(SMALL_GAP_DEG, 360 / sectors / 4)
    edges = _edges(bands, sectors, SMALL_INNER, SMALL_OUTER, SMALL_BAND_GAP, gap_deg)
    return tuple(" ".join(place(*corner) for corner in edge) for edge in edges)


def _edges(
    bands: int, sectors: int, inner: float, outer: float, band_gap: float = 0, gap_deg: float = 0
) -> Iterator[list[tuple[float, float]]]:
    """Bearings and radii: clockwise along a side's outer arc, then back along its inner one."""
    depth, width_deg = (outer - inner) / bands, 360 / sectors - gap_deg
    steps = max(1, round(width_deg / ARC_STEP_DEG))
    for band, sector in product(range(bands), range(sectors)):
        start_deg = sector * 360 / sectors - width_deg / 2
        arc = [start_deg + width_deg * step / steps for step in range(steps + 1)]
        near, far = inner + band * depth, inner + (band + 1) * depth - band_gap
        yield [(bearing, far) for bearing in arc] + [(bearing, near) for bearing in reversed(arc)]
