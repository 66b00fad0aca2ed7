"""The requester's word on photos and volunteers."""

from collections import defaultdict
from collections.abc import Collection
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q

from selection.results import Outcome
from tasks_app import access
from tasks_app.errors import Refusal
from tasks_app.models import Participation, Task, Volunteer
from tasks_app.services.photos import records


@transaction.atomic
def decide(task: Task, ids: Collection[UUID], values: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the calls that take it back: the photos' ids, grouped by what they had before."""
    photos = task.photos.filter(pk__in=ids)
    before = list(photos.values_list("pk", *values))
    if len(before) != len(set(ids)):
        message = "Some of those photos are no longer in this task; nothing was changed."
        raise Refusal(message, "not_found", HTTPStatus.NOT_FOUND)
    groups = defaultdict(list)
    for photo_id, *earlier in before:
        if earlier != list(values.values()):
            groups[tuple(earlier)].append(photo_id)
    undo = [
        {"ids": changed, **dict(zip(values, earlier, strict=True))}
        for earlier, changed in groups.items()
    ]
    if values.get("is_reference"):
        replaced = task.photos.filter(is_reference=True).exclude(pk__in=ids)
        undo += [
            {"ids": [pk], "is_reference": True} for pk in replaced.values_list("pk", flat=True)
        ]
        records.update_photos(replaced, is_reference=False)
    records.update_photos(photos.exclude(**values), **values)
    return undo


def volunteers_of(task: Task) -> list[dict[str, Any]]:
    """Those who joined this task or have a photo in it, the busiest first."""
    tallies = task.photos.values_list("volunteer").annotate(
        photos=Count("*"), selected=Count("pk", filter=Q(outcome=Outcome.SELECTED))
    )
    counts = {volunteer: (photos, selected) for volunteer, photos, selected in tallies}
    through_campaign = Q(campaign=task.campaign_id) if task.campaign_id else Q()
    joined = Participation.objects.filter(Q(task=task) | through_campaign)
    blocked = dict(joined.order_by("is_blocked").values_list("volunteer", "is_blocked"))
    people = Volunteer.objects.filter(
        Q(pk__in=task.photos.values("volunteer"))
        | Q(pk__in=task.participations.values("volunteer"))
    )
    rows: list[dict[str, Any]] = [
        {
            "id": each.pk,
            "name": str(each),
            "photos": counts.get(each.pk, (0, 0))[0],
            "selected": counts.get(each.pk, (0, 0))[1],
            "is_blocked": blocked.get(each.pk),
        }
        for each in people
    ]
    return sorted(rows, key=lambda row: (-row["photos"], row["name"]))


def set_blocked(task: Task, volunteer_id: UUID, blocked: bool) -> None:
    """Someone who came in by a campaign's link is blocked in the whole campaign."""
    volunteer = Volunteer.objects.filter(pk=volunteer_id).first()
    if not access.participations(volunteer, task).update(is_blocked=blocked):
        raise Refusal("That volunteer has not joined this task.", "not_found", HTTPStatus.NOT_FOUND)
