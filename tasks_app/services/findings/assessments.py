"""What a task's findings add up to. It is stored, so that a board reads one row for each task."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from selection.results import USABLE_OUTCOMES
from tasks_app.models import Assessment, Finding, Photo, Run, Task
from tasks_app.questions import Answer, Answers, Kind

# A later finding in this order overrules an earlier one: so an editor's, and else the latest.
WEAKEST_FIRST = ("by_team", "made_at", "created_at")


@dataclass(frozen=True)
class Change:
    """None stands for no answer."""

    key: str
    before: Answer | None
    after: Answer | None


def lock(task_id: UUID) -> None:
    """Two findings for one task take turns, so that each sum includes the other."""
    list(Task.objects.filter(pk=task_id).select_for_update(no_key=True).values_list("pk"))


def refresh(task_id: UUID) -> None:
    """Call in the transaction that adds or removes one of the task's findings."""
    lock(task_id)
    findings = list(Finding.objects.filter(task=task_id).order_by(*WEAKEST_FIRST))
    if not findings:
        Assessment.objects.filter(task=task_id).delete()
        return
    is_graded = any(each.seen is not None for each in findings)
    summed(findings, usable_photos(task_id) if is_graded else []).save()


def refresh_answers(findings: QuerySet[Finding]) -> None:
    """Call after rewording the answers of many tasks. Give all of those tasks' findings."""
    in_order = findings.defer("seen").order_by("task", *WEAKEST_FIRST).iterator()
    totals = []
    for task_id, group in groupby(in_order, attrgetter("task_id")):
        said = list(group)
        totals.append(Assessment(task_id=task_id, answers=_current(said), disputed=_disputed(said)))
    Assessment.objects.bulk_create(
        totals,
        update_conflicts=True,
        unique_fields=["task"],
        update_fields=["answers", "disputed", "changed_at"],
    )


def usable_photos(task_id: UUID) -> list[str]:
    """A grade stands for these, picked or not: a later shot of one view may show new damage."""
    usable = Photo.objects.filter(task=task_id, outcome__in=USABLE_OUTCOMES, is_hidden=False)
    return [str(pk) for pk in usable.order_by("-created_at").values_list("pk", flat=True)]


def summed(findings: Sequence[Finding], usable: list[str]) -> Assessment:
    """`findings` are one task's, the weakest first; `usable` are its photos now."""
    grades = [each for each in findings if each.seen is not None]
    seen = grades[-1].seen if grades else None
    return Assessment(
        task_id=findings[0].task_id,
        answers=_current(findings),
        graded=sorted({key for each in findings if each.by_team for key in each.answers}),
        disputed=_disputed(findings),
        findings=len(findings),
        is_urgent=bool(still_urgent(findings)),
        seen=seen,
        photos_changed=_differ(seen, usable),
        answered_at=max((each.made_at for each in findings if each.answers), default=None),
    )


def still_urgent(findings: Iterable[Finding]) -> list[Finding]:
    """Those that arrived after an editor last marked the task as handled."""
    urgent: list[Finding] = []
    for each in sorted(findings, key=lambda each: each.created_at):
        if each.ends_urgency:
            urgent.clear()
        if each.is_urgent:
            urgent.append(each)
    return urgent


def after_run(run: Run) -> None:
    """A task comes back when its usable photos are no longer those of its latest grade."""
    stored = Assessment.objects.filter(task=run.task_id, seen__isnull=False)
    for seen, was_changed in stored.values_list("seen", "photos_changed"):
        if _differ(seen, usable_photos(run.task_id)) != was_changed:
            stored.update(photos_changed=not was_changed, changed_at=timezone.now())


def latest_of_each(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """By key, the findings that hold each person's last word. Give the weakest first."""
    latest: dict[str, dict[UUID | None, Finding]] = defaultdict(dict)
    for finding in findings:
        for key in finding.answers:
            latest[key][finding.volunteer_id] = finding
    return {key: list(by_person.values()) for key, by_person in latest.items()}


def changes_since(tasks: QuerySet[Task], since: datetime) -> dict[UUID, list[Change]]:
    """How the current answers differ from those that the server had at that time."""
    touched = Assessment.objects.filter(task__in=tasks, changed_at__gt=since)
    listed_then = touched.filter(task__created_at__lte=since).values("task")
    known_then = Finding.objects.filter(task__in=listed_then, created_at__lte=since)
    then: dict[UUID, Answers] = defaultdict(dict)
    for task_id, answers in known_then.order_by(*WEAKEST_FIRST).values_list("task", "answers"):
        then[task_id] |= answers
    changes: dict[UUID, list[Change]] = defaultdict(list)
    for task_id, now in touched.values_list("task", "answers"):
        for key, after in now.items():
            if (before := then[task_id].get(key)) != after:
                changes[task_id].append(Change(key, before, after))
    return dict(changes)


def _current(findings: Sequence[Finding]) -> Answers:
    return {key: answer for each in findings for key, answer in each.answers.items()}


def _disputed(findings: Sequence[Finding]) -> list[str]:
    """No two people write the same text, so texts do not count."""
    disputed = []
    for key, latest in latest_of_each(findings).items():
        said = [each.answers[key] for each in latest if each.asked[key]["kind"] != Kind.TEXT]
        if len({frozenset(each) if isinstance(each, list) else each for each in said}) > 1:
            disputed.append(key)
    return disputed


def _differ(seen: list[str] | None, usable: list[str]) -> bool:
    return seen is not None and set(seen) != set(usable)
