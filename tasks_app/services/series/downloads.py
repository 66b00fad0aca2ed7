"""A side's video and its archive of frames: made by a job when first asked for, and then kept.

A file's name is a hash of all that it shows, and each request works that name out afresh. So once
an approval, a blurred region or a photo changes, the old file cannot be reached.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from selection.imaging import UnreadablePhoto
from tasks_app import access
from tasks_app.errors import Refusal
from tasks_app.models import Job, Task
from tasks_app.services.base import files, indexes, locks
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import blurring
from tasks_app.services.results.audiences import Audience
from tasks_app.services.series import filming
from tasks_app.services.series.views import View, views_of

MOST_FRAMES = 5000
WRITERS = {"video.mp4": filming.write_video, "frames.zip": filming.write_frames}


@dataclass(frozen=True)
class Order:
    side: str
    kind: str  # One of `WRITERS`.
    is_team: bool
    is_blurred: bool

    def folder(self, task: Task) -> str:
        who = "team" if self.is_team else "outsiders"
        people = "blurred" if self.is_blurred else "plain"
        return f"{indexes.time_lapse_folder(task.pk)}/{self.side}-{who}-{people}-{self.kind}"


def open_or_order(
    audience: Audience, side: str | None, kind: str, *, is_blurred: bool
) -> IO[bytes] | None:
    """None while it is being made. Outside the team it is always blurred.

    With no `side`, it is the one with the most frames.
    """
    task, view = audience.task, _view_for(audience, side)
    if view is None:
        raise Refusal("That side has no aligned frames.", "no_frames", HTTPStatus.CONFLICT)
    if len(view.aligned) > MOST_FRAMES:
        raise Refusal(f"A download holds at most {MOST_FRAMES:,} frames.", "too_many_frames")
    order = Order(view.side, kind, audience.is_team, is_blurred or not audience.is_team)
    with suppress(FileNotFoundError):
        return default_storage.open(_name(task, order, view))
    _report_failure(task, order)
    with locks.alone_in(task):
        queue.enqueue_once(Job.Kind.FILM, task=task, payload=asdict(order))
    return None


def make(job: Job) -> None:
    task, order = Task.objects.get(jobs=job), Order(**job.payload)
    if view := _view(task, order):
        try:
            _store(task, order, view)
        except (blurring.CannotBlur, Refusal, UnreadablePhoto) as error:
            _note_failure(task, order, str(error))
        except FileNotFoundError:
            if _is_current(task, order, view):  # Else a photo was withdrawn in the meantime.
                raise
    with finishing(job):
        pass


def give_up(job: Job) -> None:
    if job.task:
        cause = "It could not be made. An admin can see why under failed jobs."
        _note_failure(job.task, Order(**job.payload), cause)


def _view(task: Task, order: Order) -> View | None:
    photos = task.photos.all() if order.is_team else access.approved_photos(task)
    return _view_for(Audience(task, photos, order.is_team), order.side)


def _view_for(audience: Audience, side: str | None) -> View | None:
    views = (each for each in views_of(audience) if each.aligned and side in (None, each.side))
    return next(views, None)


def _name(task: Task, order: Order, view: View) -> str:
    picture = files.blurred_name if order.is_blurred else files.rendition_name
    shown = [
        (
            picture(each.photo, files.Rendition.LARGE),
            each.homography,
            filming.facts(each.photo, task),
        )
        for each in view.frames
    ]
    left_out = [str(each.pk) for each in view.left_out]
    digest = hashlib.sha256(json.dumps([shown, left_out]).encode()).hexdigest()
    return f"{order.folder(task)}/{digest[:32]}"


def _store(task: Task, order: Order, view: View) -> None:
    with TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        path = Path(scratch, order.kind)
        WRITERS[order.kind](path, filming.Reel(task, view, order.is_blurred, order.is_team))
        indexes.empty_folder(order.folder(task))
        with path.open("rb") as file:  # Named only now, as looking for people changes the name.
            name = default_storage.save(_name(task, order, view), File(file))
    if not _is_current(task, order, view):
        default_storage.delete(name)


def _is_current(task: Task, order: Order, view: View) -> bool:
    now = Task.objects.filter(pk=task.pk).exists() and _view(task, order)
    return bool(now and _name(task, order, now) == _name(task, order, view))


def _note_failure(task: Task, order: Order, cause: str) -> None:
    default_storage.save(f"{order.folder(task)}/failure", ContentFile(cause.encode()))


def _report_failure(task: Task, order: Order) -> None:
    """Once, so that the next request tries again."""
    name = f"{order.folder(task)}/failure"
    with suppress(FileNotFoundError):
        with default_storage.open(name) as file:
            cause = file.read().decode()
        default_storage.delete(name)
        raise Refusal(cause, "not_made", HTTPStatus.CONFLICT)
