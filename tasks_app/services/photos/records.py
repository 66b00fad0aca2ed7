"""Keeps a photo's merged record in step with the file, the browser and people's corrections."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from selection.metadata import merge, zone_at
from selection.records import RECORD_FIELDS, PhotoRecord, Source
from selection.results import Outcome
from tasks_app.models import Photo, Task
from tasks_app.models.photo import OUTCOME_FIELDS
from tasks_app.services.photos import files, removal
from tasks_app.services.publishing import sorting
from tasks_app.services.runs import scheduling

RECORD_VALUES = [name for name in RECORD_FIELDS if name not in ("file", "error")]
MERGED_FIELDS = [*RECORD_VALUES, "utc_offset"]
# Runs leave a hidden photo out, so they would never take back what they said of it.
HIDDEN = {"outcome": Outcome.REJECTED, "reason": "Hidden by a moderator", "rank": None}


def merge_into(photo: Photo) -> None:
    """Sets the merged fields and, for a photo sent to a campaign, its task. Does not save."""
    from_file = PhotoRecord.from_json(photo.from_file)
    record = _merged(photo, from_file)
    stays_put = photo.decision or photo.is_assigned or photo.is_reference
    if photo.campaign is not None and not stays_put:
        guided_to = photo.from_browser.get("task")
        photo.task = sorting.task_for(photo.campaign, record, photo.task, guided_to)
    zone = _better_zone(photo, from_file, record)
    if zone and from_file.taken_at:
        from_file = replace(from_file, taken_at=from_file.taken_at.replace(tzinfo=zone))
        record = _merged(photo, from_file)
    for name in RECORD_VALUES:
        setattr(photo, name, getattr(record, name))
    photo.format = record.format or ""
    photo.utc_offset = (record.taken_at and record.taken_at.utcoffset()) or timedelta()


@transaction.atomic
def correct(
    photos: QuerySet[Photo], typed: Mapping[str, Any], clock_shift: timedelta | None = None
) -> int:
    """Sets typed values, in the record's JSON forms; `None` takes a correction back."""
    changed = list(photos.select_related("task", "campaign"))
    for photo in changed:
        given = {**photo.typed, **typed}
        photo.typed = {name: value for name, value in given.items() if value is not None}
        if typed.get("taken_at"):
            photo.typed["taken_at"] = _with_offset(typed["taken_at"], photo)
        if clock_shift is not None:
            photo.clock_shift = clock_shift
    remerge(changed, also_save=["typed", "clock_shift"])
    return len(changed)


@transaction.atomic
def remerge(photos: list[Photo], also_save: list[str] | None = None) -> None:
    stored = Photo.objects.filter(pk__in=[photo.pk for photo in photos])
    earlier_tasks = dict(stored.values_list("pk", "task"))
    for photo in photos:
        earlier_task_id = earlier_tasks.get(photo.pk)
        merge_into(photo)
        if photo.task_id != earlier_task_id and _task_has_bytes_of(photo):
            photo.task_id = earlier_task_id
        photo.save(update_fields=[*MERGED_FIELDS, "task", "changed_at", *(also_save or [])])
        if photo.task_id != earlier_task_id:
            leave_task(photo, earlier_task_id)
    task_ids = {*earlier_tasks.values(), *(photo.task_id for photo in photos)}
    for task_id in sorted(filter(None, task_ids)):
        scheduling.mark_changed(task_id)


def leave_task(photo: Photo, earlier_task_id: UUID | None) -> None:
    """What was said of a photo in one task does not follow it to another."""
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
    """What was granted to one picture does not pass to another. An exclusion stays."""
    photos.update(is_approved=False, is_reference=False)
    photos.exclude(decision="exclude").update(decision="")


def follow_new_zone(task: Task) -> None:
    """Clocks that were read in the task's zone move with it."""
    assumed = task.photos.filter(sources__taken_at=Source.ASSUMED)
    remerge(list(assumed.select_related("task", "campaign")))


@transaction.atomic
def update_photos(photos: QuerySet[Photo], **values: Any) -> int:
    """Sets the requester's word on many photos: decision, reference, approval or hiding."""
    task_ids = set(photos.values_list("task", flat=True))
    if values.get("is_hidden"):
        values |= HIDDEN
    if values.get("is_approved"):
        # A record alone has no picture to approve, and whatever came later would be published.
        values["is_approved"] = ~Q(original="", preview="")
    count = photos.update(changed_at=timezone.now(), **values)
    if values.keys() - {"is_approved"}:
        for task_id in sorted(filter(None, task_ids)):
            scheduling.mark_changed(task_id)
    return count


def _with_offset(typed_time: str, photo: Photo) -> str:
    moment = datetime.fromisoformat(typed_time)
    if moment.tzinfo is None:
        place = photo.task.zone if photo.task else UTC
        lat, lon = photo.typed.get("lat", photo.lat), photo.typed.get("lon", photo.lon)
        moment = moment.replace(tzinfo=place if lat is None else zone_at(lat, lon))
    return moment.isoformat()


def _merged(photo: Photo, from_file: PhotoRecord) -> PhotoRecord:
    shift, beside = photo.clock_shift, photo.from_sidecars
    return merge(from_file, photo.from_browser, photo.typed, clock_shift=shift, beside=beside)


def _better_zone(photo: Photo, from_file: PhotoRecord, merged: PhotoRecord) -> tzinfo | None:
    if from_file.sources.get("taken_at") is not Source.ASSUMED:
        return None
    if merged.position:
        return zone_at(*merged.position)
    return photo.task.zone if photo.task else None


def _task_has_bytes_of(photo: Photo) -> bool:
    if photo.task is None or not photo.sha256:
        return False
    return photo.task.photos.filter(sha256=photo.sha256).exists()
