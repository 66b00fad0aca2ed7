"""Metres east and north of a nearby origin, for geometry at the scale of a town."""

import math
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:  # Checking a task must not load NumPy.
    from selection.arrays import Floats

Point = tuple[float, float]  # Latitude and longitude.
XY = tuple[float, float]
Numbers = TypeVar("Numbers", float, "Floats")

# WGS 84.
_EQUATOR_RADIUS_M = 6_378_137.0
_ECCENTRICITY_SQUARED = 0.00669437999014


class Plane:
    """Scales degrees by their length at the origin. That is far cheaper than a geodesic for
    each corner, and within a centimetre of it across a building."""

    def __init__(self, origin: Point) -> None:
        self.origin = origin
        lat = math.radians(origin[0])
        flattened = 1 - _ECCENTRICITY_SQUARED * math.sin(lat) ** 2
        degree_m = math.radians(_EQUATOR_RADIUS_M) / math.sqrt(flattened)
        self._east_m = degree_m * math.cos(lat)
        self._north_m = degree_m * (1 - _ECCENTRICITY_SQUARED) / flattened

    def xy(self, lat: Numbers, lon: Numbers) -> tuple[Numbers, Numbers]:
        east_deg = (lon - self.origin[1] + 180) % 360 - 180
        return east_deg * self._east_m, (lat - self.origin[0]) * self._north_m

    def point(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Longitudes run on past ±180, so that a drawing on the antimeridian stays whole."""
        return self.origin[0] + y / self._north_m, self.origin[1] + x / self._east_m


def bearing_deg(start: XY, end: XY) -> float:
    return math.degrees(math.atan2(end[0] - start[0], end[1] - start[1])) % 360


def step(start: XY, towards_deg: float, distance_m: float) -> XY:
    angle = math.radians(towards_deg)
    return start[0] + distance_m * math.sin(angle), start[1] + distance_m * math.cos(angle)
