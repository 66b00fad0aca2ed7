"""The job that builds a task's preview model, from the picks as they are when it starts."""

import logging
import shutil
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from selection import reconstruction
from selection.file_names import jpeg_names
from selection.progress import Progress
from selection.reconstruction import building
from selection.reconstruction.workspace import Preview
from selection.structure import Structure
from tasks_app.models import Job, ModelPreview, Photo
from tasks_app.services.base import indexes
from tasks_app.services.base.jobs.leases import LeaseLost, finishing, held_with
from tasks_app.services.reconstruction import previews, sets

logger = logging.getLogger(__name__)

REPORT_EVERY_S = 1
UNEXPECTED = "The model could not be built. An admin can see why under failed jobs."


def build(job: Job) -> None:
    try:
        _build(job)
    except reconstruction.BuildError as error:
        logger.warning("The %s made no model: %s", job, error, exc_info=error.__cause__)
        _fail(job, str(error), {})


def _build(job: Job) -> None:
    assert job.task_id is not None
    structure = sets.structure_of(job.task_id) or Structure()
    picks = Photo.objects.filter(task=job.task_id, pk__in=structure.picks, is_hidden=False)
    photos = indexes.engine_photos(picks.order_by("rank"))
    names = jpeg_names({photo.id: photo.record.file for photo in photos})
    limits = reconstruction.Limits(
        settings.MODEL_MAX_MINUTES, settings.MODEL_MAX_MEMORY_MB, settings.WORKER_THREADS
    )
    with tempfile.TemporaryDirectory() as scratch:
        project, named = Path(scratch, "project"), {names[each.id]: each for each in photos}
        solved = building.build(named, structure.pairs, project, limits, _reporter(job))
        if not solved.models:
            # Unlike a limit or a crash, this says something of the picks, so their names are kept.
            _fail(job, reconstruction.NO_MODEL, names)
            return
        shutil.rmtree(project / "images")
        _save(job, names, solved, Path(shutil.make_archive(str(project), "zip", project)))


def give_up(job: Job) -> None:
    _row(job).update(state=ModelPreview.State.FAILED, error=UNEXPECTED)


def _fail(job: Job, error: str, names: dict[str, str]) -> None:
    with finishing(job):
        _row(job).update(state=ModelPreview.State.FAILED, error=error, names=names)


def _save(job: Job, names: dict[str, str], solved: Preview, archive: Path) -> None:
    assert job.task_id is not None
    with finishing(job), archive.open("rb") as file:
        # Under the task's lock, so that neither a deletion nor a newer build can pass it.
        default_storage.save(previews.archive_name(job.task_id), File(file))
        _row(job).update(
            state=ModelPreview.State.BUILT,
            names=names,
            solved=solved.to_json(),
            changed_at=timezone.now(),
        )
        sets.after_build(job.task_id)


def _reporter(job: Job) -> Progress:
    """It also ends a build that was stopped, or whose task was deleted."""
    reported_at = 0.0

    def report(label: str, done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= REPORT_EVERY_S:
            reported_at = time.monotonic()
            if not held_with(job).exists():
                raise LeaseLost
            _row(job).update(step=[label, done, total])

    return report


def _row(job: Job) -> QuerySet[ModelPreview]:
    return ModelPreview.objects.filter(task=job.task_id)
