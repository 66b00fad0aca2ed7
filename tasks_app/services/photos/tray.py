"""The photos of a campaign that have no task yet, and moving photos between its tasks."""

from copy import deepcopy
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from selection.geo import east_north
from selection.prefilter import judge, waivers_for
from selection.wording import metres
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Photo, Task
from tasks_app.models.photo import UNDECIDED
from tasks_app.services.base import locks
from tasks_app.services.photos import records, sorting
from tasks_app.services.photos.reports import Report

_TERMS = {
    "format": "formats",
    "time": "time window",
    "distance": "distance limits",
    "height": "height limits",
    "resolution": "resolution",
}


def count_waiting(campaign: Campaign) -> int:
    return campaign.photos.filter(task=None, is_hidden=False).count()


def choose_target(photo: Photo, task_id: UUID | None) -> Photo:
    """A sender's own word on what their photo shows. With None, it is sorted as if unsaid."""
    if photo.campaign is None:
        raise Refusal(_("This photo was sent to one task, and stays there."), "not_sorted", 409)
    with locks.alone_in(photo.campaign):
        photo = Photo.objects.select_related("task", "campaign").get(pk=photo.pk)
        if photo.stays_put or photo.is_hidden:
            raise Refusal(_("The requester has already decided on this photo."), "decided", 409)
        named = {"task": str(task_id), "chosen": True} if task_id else {}
        kept = {k: v for k, v in photo.from_browser.items() if k not in ("task", "chosen")}
        photo.from_browser = kept | named
        records.remerge([photo], also_save=["from_browser"])
        if task_id and photo.task_id != task_id:
            message = _("That place is too far from where the photo was taken, or is closed.")
            raise Refusal(message, "cannot_take", 422)
    return photo


@transaction.atomic
def assign(photos: QuerySet[Photo], task: Task | None) -> Report:
    """Puts photos in a task, or in the tray, where no correction or import moves them."""
    moved = list(photos.select_related("task", "campaign"))
    if task is not None:
        others = task.photos.exclude(pk__in=photos).exclude(sha256="")
        if twin := photos.filter(sha256__in=others.values("sha256")).first():
            message = f"{task.title} already has the same photo as {twin.file}; nothing was moved."
            raise Refusal(message, "duplicate", 409)
    report = Report()
    for photo in moved:
        if not _move(photo, task, report):
            report.note(photo.pk, "Already there, and will stay")
        photo.is_assigned = True
        if task:  # The editor has just said what it shows, so it needs no position.
            unknown = judge(photo.record(), task.spec()).unknown
            photo.waivers |= waivers_for(each for each in unknown if each.check == "distance")
    _save(moved, report)
    return report


@transaction.atomic
def release(photos: QuerySet[Photo]) -> Report:
    """Takes an assignment back, so that position and direction decide again."""
    report, released = Report(), list(photos.select_related("task", "campaign"))
    for photo in released:
        task = sorting.task_of(photo, photo.record())
        photo.is_assigned = False
        if task is None:
            _move(photo, None, report)
            report.note(photo.pk, "No position to sort by" if photo.lat is None else "No task fits")
        elif task == photo.task:
            report.note(photo.pk, "Already in the task that fits best")
        elif records.has_bytes_of(task, photo):
            report.note(photo.pk, f"{task.title} already has the same photo")
        else:
            _move(photo, task, report)
    _save(released, report)
    return report


def _move(photo: Photo, task: Task | None, report: Report) -> bool:
    """Clears its decisions, which were made for its earlier task. False if it is there already."""
    if photo.task == task:
        return False
    photo.task = task
    vars(photo).update(deepcopy(UNDECIDED))
    report.changed.append(photo.pk)
    return True


def _save(photos: list[Photo], report: Report) -> None:
    """Also notes in `report` each photo that misses the terms of its new task."""
    records.remerge(photos, also_save=["is_assigned", *UNDECIDED])
    for photo in photos:
        if photo.task and not photo.is_pinned:
            verdict = judge(photo.record(), photo.task.spec()).without(photo.waivers)
            terms = " and ".join(_TERMS[each.check] for each in verdict.failed or verdict.unknown)
            if verdict.failed:
                report.note(photo.pk, f"Rejected by the {terms} of {photo.task.title}")
            elif terms:
                report.note(photo.pk, f"Held for review by the {terms} of {photo.task.title}")


def placements(campaign: Campaign, photos: list[Photo]) -> dict[UUID, str]:
    """Why each photo is where it is."""
    tasks = list(campaign.tasks.only("campaign", "title", "lat", "lon", "extent_m", "closed_at"))
    places = np.array([(task.lat, task.lon) for task in tasks])
    return {photo.pk: _placement(photo, tasks, places) for photo in photos}


def _placement(photo: Photo, tasks: list[Task], places: NDArray[np.float64]) -> str:
    if photo.is_assigned:
        return "Placed here by an editor"
    if sorting.named_in(photo.from_browser) == (str(photo.task_id), True):
        return "Chosen by the volunteer"
    if photo.lat is None or photo.lon is None:
        return "No position; the volunteer was guided here" if photo.task_id else "No position"
    if photo.task_id:
        return "Sorted by position" + ("" if photo.heading_deg is None else " and direction")
    if not tasks:
        return "The campaign has no tasks yet"
    distances_m = np.hypot(*east_north((photo.lat, photo.lon), places).T)
    extents_m = [task.extent_m for task in tasks]
    distances_m = np.maximum(distances_m - extents_m, 0)
    error_m = photo.accuracy_m or 0
    if error_m > sorting.VAGUE_FIX_M and distances_m.min() <= error_m + sorting.DEFAULT_REACH_M:
        return f"Its position is only good to {metres(error_m)}"
    nearest = tasks[distances_m.argmin()]
    closed = ", which is closed" if nearest.is_closed else ""
    return f"{metres(distances_m.min())} from the nearest task, {nearest.title}{closed}"
