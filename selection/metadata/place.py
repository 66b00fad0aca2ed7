"""Where the camera was: position, accuracy, altitude and height."""

import math
from typing import Any

from selection.metadata.tags import PhotoTags

Position = tuple[float, float]


def is_position(lat: float, lon: float) -> bool:
    """(0, 0) is what phones write for "unknown"; either coordinate alone may truly be 0."""
    return abs(lat) <= 90 and abs(lon) <= 180 and (lat, lon) != (0, 0)


def values(tags: PhotoTags) -> dict[str, Any]:
    """Under the names of a record's fields."""
    found = position(tags)
    return {
        "lat": found and found[0],
        "lon": found and found[1],
        "accuracy_m": found and accuracy_m(tags),
        "altitude_m": altitude_m(tags, has_position=found is not None),
        "height_m": height_m(tags),
    }


def position(tags: PhotoTags) -> Position | None:
    candidates = (
        ("GPSLatitude", "GPSLongitude"),
        ("exif:GPSLatitude", "exif:GPSLongitude"),
        ("dji:GpsLatitude", "dji:GpsLongitude"),
        ("dji:GpsLatitude", "dji:GpsLongtitude"),  # As several models spell it.
        ("dji:Latitude", "dji:Longitude"),
        ("skydio:Latitude", "skydio:Longitude"),
    )
    for lat_tag, lon_tag in candidates:
        lat, lon = _coordinate(tags, lat_tag), _coordinate(tags, lon_tag)
        if is_position(lat, lon):
            return round(lat, 9), round(lon, 9)
    return None


def _coordinate(tags: PhotoTags, name: str) -> float:
    parts = tags.numbers(name)[:3]
    if not parts:
        return math.nan
    # 0/0 in the minutes or seconds alone means 0.
    rest = (0 if math.isnan(part) else abs(part) / 60**at for at, part in enumerate(parts[1:], 1))
    degrees = abs(parts[0]) + sum(rest)
    side = tags.text(name)[-1:] + tags.text(f"{name}Ref")[:1].upper()
    is_negative = "S" in side or "W" in side or min(parts) < 0
    return -degrees if is_negative and degrees else degrees


def accuracy_m(tags: PhotoTags) -> float | None:
    return tags.number("GPSHPositioningError", "camera:GPSXYAccuracy", low=1e-6, high=1e7)


def altitude_m(tags: PhotoTags, *, has_position: bool) -> float | None:
    altitude = tags.number("GPSAltitude", "dji:AbsoluteAltitude")
    if altitude is None or (altitude == 0 and not has_position):
        return None
    is_below = tags.number("GPSAltitudeRef") in (1, 3)  # Below sea level, or the ellipsoid.
    return -abs(altitude) if is_below and altitude else altitude


def height_m(tags: PhotoTags) -> float | None:
    """Only some drones state it: GPS altitude says nothing about the ground."""
    makers = ("dji", "autel", "skydio")
    relative = (f"{maker}:RelativeAltitude" for maker in makers)
    return tags.number(*relative, "camera:AboveGroundAltitude", low=-10_000, high=20_000)
