"""Sectors: slices of the bearing from the target to the camera, the first centred on north."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from selection.geo import bearing_and_distance, turn_deg
from selection.prefilter import likely_height_m
from selection.records import PhotoRecord
from selection.task import TaskSpec
from selection.wording import gettext_noop

TYPICAL_GPS_ERROR_M = 5.0
STEEP_PITCH_DEG = 75  # Past this a camera looks down or up, and its heading says nothing.
AWAY_DEG = 90  # Wide, because a phone's compass is often 30° off.

COMPASS_POINTS = (
    gettext_noop("north"),
    gettext_noop("north-east"),
    gettext_noop("east"),
    gettext_noop("south-east"),
    gettext_noop("south"),
    gettext_noop("south-west"),
    gettext_noop("west"),
    gettext_noop("north-west"),
)


class SectorState(StrEnum):
    COVERED = "covered"
    WEAK = "weak"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a photo stands around the target. `sector` is None when it shows no one side."""

    sector: int | None = None
    band: int = 0
    points_away: bool = False


@dataclass(frozen=True, slots=True)
class SectorCoverage:
    band: int
    sector: int
    state: SectorState
    photos: int


def sector_count(task: TaskSpec) -> int:
    """An interval that does not divide 360 is stretched to the nearest one that does."""
    return max(1, round(360 / task.angle_interval_deg))


def sector_bearing_deg(sector: int, task: TaskSpec) -> float:
    return sector * 360 / sector_count(task)


def sector_at(bearing_deg: float, task: TaskSpec) -> int:
    count = sector_count(task)
    return int(bearing_deg * count / 360 + 0.5) % count


def compass_point(bearing_deg: float) -> str:
    return COMPASS_POINTS[int(bearing_deg / 45 + 0.5) % 8]


def band_limits_m(band: int, task: TaskSpec) -> tuple[float, float] | None:
    if task.max_height_m is None:
        return None
    low = task.min_height_m or 0
    step = (task.max_height_m - low) / task.height_bands
    return low + band * step, low + (band + 1) * step


def heading_of(record: PhotoRecord) -> float | None:
    """The compass reading, unless the camera looks down, up or every way."""
    return None if _is_steep(record) or record.looks_every_way else record.heading_deg


def band_of(record: PhotoRecord, task: TaskSpec) -> int | None:
    """None when the task has several bands, and the photo is not known to lie in one of them."""
    if task.height_bands == 1 or task.max_height_m is None:
        return 0
    low, high, height_m = task.min_height_m or 0, task.max_height_m, likely_height_m(record)
    if height_m is None or height_m > high or (task.min_height_m is not None and height_m < low):
        return None
    band = int((height_m - low) // ((high - low) / task.height_bands))
    return min(max(band, 0), task.height_bands - 1)


def place(record: PhotoRecord, task: TaskSpec) -> Placement:
    """Each band has its own ring of sides, so a photo in no band shows none of them."""
    band = band_of(record, task)
    if band is None or task.target is None or record.position is None:
        return Placement(band=band or 0)
    bearing_deg, distance_m = bearing_and_distance(task.target, record.position)
    on_target = distance_m <= (record.accuracy_m or TYPICAL_GPS_ERROR_M)
    if on_target or (_is_steep(record) and not record.looks_every_way):
        return Placement(band=band)
    heading_deg = heading_of(record)
    away = heading_deg is not None and turn_deg(heading_deg, bearing_deg + 180) > AWAY_DEG
    return Placement(sector_at(bearing_deg, task), band, away)


def coverage(usable: Iterable[tuple[Placement, bool]], task: TaskSpec) -> list[SectorCoverage]:
    """The state of every sector, from each usable photo's placement and whether it is verified."""
    counts = Counter(
        (spot.band, spot.sector, verified) for spot, verified in usable if not spot.points_away
    )
    rings = []
    for band in range(task.height_bands):
        for sector in range(sector_count(task)):
            sure, unsure = counts[band, sector, True], counts[band, sector, False]
            state = (
                SectorState.COVERED if sure else SectorState.WEAK if unsure else SectorState.MISSING
            )
            rings.append(SectorCoverage(band, sector, state, sure + unsure))
    return rings


def _is_steep(record: PhotoRecord) -> bool:
    return abs(record.pitch_deg or 0) > STEEP_PITCH_DEG
