"""What the camera looked at: heading, pitch and field of view."""

import math
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from selection.metadata.clock import was_edited
from selection.metadata.place import Position
from selection.metadata.tags import PhotoTags

_FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)
_LONGEST_LENS_MM = 3000
_MM_PER_UNIT = {2.0: 25.4, 3.0: 10.0, 4.0: 1.0, 5.0: 0.001}
_MAGNETIC_MODEL_YEARS = (2010, 2015, 2020, 2025)


class Direction(NamedTuple):
    heading_deg: float | None
    pitch_deg: float | None
    is_magnetic: bool = False


def direction(tags: PhotoTags) -> Direction:
    heading, pitch = _drone_angles(tags)
    if pitch is not None:
        pitch = (pitch + 180) % 360 - 180
        if abs(pitch) > 90:  # Tilted past the vertical, which gimbals overshoot by a little.
            heading = heading + 180 if heading is not None and abs(pitch) > 100 else heading
            pitch = math.copysign(180, pitch) - pitch
        pitch = round(pitch, 6)
    if heading is None:
        heading = _angle(tags, "pano:PoseHeadingDegrees")
    if heading is not None:
        return Direction(wrap_heading(heading), pitch)
    heading = _angle(tags, "GPSImgDirection")
    if heading is None:
        return Direction(None, pitch)
    return Direction(
        wrap_heading(heading), pitch, tags.text("GPSImgDirectionRef").upper()[:1] == "M"
    )


def _drone_angles(tags: PhotoTags) -> tuple[float | None, float | None]:
    for maker in ("dji", "autel"):
        yaw, pitch, roll = (
            _angle(tags, f"{maker}:Gimbal{axis}Degree") for axis in ("Yaw", "Pitch", "Roll")
        )
        flight_yaw = _angle(tags, f"{maker}:FlightYawDegree")
        if yaw is not None and _is_yaw_reversed(yaw, pitch or 0, roll or 0, flight_yaw):
            return yaw + 180, pitch
        if yaw or pitch or roll:
            return flight_yaw if yaw is None else yaw, pitch
        if flight_yaw is not None:  # Some models write 0 for all three gimbal angles.
            return flight_yaw, None
    yaw = _angle(tags, "parrot:CameraYawDegree", "skydio:CameraOrientationNED/Yaw")
    pitch = _angle(tags, "parrot:CameraPitchDegree", "skydio:CameraOrientationNED/Pitch")
    if yaw is not None or pitch is not None:
        return yaw, pitch
    pitch = _angle(tags, "camera:Pitch")
    # Here 0 is straight down. Some Autel models count from the horizon instead, which shows as
    # a pitch farther behind the vertical than a gimbal turns or an airframe wobbles.
    if pitch is not None and pitch > -20:
        pitch -= 90
    return _angle(tags, "camera:Yaw"), pitch


def _is_yaw_reversed(yaw: float, pitch: float, roll: float, flight_yaw: float | None) -> bool:
    """Some gimbals write a half turn of roll and of yaw for a camera that is the right way up.

    Straight down the two cancel out. Otherwise the airframe tells it from one truly upside down.
    """
    if _apart_deg(roll, 180) > 10 or abs(pitch) > 100:
        return False
    return abs(pitch) >= 80 or (flight_yaw is not None and _apart_deg(yaw, flight_yaw) > 90)


def _apart_deg(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _angle(tags: PhotoTags, *names: str) -> float | None:
    return tags.number(*names, low=-360, high=360)


def wrap_heading(heading_deg: float) -> float:
    return round(heading_deg % 360, 6) % 360


def true_heading(magnetic_deg: float, position: Position, taken_at: datetime | None) -> float:
    year = (taken_at or datetime.now(UTC)).year
    declination_deg = _declination_deg(round(position[0], 1), round(position[1], 1), year)
    return wrap_heading(round(magnetic_deg + declination_deg, 2))


@lru_cache(maxsize=1024)
def _declination_deg(lat: float, lon: float, year: int) -> float:
    from pygeomag import GeoMag

    first, last = _MAGNETIC_MODEL_YEARS[0], _MAGNETIC_MODEL_YEARS[-1]
    year = min(max(year, first - 10), last + 10)  # Farther out, the drift is only a guess.
    model = GeoMag(base_year=min(max(year, first), last))
    field = model.calculate(lat, lon, 0, year + 0.5, allow_date_outside_lifespan=True)
    return float(field.d)


def fov_deg(tags: PhotoTags, width_px: int, height_px: int) -> float | None:
    """From the left edge of the upright photo to its right edge."""
    if tags.text("pano:ProjectionType").lower() in ("equirectangular", "cylindrical"):
        full = tags.number("pano:FullPanoWidthPixels", low=1, high=1e7)
        cropped = tags.number("pano:CroppedAreaImageWidthPixels", low=1, high=1e7)
        share = cropped / full if full and cropped else 1
        return 360.0 if share > 0.99 else round(360 * share, 1)
    stated_mm = tags.number("FocalLengthIn35mmFilm", low=1, high=5000)
    focal_mm = stated_mm or _equivalent_focal_mm(tags, max(width_px, height_px))
    if not focal_mm:
        return None
    width_mm = _FULL_FRAME_DIAGONAL_MM * width_px / math.hypot(width_px, height_px)
    return round(math.degrees(2 * math.atan(width_mm / 2 / focal_mm)), 1) or None


def _equivalent_focal_mm(tags: PhotoTags, long_side_px: int) -> float | None:
    """From the sensor's size, for cameras that give only the true focal length."""
    focal_mm = tags.number("FocalLength", low=0.1)
    density = tags.number("FocalPlaneXResolution", low=1e-3, high=1e7)
    unit_mm = _MM_PER_UNIT.get(tags.number("FocalPlaneResolutionUnit") or 2)
    width, height = tags.number("ExifImageWidth"), tags.number("ExifImageHeight")
    if not (focal_mm and density and unit_mm and width and height):
        return None
    # An editor that resizes a photo writes its new size, but leaves the sensor's density.
    if max(width, height) == long_side_px and was_edited(tags):
        return None
    diagonal_mm = math.hypot(width, height) / density * unit_mm
    equivalent_mm = focal_mm * _FULL_FRAME_DIAGONAL_MM / diagonal_mm
    is_real = 4 < diagonal_mm < 70 and equivalent_mm <= _LONGEST_LENS_MM
    return equivalent_mm if is_real else None
