"""Who said what of each task, and when, as a layer with no places."""

from collections.abc import Iterator
from functools import cache
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet

from tasks_app.exports.layers import Feature, Layer, Types, free_name
from tasks_app.exports.spool import BATCH, Spool
from tasks_app.exports.task_table import FORMATS_OWN, answer_types, task_names
from tasks_app.models import Finding, Task, Volunteer
from tasks_app.task_columns import ANSWER_PREFIX

OWN_TYPES: Types = {
    **dict.fromkeys(("id", "task_id", "task_reference", "task_title", "made_at", "author"), str),
    **dict.fromkeys(("by_team", "urgent"), bool),
    "note": str,
    "photo_ids": list,
}
_STORED = ("id", "task", "made_at", "is_urgent", "note", "photos", "answers")
_OF_AUTHOR = ("by_team", "volunteer", "volunteer__nickname", "volunteer__user__username")


def findings_layer(tasks: QuerySet[Task]) -> Layer:
    """The oldest first, with a column for every key that was ever answered."""
    # Django reads `campaign` of a campaign's tasks, with a query for each if it is left out.
    homes = {each.pk: each for each in tasks.only("campaign", "reference", "title", "timezone")}
    about = {pk: (task_names(task), task.zone) for pk, task in homes.items()}
    findings = Finding.objects.filter(task__in=homes).order_by("made_at", "pk")
    author_of = cache(_author)

    def described() -> Iterator[tuple[dict[str, object], dict[str, object]]]:
        # Plain columns, as two models for each of 50,000 findings would take seconds to build.
        for each in findings.values_list(*_STORED, *_OF_AUTHOR, named=True).iterator(BATCH):
            task, zone = about[each.task]
            own = {
                "id": str(each.id),
                **task,
                "made_at": each.made_at.astimezone(zone).isoformat(timespec="seconds"),
                "author": author_of(*each[len(_STORED) :]),
                "by_team": each.by_team,
                "urgent": each.is_urgent,
                "note": each.note or None,
                "photo_ids": each.photos or None,
            }
            yield own, each.answers

    rows = Spool(described())
    types = answer_types(tasks, (answers for _, answers in rows))
    taken = {*OWN_TYPES, *FORMATS_OWN}
    names = {key: free_name(key, ANSWER_PREFIX, taken) for key in types}
    features = (
        Feature(own | {name: answers.get(key) for key, name in names.items()})
        for own, answers in rows
    )
    return Layer("findings", OWN_TYPES | {names[key]: types[key] for key in types}, features)


def _author(by_team: bool, volunteer_id: UUID | None, nickname: str, username: str | None) -> str:
    user = User(username=username) if username else None
    volunteer = Volunteer(pk=volunteer_id, nickname=nickname, user=user) if volunteer_id else None
    return Finding(volunteer=volunteer, by_team=by_team).author
