"""Web Mercator's tiles. The world is a unit square here, with x to the east and y to the south."""

import math
from typing import NamedTuple

TILE_PX = 256
EQUATOR_M = 40_075_016.686
MAX_LAT = 85.0511
MAX_ZOOM = 22

Box = tuple[float, float, float, float]  # Left, top, right and bottom.


class Tile(NamedTuple):
    z: int
    x: int
    y: int

    @property
    def box(self) -> Box:
        side = 2**-self.z
        return self.x * side, self.y * side, (self.x + 1) * side, (self.y + 1) * side

    @property
    def exists(self) -> bool:
        return self.z <= MAX_ZOOM and 0 <= self.x < 2**self.z and 0 <= self.y < 2**self.z

    def above(self, levels: int) -> "Tile":
        return Tile(self.z - levels, self.x >> levels, self.y >> levels)


class Window(NamedTuple):
    """A part of the world, to be drawn at the scale of `zoom`."""

    box: Box
    zoom: float

    @property
    def world_px(self) -> float:
        return float(TILE_PX * 2**self.zoom)

    @property
    def size_px(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (right - left) * self.world_px, (bottom - top) * self.world_px


def to_world(lat: float, lon: float) -> tuple[float, float]:
    slope = math.tan(math.radians(max(-MAX_LAT, min(lat, MAX_LAT))))
    return lon / 360 + 0.5, 0.5 - math.asinh(slope) / math.tau


def to_degrees(x: float, y: float) -> tuple[float, float]:
    return math.degrees(math.atan(math.sinh((0.5 - y) * math.tau))), (x - 0.5) * 360


def bounds_of(box: Box) -> list[float]:
    """West, south, east and north."""
    (north, west), (south, east) = to_degrees(*box[:2]), to_degrees(*box[2:])
    return [west, south, east, north]


def box_around(lat: float, lon: float, width_m: float, height_m: float) -> Box:
    x, y = to_world(lat, lon)
    world_m = EQUATOR_M * math.cos(math.radians(min(abs(lat), MAX_LAT)))
    across, down = width_m / world_m / 2, height_m / world_m / 2
    return x - across, y - down, x + across, y + down


def tiles_in(box: Box, z: int) -> list[Tile]:
    count = 2**z
    left, top, right, bottom = (min(max(edge * count, 0), count) for edge in box)
    columns, rows = range(int(left), math.ceil(right)), range(int(top), math.ceil(bottom))
    return [Tile(z, x, y) for y in rows for x in columns]
