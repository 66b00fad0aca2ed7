"""Tells when a point task is really a photo post: its photos all stand on its pin."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from selection.records import PhotoRecord
from selection.sectors import TYPICAL_GPS_ERROR_M, heading_of
from selection.task import Purpose, TaskSpec

FEWEST_PHOTOS = 3
# In GPS errors: half of all fixes are off by less than the first, and nine in ten by the second.
USUAL_ERRORS, WORST_ERRORS = 2.5, 4
ONE_WAY = 0.7  # The mean of the headings as unit vectors. A ring round a statue gives about 0.


@dataclass(frozen=True, slots=True)
class StationOffer:
    """`heading_deg` is the way that the photos face, if they say."""

    lat: float
    lon: float
    heading_deg: float | None


def may_become_a_station(task: TaskSpec) -> bool:
    is_point = task.target is not None and not (task.shape or task.station)
    return is_point and task.purpose is not Purpose.MODEL_3D and task.height_bands == 1


def station_offer(records: Iterable[PhotoRecord], task: TaskSpec) -> StationOffer | None:
    if task.target is None or not may_become_a_station(task):
        return None
    placed = [(each, each.position) for each in records if each.position and not each.is_aerial]
    errors_off = sorted(
        task.distance_m(position) / min(max(each.accuracy_m or 0, TYPICAL_GPS_ERROR_M), 15)
        for each, position in placed
    )
    if len(placed) < FEWEST_PHOTOS or median(errors_off) > USUAL_ERRORS:
        return None
    if errors_off[math.ceil(0.9 * len(placed)) - 1] > WORST_ERRORS:
        return None
    headings_deg = [way for each, _ in placed if (way := heading_of(each)) is not None]
    if not headings_deg:
        return StationOffer(*task.target, None)
    mean = sum(cmath.rect(1, math.radians(each)) for each in headings_deg) / len(headings_deg)
    if abs(mean) < ONE_WAY:
        return None
    return StationOffer(*task.target, round(math.degrees(cmath.phase(mean))) % 360)
