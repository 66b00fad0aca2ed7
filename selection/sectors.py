"""Which side a photo shows, in which band of heights, and how well each side is covered."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from selection import plane
from selection.geo import bearing_and_distance, turn_deg
from selection.prefilter import likely_height_m
from selection.records import PhotoRecord
from selection.sides import sides_of
from selection.task import TaskSpec
from selection.thresholds import THRESHOLDS
from selection.wording import gettext_noop

TYPICAL_GPS_ERROR_M = 5.0
STEEP_PITCH_DEG = 75  # Past this a camera looks down or up, and its heading says nothing.
AWAY_DEG = 90  # Wide, because a phone's compass is often 30° off.
AT_STATION_M = 40  # Beside the error that a fix states. Under trees, GPS strays this far.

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
    NOT_NEEDED = "not_needed"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a photo stands around the target. `sector` is None when it shows no one side."""

    sector: int | None = None
    band: int = 0
    points_away: bool = False
    also: tuple[int, ...] = ()  # The other walls of a corner shot, or the next stretches.

    @property
    def sectors(self) -> tuple[int, ...]:
        return () if self.sector is None else (self.sector, *self.also)


@dataclass(frozen=True, slots=True)
class SectorCoverage:
    band: int
    sector: int
    state: SectorState
    photos: int


def sector_count(task: TaskSpec) -> int:
    return len(sides_of(task))


def sector_bearing_deg(sector: int, task: TaskSpec) -> float:
    sides = sides_of(task)
    return sides[sector % len(sides)].bearing_deg


def sector_at(bearing_deg: float, task: TaskSpec) -> int:
    return sides_of(task).at(bearing_deg).sector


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
    if band is not None and task.station:
        return _at_station(record, task)
    if band is None or task.target is None or record.position is None:
        return Placement(band=band or 0)
    if task.shape:
        return replace(_beside_shape(record, task), band=band)
    bearing_deg, distance_m = bearing_and_distance(task.target, record.position)
    on_target = distance_m <= (record.accuracy_m or TYPICAL_GPS_ERROR_M)
    if on_target or (_is_steep(record) and not record.looks_every_way):
        return Placement(band=band)
    heading_deg = heading_of(record)
    away = heading_deg is not None and turn_deg(heading_deg, bearing_deg + 180) > AWAY_DEG
    return Placement(sector_at(bearing_deg, task), band, away)


def _at_station(record: PhotoRecord, task: TaskSpec) -> Placement:
    """A photo with no position counts, as its picture tells whether it shows the view."""
    assert task.station
    reach_m = AT_STATION_M + (record.accuracy_m or 0)
    if record.position and task.distance_m(record.position) > reach_m:
        return Placement()
    heading_deg = heading_of(record)
    away = heading_deg is not None and turn_deg(heading_deg, task.station.heading_deg) > AWAY_DEG
    return Placement(0, points_away=away)


def _beside_shape(record: PhotoRecord, task: TaskSpec) -> Placement:
    from selection import sides_in_view, sight  # These load Shapely.

    assert task.shape and record.position
    if _is_steep(record) and not record.looks_every_way:
        return Placement()
    sides, heading_deg, height_m = sides_of(task), heading_of(record), likely_height_m(record)
    scene = sides_in_view.scene_of(sides, task.shape, task.neighbours, task.party_walls)
    camera = sides_in_view.Camera(
        record.position,
        record.accuracy_m or TYPICAL_GPS_ERROR_M,
        heading_deg,
        record.fov_deg or sight.USUAL_FOV_DEG,
        is_aloft=height_m is None or height_m >= THRESHOLDS.aerial_m,
    )
    if shown := sides_in_view.sides_shown(scene, camera):
        return Placement(shown[0], also=shown[1:])
    # The compass puts no side in the frame. It may be far out, so go by the position.
    shown = sides_in_view.sides_shown(scene, replace(camera, heading_deg=None))
    if not shown or heading_deg is None:
        return Placement()
    towards_deg = plane.bearing_deg(sides.plane.xy(*record.position), sides[shown[0]].middle)
    return Placement(shown[0], points_away=turn_deg(heading_deg, towards_deg) > AWAY_DEG)


def coverage(usable: Iterable[tuple[Placement, bool]], task: TaskSpec) -> list[SectorCoverage]:
    """The state of every sector, from each usable photo's placement and whether it is verified."""
    counts = Counter(
        (spot.band, sector, verified)
        for spot, verified in usable
        for sector in spot.sectors
        if not spot.points_away
    )
    rings = []
    for band in range(task.height_bands):
        for sector in range(sector_count(task)):
            sure, unsure = counts[band, sector, True], counts[band, sector, False]
            state = (
                SectorState.COVERED if sure else SectorState.WEAK if unsure else SectorState.MISSING
            )
            if sector in task.not_needed:
                state = SectorState.NOT_NEEDED
            rings.append(SectorCoverage(band, sector, state, sure + unsure))
    return rings


def _is_steep(record: PhotoRecord) -> bool:
    return abs(record.pitch_deg or 0) > STEEP_PITCH_DEG
