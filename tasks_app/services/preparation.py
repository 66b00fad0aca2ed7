"""The work done once for each photo: decode it, make its thumbnail, and find its features."""

from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from selection import photos as engine
from selection.imaging import UnreadablePhoto, decode, encode_preview
from selection.prefilter import judge
from selection.previews import shows_same_picture
from tasks_app.models import Job, Photo
from tasks_app.services import files, indexes, leases, removal, scheduling
from tasks_app.services.leases import LeaseLost, finishing

CRASHED = "This photo stopped the worker each time it was tried, so it was set aside"
FAILED = "This photo could not be processed, so it was set aside"


def prepare(job: Job) -> None:
    photo = Photo.objects.select_related("task").filter(jobs=job).first()
    if photo is None:
        raise LeaseLost
    error = ""
    try:
        if photo.preview and photo.original and not _preview_is_true(photo):
            _drop_preview(photo)
        _decode(photo)
    except UnreadablePhoto as unreadable:
        error = str(unreadable)
    try:
        with finishing(job):
            _mark_ready(job, error)
    except LeaseLost:
        # If it was withdrawn meanwhile, what was just made from it must go too.
        removal.erase_later(
            files.stored_names(photo), photo.task_id, [files.working_copy(photo)[1]]
        )
        raise


def set_aside(job: Job) -> None:
    _mark_ready(job, CRASHED if job.error == leases.CRASHED else FAILED)


def _decode(photo: Photo) -> None:
    """Once, for both the thumbnail and the features, which are the same size."""
    name, sha256 = files.working_copy(photo)
    size, record = files.Rendition.THUMBNAIL, photo.record()
    with default_storage.open(name) as file:
        image = decode(file, size)
    default_storage.save(files.rendition_name(photo, size), ContentFile(encode_preview(image)))
    if photo.task and not judge(record, photo.task.spec()).failed:
        for_engine = engine.Photo(
            str(photo.pk), sha256, record, partial(default_storage.open, name)
        )
        indexes.index_of(photo.task.pk).add(for_engine, image)


def _mark_ready(job: Job, error: str) -> None:
    photo = Photo.objects.filter(pk=str(job.photo_id))
    photo.update(is_ready=True, error=error, changed_at=timezone.now())
    scheduling.mark_changed(photo.values_list("task", flat=True).first())


def _preview_is_true(photo: Photo) -> bool:
    with (
        default_storage.open(str(photo.preview)) as preview,
        default_storage.open(str(photo.original)) as original,
    ):
        return shows_same_picture(preview, original)


def _drop_preview(photo: Photo) -> None:
    """From here on the photo is judged by its original."""
    names, sha256 = files.stored_names(photo), photo.preview_sha256
    Photo.objects.filter(pk=photo.pk).update(preview="", preview_sha256="", preview_mismatch=True)
    removal.erase_later(names, photo.task_id, [sha256])
    photo.refresh_from_db()
