"""What a finished run leaves for the series: its changes, and photos to align."""

from collections.abc import Mapping, Sequence

from django.db.models import Case, CharField, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Concat

from selection.change import Change as Found
from selection.results import USABLE_OUTCOMES
from tasks_app.models import Change, Frame, Job, Photo, Task
from tasks_app.services.base import locks
from tasks_app.services.base.jobs import queue

# Only a time series gives its photos a period.
IN_A_SERIES = Q(outcome__in=USABLE_OUTCOMES, is_hidden=False) & ~Q(period="")


def after_run(task: Task, changes: Mapping[str, Found]) -> None:
    """Call in the transaction that saves the run, once it has written the task's row."""
    _save_changes(task, changes)
    align_if_due(task)


def align_if_due(task: Task) -> None:
    """The caller holds the task's row, so that a task never has two of these jobs."""
    if untried(task).exists():
        queue.enqueue_once(Job.Kind.ALIGN, task=task)


def catch_up(task: Task) -> None:
    """A series that has had no run since an upgrade is aligned when it is first looked at."""
    if untried(task).exists() and not task.jobs.filter(kind=Job.Kind.ALIGN).exists():
        with locks.alone_in(task):
            hold(task)
            align_if_due(task)


def hold(task: Task) -> None:
    """Locks the task's row until the transaction ends."""
    Task.objects.filter(pk=task.pk).update(revision=F("revision"))


def still_in(task: Task, ids: Sequence[str]) -> set[str]:
    """Those of the photos that were not withdrawn or moved while a job worked on them."""
    return set(map(str, task.photos.filter(pk__in=ids).values_list("pk", flat=True)))


def untried(task: Task) -> QuerySet[Photo]:
    return task.photos.filter(IN_A_SERIES, ~Exists(frames_of(task).filter(photo=OuterRef("pk"))))


def frames_of(task: Task) -> QuerySet[Frame]:
    """Those whose photo still has the task, the side and the picture that it was aligned with."""
    side = Concat("photo__band", Value("-"), "photo__sector", output_field=CharField())
    picture = Case(When(photo__preview="", then="photo__sha256"), default="photo__preview_sha256")
    return task.frames.filter(photo__task=task, side=side, sha256=picture)


def side_of(photo: Photo) -> str:
    return f"{photo.band}-{'' if photo.sector is None else photo.sector}"


def _save_changes(task: Task, changes: Mapping[str, Found]) -> None:
    here = still_in(task, [*changes, *(each.since for each in changes.values())])
    Change.objects.filter(Q(task=task) | Q(photo__in=here)).delete()
    Change.objects.bulk_create(
        Change(
            task=task,
            photo_id=photo,
            since_id=each.since,
            is_confirmed=each.is_confirmed,
            outlines=each.outlines,
            homography=each.homography,
        )
        for photo, each in changes.items()
        if photo in here and each.since in here
    )
