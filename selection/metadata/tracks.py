"""A GPS logger's track, which places a photo by the time when it was taken."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import iterparse

from selection.geo import bearing_and_distance, wrap_longitude
from selection.metadata import refusals
from selection.metadata.clock import at_place
from selection.metadata.place import Position, is_position
from selection.metadata.refusals import MAX_TRACK_BYTES, UnreadableSidecar
from selection.metadata.zones import in_zone, zone_at
from selection.records import PhotoRecord, Source
from selection.wording import clock

TRACK_SUFFIX = ".gpx"

# Over a longer gap a walker may have gone anywhere, unless the logger only slept while they stood.
_LONGEST_GAP_S = 300
_LONGEST_REST_S = 3600
_RESTING_M = 25
# A photo this soon before or after a point, with no line to lie on, takes that point.
_NEAR_POINT_S = 30


@dataclass(frozen=True, slots=True)
class Fix:
    timestamp: float
    position: Position
    altitude_m: float | None


def is_track(name: str) -> bool:
    return name.lower().endswith(TRACK_SUFFIX)


class Track:
    """The timed points of a GPX file. Raises `UnreadableSidecar`."""

    def __init__(self, file: IO[bytes]) -> None:
        content = file.read(MAX_TRACK_BYTES + 1)
        if len(content) > MAX_TRACK_BYTES:
            raise UnreadableSidecar(refusals.TRACK_TOO_LARGE)
        try:
            self._fixes = sorted(_fixes(content), key=_timestamp)
        except (LookupError, ParseError, ValueError):  # The first is for an unknown encoding.
            raise UnreadableSidecar(refusals.TRACK_DAMAGED) from None
        if not self._fixes:
            raise UnreadableSidecar(refusals.TRACK_UNTIMED)

    def values_for(self, record: PhotoRecord) -> dict[str, Any]:
        """Where the logger was at the photo's time, as `merge` takes it; empty if unknown."""
        if (moment := record.taken_at) is None:
            return {}
        if record.sources.get("taken_at") == Source.ASSUMED:
            # As for any photo with a position, the clock is read in that place's zone.
            moment = in_zone(moment, zone_at(*self._nearest(moment).position))
        if (fix := self._at(moment)) is None:
            return {}
        values = {"lat": round(fix.position[0], 8), "lon": round(fix.position[1], 8)}
        return values if fix.altitude_m is None else values | {"altitude_m": fix.altitude_m}

    def span(self) -> str:
        first, last = (
            clock(at_place(datetime.fromtimestamp(fix.timestamp, UTC), fix.position))
            for fix in (self._fixes[0], self._fixes[-1])
        )
        return f"from {first} to {last}"

    def _around(self, moment: datetime) -> list[Fix]:
        after = bisect_right(self._fixes, moment.timestamp(), key=_timestamp)
        return self._fixes[max(after - 1, 0) : after + 1]

    def _nearest(self, moment: datetime) -> Fix:
        return min(self._around(moment), key=lambda fix: _seconds_between(fix, moment))

    def _at(self, moment: datetime) -> Fix | None:
        around = self._around(moment)
        if len(around) == 2 and _are_joined(*around):
            return _between(around[0], around[1], moment.timestamp())
        nearest = self._nearest(moment)
        return nearest if _seconds_between(nearest, moment) <= _NEAR_POINT_S else None


def _timestamp(fix: Fix) -> float:
    return fix.timestamp


def _seconds_between(fix: Fix, moment: datetime) -> float:
    return abs(fix.timestamp - moment.timestamp())


def _are_joined(before: Fix, after: Fix) -> bool:
    is_resting = bearing_and_distance(before.position, after.position)[1] <= _RESTING_M
    return after.timestamp - before.timestamp <= (_LONGEST_REST_S if is_resting else _LONGEST_GAP_S)


def _between(before: Fix, after: Fix, timestamp: float) -> Fix:
    share = (timestamp - before.timestamp) / (after.timestamp - before.timestamp)
    (lat, lon), (next_lat, next_lon) = before.position, after.position
    lon = wrap_longitude(lon + share * wrap_longitude(next_lon - lon))
    altitude_m = None
    if before.altitude_m is not None and after.altitude_m is not None:
        altitude_m = round(before.altitude_m + share * (after.altitude_m - before.altitude_m), 2)
    return Fix(timestamp, (lat + share * (next_lat - lat), lon), altitude_m)


def _fixes(content: bytes) -> Iterator[Fix]:
    # Some loggers write a blank line before the XML declaration.
    for _, element in iterparse(BytesIO(content.lstrip())):
        if _name(element) == "trkpt":
            if fix := _fix(element):
                yield fix
            element.clear()


def _fix(point: Element) -> Fix | None:
    """None for a point with no time, and for the 0, 0 of a logger that has no fix yet."""
    texts = {_name(child): (child.text or "").strip() for child in point}
    position = float(point.attrib["lat"]), float(point.attrib["lon"])
    if not texts.get("time") or not is_position(*position):
        return None
    moment = datetime.fromisoformat(texts["time"])
    if not 1980 < moment.year < 2200:  # A logger's clock before its first fix.
        return None
    altitude_m = float(texts.get("ele") or math.nan)
    timestamp = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()  # GPX is in UTC.
    return Fix(timestamp, position, altitude_m if abs(altitude_m) < 1e5 else None)


def _name(element: Element) -> str:
    """Without its namespace, which differs between GPX 1.0 and 1.1."""
    return element.tag.rpartition("}")[2]
