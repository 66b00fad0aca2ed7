"""Time zones: of a place, of a task, and as people write them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from selection.task import TaskSpec

_OFFSET = re.compile(r"(?:UTC|GMT)?([-+−])(\d\d?):?([0-5]\d)?")


def zone_at(lat: float, lon: float) -> ZoneInfo:
    from tzfpy import get_tz

    try:
        return ZoneInfo(get_tz(lon, lat))
    except (ValueError, ZoneInfoNotFoundError):  # At a pole or on the date line: nautical time.
        return ZoneInfo(f"Etc/GMT{-round(lon / 15):+}")


def task_zone(task: TaskSpec) -> tzinfo | None:
    """For the clock of a photo that names no zone and no place."""
    if task.target:
        return _ZoneOfPlace(task.target)
    moment = task.starts_at or task.ends_at
    return moment.tzinfo if moment else None


def in_zone(wall_clock: datetime, zone: tzinfo) -> datetime:
    """That clock reading in `zone`, with a fixed offset, as JSON would give it back."""
    offset = wall_clock.replace(tzinfo=zone).utcoffset()
    return wall_clock.replace(tzinfo=timezone(offset or timedelta()))


def parse_offset(text: str) -> timezone | None:
    """Such as Z, +08:00 or UTC-3."""
    if text in ("Z", "UTC"):
        return UTC
    if not (match := _OFFSET.fullmatch(text)):
        return None
    offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    if offset > timedelta(hours=14):
        return None
    return timezone(offset if match[1] == "+" else -offset)


class _ZoneOfPlace(tzinfo):
    """Looked up on first use: the map of zones takes 0.1 s to load, and few photos need it."""

    def __init__(self, place: tuple[float, float]) -> None:
        self._place = place

    @cached_property
    def _zone(self) -> tzinfo:
        return zone_at(*self._place)

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        return self._zone.utcoffset(moment)

    def dst(self, moment: datetime | None) -> timedelta | None:
        return self._zone.dst(moment)

    def tzname(self, moment: datetime | None) -> str | None:
        return self._zone.tzname(moment)
