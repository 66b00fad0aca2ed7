"""The work done once for each photo: decode it, make its thumbnail, and find its features."""

from functools import partial
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from selection import photos as engine
from selection.imaging import UnreadablePhoto, decode, encode_preview
from selection.prefilter import judge
from selection.previews import shows_same_picture
from tasks_app.models import Job, Photo
from tasks_app.services.base import files, indexes, scheduling
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import blurring, records, removal

BATCH_PHOTOS = 15
BATCH_PIXELS = 20_000_000
CRASHED = "This photo stopped the worker each time it was tried, so it was set aside"
FAILED = "This photo could not be processed, so it was set aside"


def prepare(job: Job) -> None:
    if job.attempts == 1 and not job.is_heavy:
        leases.take_along(job, _companions(job))
    photos = Photo.objects.filter(pk__in=leases.held_with(job).values("photo"))
    photos = photos.defer("from_file", "from_browser", "typed").prefetch_related("task")
    errors = {photo: _error_in_preparing(photo) for photo in photos}
    try:
        with finishing(job):
            _mark_ready({photo.pk: error for photo, error in errors.items()})
            if any(photo.is_approved or photo.is_reference for photo in errors):
                blurring.ask_for_search()
    finally:
        removal.erase_if_deleted(list(errors))


def set_aside(job: Job) -> None:
    assert job.photo_id
    _mark_ready({job.photo_id: CRASHED if job.error == leases.CRASHED else FAILED})


def _companions(job: Job) -> list[int]:
    """The next few small photos: for one alone, the bookkeeping costs as much as the decoding."""
    waiting = queue.due_jobs().filter(kind=job.kind, attempts=0, is_heavy=False)
    sizes = waiting.values_list("pk", "photo__width_px", "photo__height_px")[:BATCH_PHOTOS]
    pixels, chosen = 0, []
    for pk, width_px, height_px in sizes:
        pixels += (width_px or 0) * (height_px or 0)
        if pixels <= BATCH_PIXELS:
            chosen.append(pk)
    return chosen


def _error_in_preparing(photo: Photo) -> str:
    try:
        if photo.preview and photo.original and not _preview_is_true(photo):
            _drop_preview(photo)
        _decode(photo)
    except UnreadablePhoto as unreadable:
        return str(unreadable)
    except FileNotFoundError:
        if Photo.objects.filter(pk=photo.pk).exists():
            raise
    return ""


def _decode(photo: Photo) -> None:
    """Once, for both the thumbnail and the features, which are the same size."""
    name, sha256 = files.working_copy(photo)
    size, record = files.Rendition.THUMBNAIL, photo.record()
    source = name
    if queue.is_heavy(photo):  # Too much for a web server, which makes other large pictures.
        large = files.ensure_rendition(photo, files.Rendition.LARGE, indexes.open_stored)
        source = name if photo.preview else large
    with indexes.open_stored(source) as file:
        image = decode(file, size)
    default_storage.save(files.rendition_name(photo, size), ContentFile(encode_preview(image)))
    if photo.task and not judge(record, photo.task.spec()).failed:
        for_engine = engine.Photo(str(photo.pk), sha256, record, partial(indexes.open_stored, name))
        indexes.index_of(photo.task.pk).features(for_engine, image)


def _mark_ready(errors: dict[UUID, str]) -> None:
    for error in set(errors.values()):
        alike = Photo.objects.filter(pk__in=[pk for pk in errors if errors[pk] == error])
        alike.update(is_ready=True, error=error, changed_at=timezone.now())
    task_ids = Photo.objects.filter(pk__in=errors).values_list("task", flat=True)
    for task_id in sorted(set(filter(None, task_ids))):
        scheduling.mark_changed(task_id)


def _preview_is_true(photo: Photo) -> bool:
    with (
        indexes.open_stored(str(photo.preview)) as preview,
        indexes.open_stored(str(photo.original)) as original,
    ):
        return shows_same_picture(preview, original)


@transaction.atomic
def _drop_preview(photo: Photo) -> None:
    """From here on the photo is judged by its original, which nobody has seen or vouched for."""
    names, sha256 = files.stored_names(photo), photo.preview_sha256
    row = Photo.objects.filter(pk=photo.pk)
    row.update(preview="", preview_sha256="", preview_mismatch=True)
    records.forget_picture(row)
    removal.erase_later(names, photo.task_id, [sha256])
    photo.preview, photo.preview_sha256 = "", ""
