"""When a photo was taken. A camera's clock seldom says which zone it is set to."""

import math
import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from selection.metadata.place import Position
from selection.metadata.tags import PhotoTags
from selection.metadata.zones import in_zone, parse_offset, zone_at
from selection.records import Source

_DATE = re.compile(r"(\d{4})[-:/.](\d\d?)[-:/.](\d\d?)")
_MOMENT = re.compile(_DATE.pattern + r"[ T:]+(\d\d?)[:.](\d\d?)(?::(\d\d?)(?:[.,]\d+)?)?\s*(.*)")
_ODD_ZONE_HOURS = (-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_ZONE_OFFSETS = [timedelta(hours=hours) for hours in (*range(-12, 15), *_ODD_ZONE_HOURS)]
# How far a camera's clock may drift, or a fix may age, with the two still telling one time.
CLOCK_SLACK = timedelta(minutes=5)
# What a clock shows when it was never set.
_UNSET_YEARS = (1904, 1970, 1980)
# Each clock with the tags that may hold its offset. The last is also when a file was edited.
_CAMERA_CLOCKS = (
    ("DateTimeOriginal", "OffsetTimeOriginal", "OffsetTimeDigitized"),
    ("DateTimeDigitized", "OffsetTimeDigitized"),
    ("exif:DateTimeOriginal",),
    ("photoshop:DateCreated",),
    ("xmp:CreateDate",),
    ("DateTime", "OffsetTime"),
)


def settle_zone(
    moment: datetime, position: Position | None, zone: tzinfo | None
) -> tuple[datetime, bool]:
    """A moment with an offset, and whether its zone had to be assumed."""
    if moment.tzinfo:
        return moment, False
    return in_zone(moment, zone_at(*position) if position else zone or UTC), position is None


class Readings(NamedTuple):
    taken_at: datetime | None
    source: Source
    other: datetime | None = None


def taken_at(tags: PhotoTags, position: Position | None, zone: tzinfo | None) -> Readings:
    camera, gps = camera_clock(tags), _gps_clock(tags)
    if camera is None:
        return Readings(gps and at_place(gps, position), Source.FILE)
    moment, is_assumed = settle_zone(camera, position, zone)
    if gps and not camera.tzinfo:
        ahead = camera.replace(tzinfo=UTC) - gps
        offset = min(_ZONE_OFFSETS, key=lambda each: abs(each - ahead))
        if abs(offset - ahead) <= CLOCK_SLACK:
            # The camera may be set to another zone than the place's. But as often the fix is
            # stale, or the GPS clock was written in local time.
            other = moment if position and moment.utcoffset() != offset else None
            return Readings(gps.astimezone(timezone(offset)), Source.FILE, other)
    return Readings(moment, Source.ASSUMED if is_assumed else Source.FILE)


def at_place(moment: datetime, position: Position | None) -> datetime:
    """The same moment as the clocks there show it."""
    if position is None:
        return moment
    zone = zone_at(*position)
    return moment.astimezone(timezone(moment.astimezone(zone).utcoffset() or timedelta()))


def was_edited(tags: PhotoTags) -> bool:
    """An editor stamps `DateTime` as it saves."""
    taken, saved = (_parse_clock(tags.text(name)[:19]) for name in ("DateTimeOriginal", "DateTime"))
    return bool(taken and saved and abs(saved - taken) > CLOCK_SLACK)


def camera_clock(tags: PhotoTags) -> datetime | None:
    readings = []
    for name, *offset_tags in _CAMERA_CLOCKS:
        if moment := _parse_clock(tags.text(name)):
            offsets = filter(None, (parse_offset(tags.text(each)) for each in offset_tags))
            readings.append(moment.replace(tzinfo=moment.tzinfo or next(offsets, None)))
    if not readings:
        return None
    # Another tag that shows the same time may know its offset.
    first = readings[0]
    same = (each for each in readings if each.tzinfo and each.replace(tzinfo=None) == first)
    return next(same, first)


def _gps_clock(tags: PhotoTags) -> datetime | None:
    if whole := _parse_clock(tags.text("exif:GPSTimeStamp")):
        return whole.replace(tzinfo=whole.tzinfo or UTC)
    day, parts = _parse_clock(f"{tags.text('GPSDateStamp')[:10]} 0:0"), tags.numbers("GPSTimeStamp")
    if day is None or len(parts) != 3:
        return None
    hours, minutes, seconds = parts[0], parts[1], 0 if math.isnan(parts[2]) else parts[2]
    if not (0 <= hours < 24 and 0 <= minutes < 60 and 0 <= seconds < 61):
        return None
    return day.replace(tzinfo=UTC) + timedelta(hours=hours, minutes=minutes, seconds=int(seconds))


def _parse_clock(text: str) -> datetime | None:
    """EXIF's or ISO's form. None for a blank, impossible or never-set clock."""
    if not (match := _MOMENT.match(text)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    if year in _UNSET_YEARS or not 1900 < year < 2200 or hour > 24:
        return None
    try:  # Some Android phones write the hour after midnight as 24.
        return datetime(year, month, day, hour % 24, minute, second, tzinfo=parse_offset(match[7]))
    except ValueError:
        return None
