"""Distances and bearings on the WGS 84 ellipsoid. Points are (lat, lon) in degrees."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyproj import Geod

from selection.arrays import Floats

Point = tuple[float, float]
Angles = TypeVar("Angles", float, Floats)

_EARTH = Geod(ellps="WGS84")


def bearing_and_distance(origin: Point, point: Point) -> tuple[float, float]:
    """Degrees clockwise from true north as seen from `origin`, and metres."""
    bearing, _, distance = _EARTH.inv(origin[1], origin[0], point[1], point[0])
    return float(bearing) % 360, float(distance)


def destination(origin: Point, bearing_deg: float, distance_m: float) -> Point:
    lon, lat, _ = _EARTH.fwd(origin[1], origin[0], bearing_deg, distance_m)
    return float(lat), float(lon)


def east_north(origin: Point, points: ArrayLike) -> NDArray[np.float64]:
    """(n, 2) points as (n, 2) metres east and north of `origin`; right across the antimeridian."""
    lats, lons = np.asarray(points, dtype=np.float64).reshape(-1, 2).T
    bearings, _, distances = _EARTH.inv(
        np.full_like(lons, origin[1]), np.full_like(lats, origin[0]), lons, lats
    )
    angles = np.radians(bearings)
    return np.column_stack([distances * np.sin(angles), distances * np.cos(angles)])


def centre(points: ArrayLike) -> Point:
    """The median of (n, 2) points, so that one stray fix does not move it."""
    array = np.asarray(points, dtype=np.float64).reshape(-1, 2)
    anchor = array[:, 1].min()
    lon = anchor + np.median((array[:, 1] - anchor + 180) % 360 - 180)
    return float(np.median(array[:, 0])), wrap_longitude(float(lon))


def wrap_longitude(lon: float) -> float:
    return lon if -180 <= lon <= 180 else (lon + 180) % 360 - 180


def turn_deg(first_deg: Angles, second_deg: Angles) -> Angles:
    """The smaller angle between two directions, 0 to 180."""
    return abs((first_deg - second_deg + 180) % 360 - 180)
