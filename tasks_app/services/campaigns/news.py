"""What has changed in a task or a campaign since some time, for the report and its daily mail."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Count, Q, QuerySet
from django.template.defaultfilters import pluralize

from tasks_app import access
from tasks_app.access import Scope
from tasks_app.models import Campaign, Finding, Task
from tasks_app.questions import answer_text
from tasks_app.services.findings import assessments, forms
from tasks_app.services.results import progress


@dataclass(frozen=True)
class Item:
    """`lines` say what happened to the task."""

    task: Task
    lines: list[str]
    is_urgent: bool

    @property
    def name(self) -> str:
        return progress.task_name(self.task)


@dataclass(frozen=True)
class News:
    """`items` has the urgent ones first."""

    since: datetime
    summary: str
    items: list[Item]


def zone_of(scope: Scope) -> ZoneInfo:
    """A campaign's is that of most of its tasks."""
    if isinstance(scope, Task):
        return scope.zone
    zones = scope.tasks.values_list("timezone").annotate(count=Count("*"))
    return ZoneInfo((zones.order_by("-count", "timezone").first() or ["UTC"])[0])


def since(scope: Scope, moment: datetime) -> News:
    tasks = access.tasks_in(scope)
    asked = (*forms.retired_questions(scope), *forms.questions_of(scope))
    labels = {each.key: each.label for each in asked}
    findings = Finding.objects.filter(task__in=tasks, created_at__gt=moment)
    urgent = set(findings.filter(is_urgent=True).values_list("task", flat=True))
    answered = assessments.changes_since(tasks, moment)
    covered = _ids(tasks, Q(covered_at__gt=moment))
    changed = _ids(tasks, Q(changes__photo__created_at__gt=moment, changes__photo__is_hidden=False))

    def lines(pk: UUID) -> list[str]:
        return [
            *["Called urgent"] * (pk in urgent),
            *(_worded(each, labels.get(each.key, each.key)) for each in answered.get(pk, ())),
            *["Its photos show a change"] * (pk in changed),
            *["Every side was covered"] * (pk in covered),
        ]

    touched = tasks.filter(pk__in={*urgent, *answered, *covered, *changed})
    listed = sorted(touched.only("campaign", "reference", "title"), key=progress.name_order)
    items = [Item(task, lines(task.pk), task.pk in urgent) for task in listed]
    photos = access.photos_in(scope).filter(created_at__gt=moment, is_hidden=False)
    counts = (
        (len(urgent), "task{} called urgent"),
        (len(answered), "task{} with new answers"),
        (len(changed), "task{} with a change in the photos"),
        (len(covered), "task{} newly covered"),
        (photos.count(), "new photo{}"),
        (isinstance(scope, Campaign) and tasks.filter(created_at__gt=moment).count(), "new task{}"),
    )
    parts = [f"{count:,} {words.format(pluralize(count))}" for count, words in counts if count]
    summary = f"{', '.join(parts)}." if parts else "Nothing has changed."
    return News(moment, summary, sorted(items, key=lambda each: not each.is_urgent))


def _ids(tasks: QuerySet[Task], condition: Q) -> set[UUID]:
    return set(tasks.filter(condition).values_list("pk", flat=True))


def _worded(change: assessments.Change, label: str) -> str:
    before = "" if change.before is None else f" (was {answer_text(change.before)})"
    return f"{label}: {answer_text(change.after) or 'no answer'}{before}"
