"""Deletes photos, tasks and campaigns. They vanish at once, and jobs then erase their files.

A photo's row goes in the request. A task or a campaign may hold any number of them, so it is
marked, which takes it out of its model's `objects`, and `purging` removes its rows.
"""

from collections import defaultdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from tasks_app.access import NOT_DELETED
from tasks_app.models import Campaign, Job, Participation, Photo, Run, Task, Upload
from tasks_app.services.base import files, indexes, locks, scheduling
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import neighbours

ERASE_AGAIN_AFTER = timedelta(seconds=30)
PHOTOS_AT_ONCE = 200


@transaction.atomic
def remove_photos(photos: QuerySet[Photo]) -> None:
    locks.take(locks.keys_of(photos))
    rows = list(photos.order_by("task_id").values_list("pk", "task"))
    for start in range(0, len(rows), PHOTOS_AT_ONCE):
        delete_photo_rows([pk for pk, _ in rows[start : start + PHOTOS_AT_ONCE]])
    scheduling.mark_many_changed(Task.objects.filter(pk__in={task for _, task in rows}))


@transaction.atomic
def remove_task(task: Task) -> None:
    """It leaves its campaign, which can then take the same reference or photo again."""
    locks.take([locks.key_of(task)])
    if _mark(Task.with_deleted.filter(pk=task.pk), campaign=None):
        task.photos.exclude(campaign=None).update(campaign=None)
        neighbours.update_party_walls(task.campaign, around=task)
        queue.enqueue(Job.Kind.PURGE, payload={"task": str(task.pk)})


@transaction.atomic
def remove_campaign(campaign: Campaign) -> None:
    locks.take([locks.key_of(campaign)])
    if Campaign.objects.filter(pk=campaign.pk).update(deleted_at=timezone.now(), owner=None):
        _mark(Task.with_deleted.filter(campaign=campaign))
        for rows in (campaign.participations, campaign.memberships, campaign.invitations):
            rows.all().delete()
        queue.enqueue(Job.Kind.PURGE, payload={"campaign": str(campaign.pk)})


@transaction.atomic
def remove_uploads(uploads: QuerySet[Upload]) -> None:
    pieces = uploads.select_for_update(of=["self"]).values_list("parts", flat=True)
    if names := [name for parts in pieces for name in parts]:
        erase_later(names, None, [])
    uploads.delete()


def delete_photo_rows(ids: list[UUID]) -> None:
    """Call in a transaction. The jobs that it saves account for the files from then on."""
    photos = Photo.objects.filter(pk__in=ids)
    by_task: dict[UUID | None, list[Photo]] = defaultdict(list)
    living = set(Task.objects.filter(pk__in=photos.values("task")).values_list("pk", flat=True))
    for photo in photos.select_for_update().only("task", *files.FIELDS):
        # A deleted task's features go whole, so its photos need no job of their own for that.
        by_task[photo.task_id if photo.task_id in living else None].append(photo)
    theirs = Upload.objects.filter(volunteer__in=photos.values("volunteer"))
    remove_uploads(theirs.filter(metadata__id__in=[str(pk) for pk in ids]))
    # A finished upload stays finished, or its client would start again, but forgets its photo.
    theirs.filter(photo_id__in=ids).update(photo_id=None, metadata={})
    photos.only("pk").delete()
    for task_id, removed in by_task.items():
        erase_later(
            [name for photo in removed for name in files.stored_names(photo)],
            task_id,
            [files.working_copy(photo)[1] for photo in removed],
        )


def erase_later(names: list[str], task_id: UUID | None, hashes: list[str]) -> None:
    payload = {"names": names, "task": task_id and str(task_id), "hashes": [*filter(None, hashes)]}
    queue.enqueue(Job.Kind.ERASE, payload=payload)


def erase_if_deleted(photos: list[Photo]) -> None:
    """Call after making files from photos, to erase those of a photo deleted in the meantime."""
    living = Photo.objects.filter(NOT_DELETED, pk__in=[photo.pk for photo in photos])
    kept = set(living.values_list("pk", flat=True))
    for photo in photos:
        if photo.pk not in kept:
            erase_later(files.stored_names(photo), photo.task_id, [files.working_copy(photo)[1]])


def erase(job: Job) -> None:
    names = job.payload["names"]
    # What a living photo uses stays: it may have been sent again before this job's turn.
    living = Photo.objects.filter(NOT_DELETED, pk__in=set(map(files.photo_id_in, names)))
    in_use = {name for photo in living.only(*files.FIELDS) for name in files.stored_names(photo)}
    for name in set(names) - in_use:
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


def _mark(tasks: QuerySet[Task], **values: Any) -> int:
    """Also cancels their jobs, so that a worker which has one in hand saves nothing."""
    count = tasks.filter(deleted_at=None).update(deleted_at=timezone.now(), owner=None, **values)
    Job.objects.filter(task__in=tasks).delete()
    Participation.objects.filter(task__in=tasks).delete()
    return count


def _forget_features(task_id: UUID, hashes: list[str]) -> None:
    if not Task.objects.filter(pk=task_id).exists():
        indexes.discard(task_id)
        return
    photos = Photo.objects.filter(task=task_id)
    for sha256 in hashes:
        if not photos.filter(Q(sha256=sha256) | Q(preview_sha256=sha256)).exists():
            indexes.forget(task_id, sha256)
