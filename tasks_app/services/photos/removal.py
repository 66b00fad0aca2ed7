"""Deleting photos and tasks for real: rows, files and all that was derived from their pixels."""

from collections import defaultdict
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from tasks_app.models import Campaign, Job, Photo, Run, Task, Upload
from tasks_app.services.jobs import queue
from tasks_app.services.jobs.leases import finishing
from tasks_app.services.photos import files
from tasks_app.services.runs import indexes, scheduling

ERASE_AGAIN_AFTER = timedelta(seconds=30)


@transaction.atomic
def remove_photos(photos: QuerySet[Photo]) -> int:
    """The rows go now. A job, saved in the same transaction, sees to it that the files follow."""
    by_task: dict[UUID | None, list[Photo]] = defaultdict(list)
    for photo in photos.defer("from_file", "from_browser", "typed", "sources"):
        by_task[photo.task_id].append(photo)
    ids = {str(photo.pk) for removed in by_task.values() for photo in removed}
    theirs = Upload.objects.filter(volunteer__in=photos.values("volunteer"), photo_id=None)
    _remove_uploads([each for each in theirs if each.metadata["id"] in ids])
    photos.delete()
    for task_id, removed in by_task.items():
        erase_later(
            [name for photo in removed for name in files.stored_names(photo)],
            task_id,
            [files.working_copy(photo)[1] for photo in removed],
        )
        scheduling.mark_changed(task_id)
    return sum(map(len, by_task.values()))


@transaction.atomic
def remove_task(task: Task) -> None:
    remove_photos(task.photos.all())
    _remove_uploads(list(task.uploads.all()))
    task.delete()


@transaction.atomic
def remove_campaign(campaign: Campaign) -> None:
    for task in campaign.tasks.all():
        remove_task(task)
    remove_photos(campaign.photos.filter(task=None))
    _remove_uploads(list(campaign.uploads.all()))
    campaign.delete()


def erase_later(names: list[str], task_id: UUID | None, hashes: list[str]) -> None:
    payload = {"names": names, "task": task_id and str(task_id), "hashes": [*filter(None, hashes)]}
    queue.enqueue(Job.Kind.ERASE, payload=payload)


def erase(job: Job) -> None:
    for name in job.payload["names"]:
        # What a living photo uses stays: it may have been sent again before this job's turn.
        photo = Photo.objects.filter(pk=files.photo_id_in(name)).first()
        if photo is None or name not in files.stored_names(photo):
            default_storage.delete(name)
    task_id, runs_with_it = job.payload["task"], False
    if task_id:
        running = Run.objects.filter(task=task_id, state=Run.State.RUNNING)
        runs_with_it = running.filter(created_at__lt=job.created_at).exists()
        _forget_features(UUID(task_id), job.payload["hashes"])
    with finishing(job):
        if runs_with_it:  # That run may yet write some of the photo's matches back.
            later = timezone.now() + ERASE_AGAIN_AFTER
            payload = job.payload | {"names": []}
            queue.enqueue(Job.Kind.ERASE, payload=payload, free_at=later)


def _remove_uploads(uploads: list[Upload]) -> None:
    if names := [name for upload in uploads for name in upload.parts]:
        erase_later(names, None, [])
    Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).delete()


def _forget_features(task_id: UUID, hashes: list[str]) -> None:
    if not Task.objects.filter(pk=task_id).exists():
        indexes.discard(task_id)
        return
    photos = Photo.objects.filter(task=task_id)
    for sha256 in hashes:
        if not photos.filter(Q(sha256=sha256) | Q(preview_sha256=sha256)).exists():
            indexes.index_of(task_id).forget(sha256)
