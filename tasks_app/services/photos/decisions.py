"""The requester's word on photos and volunteers."""

from collections import defaultdict
from collections.abc import Collection
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q

from selection.photos import Decision
from selection.results import USABLE_OUTCOMES, Outcome
from tasks_app import access
from tasks_app.errors import Refusal
from tasks_app.models import Task, Volunteer
from tasks_app.services.photos import records

# Not stored: it becomes the least decision that lifts what now holds each photo back.
OVERRULE = "overrule"
_UNVERIFIED = Q(outcome__in=USABLE_OUTCOMES, unverified=True)
_PICTURE_IN_DOUBT = _UNVERIFIED | Q(outcome__in=[Outcome.OFF_TOPIC, Outcome.LOW_QUALITY])
IS_OVERRULED = Q(decision=Decision.CONFIRM) | Q(~_PICTURE_IN_DOUBT, decision=Decision.ACCEPT)
AWAITS_REVIEW = Q(
    Q(outcome=Outcome.NEEDS_REVIEW) | Q(unverified=True),
    Q(decision="") | Q(_PICTURE_IN_DOUBT, decision=Decision.ACCEPT),
    is_hidden=False,
)


@transaction.atomic
def decide(task: Task, ids: Collection[UUID], values: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the calls that take it back: the photos' ids, grouped by what they had before."""
    photos = task.photos.filter(pk__in=ids)
    if values.get("decision") == OVERRULE:
        return _overrule(task, set(ids), values)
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


def _overrule(task: Task, ids: set[UUID], values: dict[str, Any]) -> list[dict[str, Any]]:
    doubted = task.photos.filter(_PICTURE_IN_DOUBT | Q(decision=Decision.CONFIRM), pk__in=ids)
    to_confirm = set(doubted.values_list("pk", flat=True))
    undo = []
    for decision, some in [(Decision.CONFIRM, to_confirm), (Decision.ACCEPT, ids - to_confirm)]:
        if some:
            undo += decide(task, some, values | {"decision": decision})
    return undo


def volunteers_of(task: Task) -> list[dict[str, Any]]:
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
