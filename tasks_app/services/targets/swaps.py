"""Finds the rows of a list whose latitude and longitude are both in range, but swapped."""

from collections.abc import Sequence
from statistics import median

from selection.geo import Point, bearing_and_distance

_LEAST_REACH_M = 10_000
_REACH_IN_SPREADS = 3
_FAR_IN_REACHES = 10


def probably_swapped(places: Sequence[Point]) -> list[int]:
    """The indexes of places that lie far from the others, and among them once swapped."""
    if len(places) < 3:
        return []
    middle = median(lat for lat, _ in places), median(lon for _, lon in places)
    distances_m = [bearing_and_distance(middle, place)[1] for place in places]
    reach_m = max(_REACH_IN_SPREADS * median(distances_m), _LEAST_REACH_M)
    return [
        at
        for at, (lat, lon) in enumerate(places)
        if distances_m[at] > _FAR_IN_REACHES * reach_m
        and abs(lon) <= 90
        and bearing_and_distance(middle, (lon, lat))[1] <= reach_m
    ]
