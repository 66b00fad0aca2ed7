"""Asking for a preview model, and reading it. It lasts only as long as every photo in it."""

from http import HTTPStatus
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from selection import reconstruction
from selection.structure import MIN_MODEL_PHOTOS
from tasks_app.errors import Refusal
from tasks_app.models import Job, ModelPreview, Photo, Task
from tasks_app.services.base import indexes, locks
from tasks_app.services.base.jobs import queue
from tasks_app.services.reconstruction import sets


def ask_for(task: Task) -> None:
    """Asking again while one is being built does nothing."""
    if not reconstruction.is_installed():
        raise Refusal(reconstruction.HOW_TO_INSTALL, "not_installed", HTTPStatus.CONFLICT)
    with locks.alone_in(task):
        structure = sets.structure_of(task.pk)
        if structure is None or len(structure.picks) < MIN_MODEL_PHOTOS:
            message = f"A preview needs the 3D purpose, and {MIN_MODEL_PHOTOS} selected photos."
            raise Refusal(message, "too_few_photos", HTTPStatus.CONFLICT)
        if not _jobs(task).filter(has_failed=False).exists():
            _drop(task)
            ModelPreview.objects.create(task=task, state=ModelPreview.State.BUILDING)
            queue.enqueue(Job.Kind.MODEL, task=task)


def discard(task: Task) -> None:
    """Stops a build, or deletes a built preview."""
    with locks.alone_in(task):
        _drop(task)


def preview_of(task_id: UUID) -> ModelPreview | None:
    preview = ModelPreview.objects.filter(task=task_id).first()
    return None if preview is None or _has_lost_a_photo(preview) else preview


def drop_outlived() -> None:
    for preview in ModelPreview.objects.defer("solved").select_related("task"):
        if _has_lost_a_photo(preview):
            with transaction.atomic():
                locks.take([locks.key_of(preview.task)])
                if ModelPreview.objects.filter(pk=preview.pk, changed_at=preview.changed_at):
                    _drop(preview.task)


def archive_name(task_id: UUID) -> str:
    """A ZIP of the COLMAP project, less its pictures. It goes when the task's cache does."""
    return f"{indexes.StorageCache(task_id).folder}/model.zip"


def photos_of(preview: ModelPreview) -> QuerySet[Photo]:
    return Photo.objects.filter(task=preview.task_id, pk__in=preview.names, is_hidden=False)


def _has_lost_a_photo(preview: ModelPreview) -> bool:
    return photos_of(preview).count() < len(preview.names)


def _jobs(task: Task) -> QuerySet[Job]:
    return Job.objects.filter(task=task, kind=Job.Kind.MODEL)


def _drop(task: Task) -> None:
    _jobs(task).delete()
    if ModelPreview.objects.filter(task=task).delete()[0]:
        default_storage.delete(archive_name(task.pk))
