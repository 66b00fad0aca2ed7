"""Who said what of each task, and when, as a layer with no places."""

from collections.abc import Iterator

from django.db.models import QuerySet

from tasks_app.exports.layers import Feature, Layer, Types, free_name
from tasks_app.exports.spool import BATCH, Spool
from tasks_app.exports.task_table import FORMATS_OWN, answer_types, task_names
from tasks_app.models import Finding, Task
from tasks_app.task_columns import ANSWER_PREFIX

OWN_TYPES: Types = {
    **dict.fromkeys(("id", "task_id", "task_reference", "task_title", "made_at", "author"), str),
    **dict.fromkeys(("by_team", "urgent"), bool),
    "note": str,
    "photo_ids": list,
}


def findings_layer(tasks: QuerySet[Task]) -> Layer:
    """The oldest first, with a column for every key that was ever answered."""
    # Django reads `campaign` of a campaign's tasks, with a query for each if it is left out.
    homes = {each.pk: each for each in tasks.only("campaign", "reference", "title", "timezone")}
    findings = Finding.objects.filter(task__in=homes).select_related("volunteer__user")
    findings = findings.order_by("made_at", "pk")

    def described() -> Iterator[tuple[dict[str, object], dict[str, object]]]:
        for each in findings.iterator(BATCH):
            assert each.task_id is not None
            task = homes[each.task_id]
            own = {
                "id": str(each.pk),
                **task_names(task),
                "made_at": each.made_at.astimezone(task.zone).isoformat(timespec="seconds"),
                "author": each.author,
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
