"""The photos of a campaign that have no task yet, and moving photos between its tasks."""

from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from selection.geo import east_north
from selection.photos import Decision
from selection.prefilter import judge
from selection.records import PhotoRecord
from selection.wording import metres
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.photos import records
from tasks_app.services.publishing import sorting

_POSE = ("lat", "lon", "accuracy_m", "heading_deg", "pitch_deg", "fov_deg")


def waiting(campaign: Campaign) -> QuerySet[Photo]:
    return campaign.photos.filter(task=None)


def resort(campaign: Campaign | None, around: Task | None = None) -> None:
    """Call when tasks are added or moved, with `around` if only that one was.

    Photos that a person has placed or judged stay put.
    """
    if campaign is None:
        return
    photos = campaign.photos.filter(is_assigned=False, decision="", is_reference=False)
    if around:
        photos = photos.filter(Q(task=around) | sorting.could_show(around))
    rows = list(photos.values_list("pk", "task", "from_browser", *_POSE))
    if not rows:
        return
    sorter, misplaced = sorting.Sorter(campaign.tasks.all()), []
    for photo_id, task_id, from_browser, *pose in rows:
        record = PhotoRecord(**dict(zip(_POSE, pose, strict=True)))
        if sorter.likeliest(record, from_browser.get("task")) != ([task_id] if task_id else []):
            misplaced.append(photo_id)
    records.remerge(list(Photo.objects.filter(pk__in=misplaced).select_related("task", "campaign")))


@transaction.atomic
def assign(photos: QuerySet[Photo], task: Task | None) -> int:
    """Puts photos in a task, or in the tray, where no correction or import moves them."""
    moved = list(photos.select_related("task", "campaign"))
    if task is not None:
        others = task.photos.exclude(pk__in=photos).exclude(sha256="")
        if twin := photos.filter(sha256__in=others.values("sha256")).first():
            message = f"{task.title} already has the same photo as {twin.file}; nothing was moved."
            raise Refusal(message, "duplicate", 409)
    for photo in moved:
        _move(photo, task)
        photo.is_assigned = True
        if task and not photo.decision and _lacks_only_a_position(photo, task):
            photo.decision = Decision.ACCEPT  # The editor has just said what it shows.
    records.remerge(moved, also_save=["is_assigned", "decision"])
    return len(moved)


def release(campaign: Campaign, photos: QuerySet[Photo]) -> int:
    """Takes an assignment back, so that position and direction decide again."""
    released = list(photos.select_related("task", "campaign"))
    for photo in released:
        guided_to = photo.from_browser.get("task")
        _move(photo, sorting.task_for(campaign, photo.record(), photo.task, guided_to))
        photo.is_assigned = False
    records.remerge(released, also_save=["is_assigned", "decision"])
    return len(released)


def _move(photo: Photo, task: Task | None) -> None:
    """A decision was about the photo in its earlier task."""
    if photo.task != task:
        photo.task, photo.decision = task, ""


def _lacks_only_a_position(photo: Photo, task: Task) -> bool:
    verdict = judge(photo.record(), task.spec())
    return not verdict.failed and [each.check for each in verdict.unknown] == ["distance"]


def placements(campaign: Campaign, photos: list[Photo]) -> dict[UUID, str]:
    """Why each photo is where it is."""
    tasks = list(campaign.tasks.only("campaign", "title", "lat", "lon", "closed_at"))
    places = np.array([(task.lat, task.lon) for task in tasks])
    return {photo.pk: _placement(photo, tasks, places) for photo in photos}


def _placement(photo: Photo, tasks: list[Task], places: NDArray[np.float64]) -> str:
    if photo.is_assigned:
        return "Placed here by an editor"
    if photo.lat is None or photo.lon is None:
        return "No position; the volunteer was guided here" if photo.task_id else "No position"
    if photo.task_id:
        return "Sorted by position" + ("" if photo.heading_deg is None else " and direction")
    if not tasks:
        return "The campaign has no tasks yet"
    distances_m = np.hypot(*east_north((photo.lat, photo.lon), places).T)
    error_m = photo.accuracy_m or 0
    if error_m > sorting.VAGUE_FIX_M and distances_m.min() <= error_m + sorting.DEFAULT_REACH_M:
        return f"Its position is only good to {metres(error_m)}"
    nearest = tasks[distances_m.argmin()]
    closed = ", which is closed" if nearest.is_closed else ""
    return f"{metres(distances_m.min())} from the nearest task, {nearest.title}{closed}"
