"""The work done once for each photo: decode it, make its thumbnail, and find its features."""

from django.core.files.storage import default_storage
from django.utils import timezone

from selection.imaging import UnreadablePhoto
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
        files.ensure_rendition(photo, files.Rendition.THUMBNAIL)
        if photo.task and not judge(photo.record(), photo.task.spec()).failed:
            for each in indexes.engine_photos(Photo.objects.filter(pk=photo.pk)):
                indexes.index_of(photo.task.pk).add(each)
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
