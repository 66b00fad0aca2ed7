"""Stage I (Algorithm 1): five checks on a photo's metadata, before any pixel is read."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from selection.geo import bearing_and_distance
from selection.records import PhotoRecord
from selection.task import TaskSpec
from selection.wording import Message, clock, gettext_noop, metres

HAND_HEIGHT_M = 1.5


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"
    ASSUMED = "assumed"


@dataclass(frozen=True, slots=True)
class Finding:
    """A check that did not plainly pass. `check`: format, time, distance, height or resolution."""

    check: str
    status: Status
    message: Message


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


def judge(record: PhotoRecord, task: TaskSpec) -> Verdict:
    checks = (_format, _time, _distance, _height, _resolution)
    return Verdict(tuple(finding for check in checks if (finding := check(record, task))))


def height_of(record: PhotoRecord) -> float:
    return HAND_HEIGHT_M if record.height_m is None else record.height_m


def likely_height_m(record: PhotoRecord) -> float | None:
    """With no height stated, any camera but a drone's is taken to be hand-held."""
    return record.height_m if record.is_aerial else height_of(record)


def _failed(check: str, template: str, **values: object) -> Finding:
    return Finding(check, Status.FAILED, Message(template, values))


def _unknown(check: str, template: str, **values: object) -> Finding:
    return Finding(check, Status.UNKNOWN, Message(template, values))


def _format(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if not task.formats or record.format in task.formats:
        return None
    if record.format is None:
        return _unknown("format", gettext_noop("The photo's format is not known"))
    text = gettext_noop("This is a %(format)s file; the task takes %(formats)s")
    wanted = ", ".join(task.formats).upper()
    return _failed("format", text, format=record.format.upper(), formats=wanted)


def _time(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    limit = task.starts_at or task.ends_at
    if limit is None:
        return None
    if record.taken_at is None:
        return _unknown("time", gettext_noop("The photo does not say when it was taken"))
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
    elif task.ends_at and moment > task.ends_at:
        text, limit = gettext_noop("Taken %(taken)s; the task ends %(limit)s"), task.ends_at
    else:
        return None
    return _failed("time", text, taken=clock(moment.astimezone(limit.tzinfo)), limit=clock(limit))


def _distance(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if task.target is None or not (task.radius_m or task.min_distance_m):
        return None
    if record.position is None:
        return _unknown("distance", gettext_noop("The photo does not say where it was taken"))
    _, distance_m = bearing_and_distance(task.target, record.position)
    error_m = record.accuracy_m or 0
    if task.radius_m and distance_m - error_m > task.radius_m:
        text = gettext_noop("Taken %(distance)s from the target; the limit is %(limit)s")
        return _failed("distance", text, distance=metres(distance_m), limit=metres(task.radius_m))
    if task.min_distance_m and distance_m + error_m < task.min_distance_m:
        text = gettext_noop("Taken %(distance)s from the target; keep at least %(limit)s away")
        limit = metres(task.min_distance_m)
        return _failed("distance", text, distance=metres(distance_m), limit=limit)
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
    return _failed("height", text, height=metres(height_m), limit=metres(limit))


def _resolution(record: PhotoRecord, task: TaskSpec) -> Finding | None:
    if task.min_resolution is None:
        return None
    if record.width_px is None or record.height_px is None:
        return _unknown("resolution", gettext_noop("The photo's size is not known"))
    short_side = min(record.width_px, record.height_px)
    if short_side >= task.min_resolution:
        return None
    text = gettext_noop("%(pixels)s pixels on the short side; the task needs %(limit)s")
    return _failed("resolution", text, pixels=short_side, limit=task.min_resolution)
