"""A drone with two sensors saves a thermal and a colour picture at one press of the shutter."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta

from selection.geo import bearing_and_distance
from selection.records import PhotoRecord

# The two files are stamped one after the other, while the drone drifts.
_SAME_MOMENT = timedelta(seconds=1)
_SAME_PLACE_M = 15


def colour_twins(records: Mapping[str, PhotoRecord]) -> dict[str, str]:
    """The key of the colour picture for each thermal one that has one among `records`."""
    if not any(record.is_thermal for record in records.values()):
        return {}
    colour_by_time = defaultdict(list)
    for key, record in sorted(records.items()):
        if record.taken_at and record.is_aerial and not record.is_thermal:
            colour_by_time[record.taken_at].append(key)
    twins: dict[str, str] = {}
    for key, record in records.items():
        if record.is_thermal and (moment := record.taken_at):
            for nearby in (moment, moment - _SAME_MOMENT, moment + _SAME_MOMENT):
                for other in colour_by_time[nearby]:
                    if _is_same_place(record, records[other]):
                        twins.setdefault(key, other)
    return twins


def _is_same_place(one: PhotoRecord, other: PhotoRecord) -> bool:
    if one.position is None or other.position is None:
        return one.position == other.position
    return bearing_and_distance(one.position, other.position)[1] <= _SAME_PLACE_M
