"""Keeps a photo's merged record in step with the file, the browser and people's corrections."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from selection.metadata import merge, zone_at
from selection.records import RECORD_FIELDS, PhotoRecord, Source
from selection.results import Outcome
from tasks_app.models import Photo, Task
from tasks_app.models.photo import OUTCOME_FIELDS, UNDECIDED, BlurState
from tasks_app.services.base import files, scheduling
from tasks_app.services.photos import blurring, removal, sorting
from tasks_app.services.photos.reports import Report

RECORD_VALUES = [name for name in RECORD_FIELDS if name not in ("file", "error")]
MERGED_FIELDS = [*RECORD_VALUES, "utc_offset"]
CORRECTABLE = ("lat", "lon", "heading_deg", "pitch_deg", "height_m", "taken_at")
# Runs skip a hidden photo, so hiding it has to replace the last run's outcome.
HIDDEN = {
    "outcome": Outcome.REJECTED,
    "reason": "Hidden by a moderator",
    "rank": None,
    "unverified": False,
    "group": None,
}
AWAITING_RUN = {"outcome": Outcome.PENDING, "reason": ""}


def merge_into(photo: Photo) -> None:
    """Sets the merged fields and, for a photo sent to a campaign, its task. Does not save."""
    from_file = PhotoRecord.from_json(photo.from_file)
    record = _merged(photo, from_file)
    if photo.campaign is not None and not photo.stays_put:
        photo.task = sorting.task_of(photo, record)
    zone = _better_zone(photo, from_file, record)
    if zone and from_file.taken_at:
        from_file = replace(from_file, taken_at=from_file.taken_at.replace(tzinfo=zone))
        record = _merged(photo, from_file)
    for name in RECORD_VALUES:
        setattr(photo, name, getattr(record, name))
    photo.format = record.format or ""
    photo.utc_offset = (record.taken_at and record.taken_at.utcoffset()) or timedelta()


@transaction.atomic
def correct(photos: QuerySet[Photo], values: Mapping[str, Any]) -> Report:
    """Sets typed values, in the record's JSON forms, and `clock_shift_seconds`.

    `None` takes a correction back. `unknown` lists values that are wrong, with none to put instead.
    """
    report, changed, tasks = Report(), [], {}
    for photo in photos.select_related("task", "campaign"):
        from_file = PhotoRecord.from_json(photo.from_file)
        before, undo = _merged(photo, from_file), _as_typed(photo, values)
        _type_in(photo, values, report)
        if _merged(photo, from_file) != before:
            changed.append(photo)
            tasks[photo.pk] = photo.task_id
            report.changed.append(photo.pk)
            report.undo_with(photo.pk, undo)
    remerge(changed, also_save=["typed", "clock_shift"])
    for photo in changed:
        if photo.task_id != tasks[photo.pk]:
            place = photo.task.title if photo.task else "the tray"
            report.note(photo.pk, f"Sorted into {place}")
    return report


@transaction.atomic
def remerge(photos: list[Photo], also_save: list[str] | None = None) -> None:
    stored = Photo.objects.filter(pk__in=[photo.pk for photo in photos])
    earlier_tasks = dict(stored.values_list("pk", "task"))
    for photo in photos:
        earlier_task_id = earlier_tasks.get(photo.pk)
        merge_into(photo)
        if photo.task_id != earlier_task_id and has_bytes_of(photo.task, photo):
            photo.task_id = earlier_task_id
        photo.save(update_fields=[*MERGED_FIELDS, "task", "changed_at", *(also_save or [])])
        if photo.task_id != earlier_task_id:
            leave_task(photo, earlier_task_id)
    task_ids = {*earlier_tasks.values(), *(photo.task_id for photo in photos)}
    for task_id in sorted(filter(None, task_ids)):
        scheduling.mark_changed(task_id)


def has_bytes_of(task: Task | None, photo: Photo) -> bool:
    return bool(task and photo.sha256 and task.photos.filter(sha256=photo.sha256).exists())


def leave_task(photo: Photo, earlier_task_id: UUID | None) -> None:
    """Clears the outcome and the approval of a photo that has moved to another task."""
    blank = Photo()
    values = {
        name: getattr(blank, name) for name in (*OUTCOME_FIELDS, "is_approved", "is_reference")
    }
    if photo.is_hidden:
        values |= HIDDEN
    Photo.objects.filter(pk=photo.pk).update(**values)
    vars(photo).update(values)
    # A waiting job keeps its task at "updating", and would be deleted with the earlier one.
    photo.jobs.update(task=photo.task_id)
    if earlier_task_id:
        removal.erase_later([], earlier_task_id, [files.working_copy(photo)[1]])


def forget_picture(photos: QuerySet[Photo]) -> None:
    """For photos whose picture was replaced: clears every decision but an exclusion."""
    granted = UNDECIDED | {"is_approved": False, "is_reference": False}
    del granted["is_excluded"]
    photos.update(**granted, blur_state=BlurState.NEW, blur_regions=[])


def follow_new_zone(task: Task) -> None:
    """Clocks that were read in the task's zone move with it."""
    assumed = task.photos.filter(sources__taken_at=Source.ASSUMED)
    remerge(list(assumed.select_related("task", "campaign")))


@transaction.atomic
def update_photos(photos: QuerySet[Photo], **values: Any) -> None:
    """Stores the requester's decisions on photos, and has their tasks selected again."""
    task_ids = set(photos.values_list("task", flat=True))
    if values.get("is_hidden"):
        values |= HIDDEN
    elif "is_hidden" in values:  # No run would put this right for a photo in the tray.
        photos.filter(is_hidden=True).update(**AWAITING_RUN)
    photos.update(changed_at=timezone.now(), **values)
    if values.get("is_approved") or values.get("is_reference"):
        blurring.ask_for_search()
    if values.keys() - {"is_approved", "blur_state"}:
        for task_id in sorted(filter(None, task_ids)):
            scheduling.mark_changed(task_id)


def _type_in(photo: Photo, values: Mapping[str, Any], report: Report) -> None:
    """In `photo.typed`, None says that the value is unknown."""
    unknown = values.get("unknown", ())
    given = {name: values[name] for name in CORRECTABLE if name in values}
    kept = {name: value for name, value in photo.typed.items() if name not in given}
    typed = {name: value for name, value in given.items() if value is not None}
    photo.typed = kept | typed | dict.fromkeys(unknown)
    if "taken_at" in typed:
        photo.typed["taken_at"] = _with_offset(typed["taken_at"], photo)
    if "clock_shift_seconds" not in values:
        return
    if "taken_at" in (*given, *unknown) or (photo.taken_at and "taken_at" not in kept):
        photo.clock_shift = timedelta(seconds=values["clock_shift_seconds"] or 0)
    elif photo.taken_at:
        report.note(photo.pk, "A time that was typed in is not shifted")
    else:
        report.note(photo.pk, "There is no time to shift")


def _as_typed(photo: Photo, values: Mapping[str, Any]) -> dict[str, Any]:
    """The request that would undo the correction `values`."""
    names = [name for name in CORRECTABLE if name in (*values, *values.get("unknown", ()))]
    unknown = [name for name in names if name in photo.typed and photo.typed[name] is None]
    request = {name: photo.typed.get(name) for name in names if name not in unknown}
    if "clock_shift_seconds" in values:
        request["clock_shift_seconds"] = photo.clock_shift.total_seconds()
    return request | ({"unknown": unknown} if unknown else {})


def _with_offset(typed_time: str, photo: Photo) -> str:
    moment = datetime.fromisoformat(typed_time)
    if moment.tzinfo is None:
        lat, lon = photo.typed.get("lat"), photo.typed.get("lon")
        leaves_tray = photo.task is None and lat is not None
        moment = moment.replace(tzinfo=zone_at(lat, lon) if leaves_tray else photo.place_zone)
    return moment.isoformat()


def _merged(photo: Photo, from_file: PhotoRecord) -> PhotoRecord:
    return merge(
        from_file,
        photo.from_browser,
        photo.typed,
        clock_shift=photo.clock_shift,
        beside=photo.from_sidecars,
        zone=photo.task.zone if photo.task else None,
    )


def _better_zone(photo: Photo, from_file: PhotoRecord, merged: PhotoRecord) -> tzinfo | None:
    if from_file.sources.get("taken_at") is not Source.ASSUMED:
        return None
    if merged.position:
        return zone_at(*merged.position)
    return photo.task.zone if photo.task else None
