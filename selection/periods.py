"""The periods of a time series, by the calendar of the place."""

from datetime import datetime, timedelta
from functools import lru_cache

from selection.metadata.zones import zone_at
from selection.records import PhotoRecord
from selection.task import Period, Purpose, TaskSpec

_zone_at = lru_cache(maxsize=256)(zone_at)


def period_of(record: PhotoRecord, task: TaskSpec) -> str | None:
    if task.purpose is not Purpose.TIME_SERIES or record.taken_at is None:
        return None
    place = task.target or record.position
    local = record.taken_at.astimezone(_zone_at(*place)) if place else record.taken_at
    return period_at(local, task.period)


def period_at(local: datetime, period: Period) -> str:
    """The period's start, as an ISO date, or as a time for hours. Weeks start on Monday."""
    if period is Period.HOUR:
        return local.replace(minute=0, second=0, microsecond=0).isoformat(timespec="minutes")
    days_in = {Period.DAY: 0, Period.WEEK: local.weekday(), Period.MONTH: local.day - 1}
    return (local.date() - timedelta(days=days_in[period])).isoformat()
