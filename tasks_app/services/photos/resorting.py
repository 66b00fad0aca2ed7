"""Sorting a campaign's photos again after its tasks change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from selection.records import PhotoRecord
from tasks_app.models import Campaign, Job, Photo, Task
from tasks_app.models.photo import UNDECIDED
from tasks_app.services.base import locks
from tasks_app.services.base.jobs import queue
from tasks_app.services.base.jobs.leases import finishing
from tasks_app.services.photos import records, sorting

# Under a second's work among footprints. Workers sort the rest, so that no upload waits for long.
PHOTOS_AT_ONCE = 200

_POSE: tuple[str, ...] = ("lat", "lon", "accuracy_m", "heading_deg", "pitch_deg", "fov_deg")
_POSE += ("height_m", "is_aerial")


@dataclass(frozen=True)
class _Shot:
    photo_id: UUID
    task_id: UUID | None
    from_browser: dict[str, Any]
    record: PhotoRecord


def resort(
    campaign: Campaign | None, around: Task | None = None, changed: Sequence[Task] = ()
) -> None:
    """Call when tasks are added or moved, with `around` if only that one was, or with `changed`."""
    if campaign is None:
        return
    photos = _movable(campaign)
    if around:
        photos, changed = photos.filter(Q(task=around) | sorting.could_show(around)), [around]
    if not (shots := _shots(photos)):
        return
    sorter = sorting.Sorter(campaign.tasks.all())
    if changed:
        changes = sorter.indexes_of(changed)
        shots = [e for e in shots if not sorter.is_untouched(e.record, e.task_id, changes)]
    _move(campaign, _misplaced(shots[:PHOTOS_AT_ONCE], sorter))
    _sort_later(campaign, [str(each.photo_id) for each in shots[PHOTOS_AT_ONCE:]])


def sort_some(job: Job) -> None:
    campaign = Campaign.objects.filter(pk=job.payload["campaign"]).first()
    if campaign is None:
        with finishing(job):
            return
    photo_ids = job.payload["photos"]
    shots = _shots(_movable(campaign).filter(pk__in=photo_ids[:PHOTOS_AT_ONCE]))
    misplaced = _misplaced(shots, sorting.Sorter(campaign.tasks.all())) if shots else []
    with locks.alone_in(campaign), finishing(job):
        _move(campaign, misplaced)
        _sort_later(campaign, photo_ids[PHOTOS_AT_ONCE:])


def _movable(campaign: Campaign) -> QuerySet[Photo]:
    """Photos that a person has placed or judged stay put."""
    return campaign.photos.filter(is_assigned=False, is_reference=False, **UNDECIDED)


def _shots(photos: QuerySet[Photo]) -> list[_Shot]:
    rows = photos.values_list("pk", "task", "from_browser", *_POSE)
    return [
        _Shot(photo_id, task_id, from_browser, PhotoRecord(**dict(zip(_POSE, pose, strict=True))))
        for photo_id, task_id, from_browser, *pose in rows
    ]


def _misplaced(shots: list[_Shot], sorter: sorting.Sorter) -> list[UUID]:
    misplaced = []
    for shot in shots:
        guided_to, is_chosen = sorting.named_in(shot.from_browser)
        current = [shot.task_id] if shot.task_id else []
        if sorter.likeliest(shot.record, guided_to, is_chosen=is_chosen) != current:
            misplaced.append(shot.photo_id)
    return misplaced


def _move(campaign: Campaign, photo_ids: list[UUID]) -> None:
    photos = _movable(campaign).filter(pk__in=photo_ids)
    records.remerge(list(photos.select_related("task", "campaign")))


def _sort_later(campaign: Campaign, photo_ids: list[str]) -> None:
    if photo_ids:
        queue.enqueue(Job.Kind.SORT, payload={"campaign": str(campaign.pk), "photos": photo_ids})
