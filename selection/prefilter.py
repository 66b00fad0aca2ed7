"""Stage I (Algorithm 1): five checks on a photo's metadata, before any pixel is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import ROUND_UP, Context
from enum import StrEnum
from functools import partial

from selection.records import PhotoRecord
from selection.task import Purpose, TaskSpec
from selection.wording import Message, clock, gettext_noop, metres

HAND_HEIGHT_M = 1.5
CHECKS = ("format", "time", "distance", "height", "resolution")

# For each check that a person has overruled, the `miss` that they allowed.
Waivers = Mapping[str, float | None]


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"
    ASSUMED = "assumed"


@dataclass(frozen=True, slots=True)
class Finding:
    """One of `CHECKS` that did not plainly pass.

    `miss` is the photo's value less the limit, in seconds, metres or pixels; None if unknown.
    """

    check: str
    status: Status
    message: Message
    miss: float | None = None

    def is_waived(self, waivers: Waivers) -> bool:
        """A waiver holds while the photo misses in the same way, and by no more."""
        if self.check not in waivers:
            return False
        allowed = waivers[self.check]
        if allowed is None or self.miss is None:
            return allowed is None and self.miss is None
        return min(allowed, 0) <= self.miss <= max(allowed, 0)


@dataclass(frozen=True, slots=True)
class Verdict:
    findings: tuple[Finding, ...] = ()

    @property
    def failed(self) -> tuple[Finding, ...]:
        return tuple(each for each in self.findings if each.status is Status.FAILED)

    @property
    def unknown(self) -> tuple[Finding, ...]:
        return tuple(each for each in self.findings if each.status is Status.UNKNOWN)

    @property
    def status(self) -> Status:
        return Status.FAILED if self.failed else Status.UNKNOWN if self.unknown else Status.PASSED

    @property
    def messages(self) -> tuple[Message, ...]:
        """What stops the photo, else what is unknown, else what was assumed."""
        return tuple(each.message for each in self.failed or self.unknown or self.findings)

    @property
    def reason(self) -> str:
        return ". ".join(map(str, self.messages))

    def without(self, waivers: Waivers) -> "Verdict":
        return Verdict(tuple(each for each in self.findings if not each.is_waived(waivers)))


def waivers_for(findings: Iterable[Finding]) -> dict[str, float | None]:
    """Rounded up to two figures, so that photos which miss by about as much share a waiver."""
    round_up = Context(prec=2, rounding=ROUND_UP).create_decimal
    return {each.check: each.miss and float(round_up(repr(each.miss))) for each in findings}


def judge(record: PhotoRecord, task: TaskSpec) -> Verdict:
    checks = (_format, _time, _distance, _height, _resolution)
    return Verdict(tuple(finding for check in checks if (finding := check(record, task))))


def height_of(record: PhotoRecord) -> float:
    return HAND_HEIGHT_M if record.height_m is None else record.height_m


def likely_height_m(record: PhotoRecord) -> float | None:
    """With no height stated, any camera but a drone's is taken to be hand-held."""
    return record.height_m if record.is_aerial else height_of(record)


def _failed(check: str, miss: float, template: str, **values: object) -> Finding:
    return Finding(check, Status.FAILED, Message(template, values), float(miss))


def _past_limit(check: str, template: str, value_m: float, limit_m: float) -> Finding:
    value, limit = metres(value_m), metres(limit_m)
    if value == limit:  # Rounding would make the reason contradict itself.
        value = f"{value_m:,.2f} m"
    return _failed(check, value_m - limit_m, template, **{check: value}, limit=limit)


def _unknown(check: str, template: str, **values: object) -> Finding:
    return Finding(check, Status.UNKNOWN, Message(template, values))


def _format(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if not task.formats or record.format in task.formats:
        return None
    if record.format is None:
        return _unknown("format", gettext_noop("The photo's format is not known"))
    text = gettext_noop("This is a %(format)s file; the task takes %(formats)s")
    wanted = ", ".join(task.formats).upper()
    return _failed("format", 0, text, format=record.format.upper(), formats=wanted)


def _time(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    limit = task.starts_at or task.ends_at
    if record.taken_at is None and (limit or task.purpose is Purpose.TIME_SERIES):
        return _unknown("time", gettext_noop("The photo does not say when it was taken"))
    if record.taken_at is None or limit is None:
        return None
    finding = _outside_window(record.taken_at, task)
    other = record.other_taken_at
    if other is None or bool(_outside_window(other, task)) == bool(finding):
        return finding
    zone = limit.tzinfo
    text = gettext_noop("Taken %(taken)s or %(other)s: its two clocks disagree")
    taken = record.taken_at.astimezone(zone)
    return _unknown("time", text, taken=clock(taken), other=clock(other.astimezone(zone)))


def _outside_window(moment: datetime, task: TaskSpec) -> Finding | None:
    if task.starts_at and moment < task.starts_at:
        text, limit = gettext_noop("Taken %(taken)s; the task starts %(limit)s"), task.starts_at
    elif task.ends_at and moment.replace(microsecond=0) > task.ends_at:
        text, limit = gettext_noop("Taken %(taken)s; the task ends %(limit)s"), task.ends_at
    else:
        return None
    taken, miss_s = moment.astimezone(limit.tzinfo), moment.timestamp() - limit.timestamp()
    write = partial(clock, seconds=clock(taken) == clock(limit))
    return _failed("time", miss_s, text, taken=write(taken), limit=write(limit))


def _distance(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if task.station is None:
        return _within_limits(record, task)
    # People stand on a station, so there is nothing to keep back from.
    finding = _within_limits(record, replace(task, min_distance_m=None))
    if finding and finding.status is Status.UNKNOWN:  # Its picture will tell.
        text = gettext_noop("Assumed to be taken at the station")
        return Finding("distance", Status.ASSUMED, Message(text))
    return finding


def _within_limits(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if task.target is None or not (task.radius_m or task.min_distance_m):
        return None
    if record.position is None:
        return _unknown("distance", gettext_noop("The photo does not say where it was taken"))
    distance_m = task.distance_m(record.position)
    error_m = record.accuracy_m or 0
    if task.radius_m and distance_m - error_m > task.radius_m:
        text = gettext_noop("Taken %(distance)s from the target; the limit is %(limit)s")
        return _past_limit("distance", text, distance_m, task.radius_m)
    if task.min_distance_m and distance_m + error_m < task.min_distance_m:
        text = gettext_noop("Taken %(distance)s from the target; keep at least %(limit)s away")
        return _past_limit("distance", text, distance_m, task.min_distance_m)
    if task.radius_m and min(distance_m, error_m) > task.radius_m:
        text = gettext_noop("Placed %(distance)s from the target, but only to within %(error)s")
        return _unknown("distance", text, distance=metres(distance_m), error=metres(error_m))
    return None


def _height(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    low, high = task.min_height_m, task.max_height_m
    if low is None and high is None:
        return None
    height_m = likely_height_m(record)
    unknown = _unknown("height", gettext_noop("The photo does not say how high the camera was"))
    if height_m is None:
        return unknown
    if low is not None and height_m < low:
        text = gettext_noop("Taken %(height)s above the ground; the lowest allowed is %(limit)s")
        limit = low
    elif high is not None and height_m > high:
        text = gettext_noop("Taken %(height)s above the ground; the limit is %(limit)s")
        limit = high
    elif record.height_m is None:
        text = gettext_noop("Assumed to be taken at hand height")
        return Finding("height", Status.ASSUMED, Message(text))
    else:
        return None
    if record.height_m is None:
        return unknown
    return _past_limit("height", text, height_m, limit)


def _resolution(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if task.min_resolution is None:
        return None
    if record.width_px is None or record.height_px is None:
        return _unknown("resolution", gettext_noop("The photo's size is not known"))
    short_side = min(record.width_px, record.height_px)
    if short_side >= task.min_resolution:
        return None
    text = gettext_noop("%(pixels)s pixels on the short side; the task needs %(limit)s")
    miss_px = short_side - task.min_resolution
    return _failed("resolution", miss_px, text, pixels=short_side, limit=task.min_resolution)
