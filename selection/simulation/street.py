"""A simulated street for the demo: a terrace, a long hall beside a shop, and passers-by."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np

from selection.plane import XY, Plane, bearing_deg
from selection.prefilter import HAND_HEIGHT_M
from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M
from selection.simulation.camera import render_scene
from selection.simulation.crowd import DEFAULT_START, DEFAULT_TARGET, as_jpeg
from selection.simulation.scene import row_of_houses

Box = tuple[float, float, float, float]  # West, south, east and north, in metres.

PLANE = Plane(Plane(DEFAULT_TARGET).point(0, -300))
HOUSES: dict[str, Box] = {
    "1 Market Street": (-30, 8, -18, 20),
    "3 Market Street": (-18, 8, -7, 20),
    "5 Market Street": (-7, 8, 5, 20),
    "7 Market Street": (5, 8, 17, 20),
    "Market hall": (-30, -22, 6, -8),
    "Corner shop": (6, -22, 17, -8),
}
CORDON: Box = (26, -6, 40, 26)
# Where people stand, and the middle of the wall that they aim at. The rest is left to do.
VIEWS: tuple[tuple[XY, XY], ...] = (
    ((-24, -4), (-24, 8)),
    ((-12.5, -4), (-12.5, 8)),
    ((-12.5, 32), (-12.5, 20)),
    ((-1, -4), (-1, 8)),
    ((0, 5), (0, -8)),  # Nearer the shop's middle than the hall's.
    ((11.5, 4), (11.5, -8)),
)
SHOTS_A_VIEW = 3
SIZE = (800, 600)
PITCH_DEG = 12
GPS_ERROR_M, COMPASS_ERROR_DEG = 1.5, 6


def polygon_of(box: Box) -> dict[str, Any]:
    west, south, east, north = box
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    return {"type": "Polygon", "coordinates": [[PLANE.point(*each)[::-1] for each in corners]]}


def street_photos(seed: int = 0) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    scene, rng = row_of_houses(HOUSES.values(), seed), np.random.default_rng(seed)
    for number, (spot, aim) in enumerate(view for view in VIEWS for _ in range(SHOTS_A_VIEW)):
        x, y = (spot + rng.uniform(-1.2, 1.2, 2)).tolist()
        heading_deg = bearing_deg((x, y), aim)
        angles_deg = heading_deg, PITCH_DEG, rng.normal(0, 1)
        view = render_scene(scene, np.array([x, y, HAND_HEIGHT_M]), angles_deg, size=SIZE)
        lat, lon = PLANE.point(rng.normal(x, GPS_ERROR_M), rng.normal(y, GPS_ERROR_M))
        record = PhotoRecord(
            taken_at=DEFAULT_START + timedelta(minutes=7 * number),
            lat=lat,
            lon=lon,
            accuracy_m=TYPICAL_GPS_ERROR_M,
            heading_deg=round(rng.normal(heading_deg, COMPASS_ERROR_DEG), 1) % 360,
        )
        yield f"IMG_{101 + number:04}.jpg", as_jpeg(np.asarray(view), record, rng)
