"""A task's volunteers as its team sees them, and blocking one."""

from dataclasses import dataclass
from http import HTTPStatus
from uuid import UUID

from django.db.models import Count, Q

from selection.results import Outcome
from tasks_app import access
from tasks_app.errors import Refusal
from tasks_app.models import Task, Volunteer


@dataclass(frozen=True)
class Contributor:
    id: UUID
    name: str
    is_blocked: bool | None
    photos: int = 0
    selected: int = 0


def volunteers_of(task: Task) -> list[Contributor]:
    """Those who joined this task or have a photo in it, the busiest first."""
    tallies = task.photos.values_list("volunteer").annotate(
        photos=Count("*"), selected=Count("pk", filter=Q(outcome=Outcome.SELECTED))
    )
    counts = {volunteer: (photos, selected) for volunteer, photos, selected in tallies}
    blocked = dict(
        access.joined(task).order_by("is_blocked").values_list("volunteer", "is_blocked")
    )
    people = Volunteer.objects.filter(
        Q(pk__in=task.photos.values("volunteer"))
        | Q(pk__in=task.participations.values("volunteer"))
    )
    rows = [
        Contributor(each.pk, str(each), blocked.get(each.pk), *counts.get(each.pk, ()))
        for each in people
    ]
    return sorted(rows, key=lambda row: (-row.photos, row.name))


def set_blocked(task: Task, volunteer_id: UUID, blocked: bool) -> None:
    """Someone who came in by a campaign's link is blocked in the whole campaign."""
    volunteer = Volunteer.objects.filter(pk=volunteer_id).first()
    if not access.participations(volunteer, task).update(is_blocked=blocked):
        raise Refusal("That volunteer has not joined this task.", "not_found", HTTPStatus.NOT_FOUND)
