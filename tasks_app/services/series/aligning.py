"""The job that aligns a series' new photos, a few at a time so that a run never waits long."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import F

from selection import photos as engine
from tasks_app.models import Frame, Job, Photo, Task
from tasks_app.services.base import indexes
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.series import after_runs
from tasks_app.services.series.after_runs import IN_A_SERIES, frames_of, side_of
from tasks_app.services.series.views import Matrix

NEW_AT_ONCE = 24
RETRIED_AT_ONCE = 6  # A new photo may be the missing link to one that was left out.
NEAREST_ANCHORS, SPREAD_ANCHORS = 8, 16


@dataclass(frozen=True)
class _Step:
    side: str
    photos: list[engine.Photo]
    known: dict[str, Matrix]  # By id, those that stay where they are. With none, all starts afresh.


def align(job: Job) -> None:
    task = Task.objects.get(jobs=job)
    hand_work = frames_of(task).filter(is_by_hand=True).order_by("pk").values_list("pk", "tried_at")
    hand_work_before = list(hand_work.all())
    step = _next_step(task)
    found = _aligned(step) if step else {}
    with finishing(job):
        after_runs.hold(task)
        # What a person aligned in the meantime stays, and the step is taken again with it.
        if step and list(hand_work.all()) == hand_work_before:
            _save(task, step, found)
        after_runs.align_if_due(task)


def _next_step(task: Task) -> _Step | None:
    waiting = after_runs.untried(task).order_by(F("rank").asc(nulls_last=True), "pk")
    if (first := waiting.first()) is None:
        return None
    new = list(waiting.filter(band=first.band, sector=first.sector)[:NEW_AT_ONCE])
    frames = frames_of(task).filter(side=side_of(first), photo__in=task.photos.filter(IN_A_SERIES))
    placed = list(frames.filter(homography__isnull=False).select_related("photo"))
    left_out = list(frames.filter(homography__isnull=True, is_by_hand=False).order_by("tried_at"))
    # The first photos may have been the odd ones, and then nothing would ever fit them.
    is_outnumbered = len(placed) <= min(len(left_out) + len(new), NEW_AT_ONCE)
    if is_outnumbered and not any(each.is_by_hand for each in placed):
        anchors, again = [], placed + left_out[:NEW_AT_ONCE]
    else:
        anchors, again = _anchors(placed, first), left_out[:RETRIED_AT_ONCE]
    ids = [each.pk for each in (*new, *anchors, *again)]
    photos = indexes.engine_photos(task.photos.filter(pk__in=ids).order_by("sha256", "pk"))
    return _Step(
        side_of(first),
        photos,
        {str(each.pk): each.homography for each in anchors if each.homography},
    )


def _anchors(placed: Sequence[Frame], new: Photo) -> list[Frame]:
    """Those nearest in time, and some from every season."""
    moment = new.taken_at or new.created_at
    by_time = sorted(placed, key=lambda each: abs((each.photo.taken_at or moment) - moment))
    others = by_time[NEAREST_ANCHORS:]
    return by_time[:NEAREST_ANCHORS] + others[:: len(others) // SPREAD_ANCHORS + 1]


def _aligned(step: _Step) -> dict[str, Matrix]:
    # OpenCV loads only in a process that needs it.
    import numpy as np

    from selection.alignment import aligning
    from selection.alignment.sketches import sketch_all
    from selection.threads import Threads

    threads = Threads(1)  # The worker's other threads stay free for selection.
    by_id, _ = sketch_all(step.photos, threads)
    ids, sketches = list(by_id), list(by_id.values())
    known = {at: np.array(step.known[each]) for at, each in enumerate(ids) if each in step.known}
    found = (
        aligning.extend(sketches, known, threads)
        if step.known
        else aligning.align(sketches, threads)
    )
    return {ids[at]: each.tolist() for at, each in found.items()}


def _save(task: Task, step: _Step, found: Mapping[str, Matrix]) -> None:
    if not step.known:  # The old plane is gone.
        task.frames.filter(side=step.side, homography__isnull=False).delete()
    tried = [each for each in step.photos if each.id not in step.known]
    here = after_runs.still_in(task, [each.id for each in tried])
    Frame.objects.filter(photo__pk__in=here).delete()
    Frame.objects.bulk_create(
        Frame(
            photo_id=each.id,
            task=task,
            side=step.side,
            sha256=each.sha256,
            homography=found.get(each.id),
        )
        for each in tried
        if each.id in here
    )
