"""Taking in a finding, any number of times, and removing one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Finding, Proposal, Task
from tasks_app.models.finding import assessed_answers
from tasks_app.services.base import locks
from tasks_app.services.findings import assessments, forms, renaming, statements, urgency
from tasks_app.services.findings.statements import Envelope
from tasks_app.services.webhooks import events

MAX_PER_VOLUNTEER = 200  # On one task.
MAX_PHOTOS = 500


@dataclass(frozen=True)
class Content:
    """Only an editor's `seen` and `handles` count."""

    answers: Mapping[str, object] = field(default_factory=dict)
    note: str = ""
    is_urgent: bool = False
    photos: Sequence[UUID] = ()
    seen: Sequence[UUID] | None = None
    handles: Sequence[UUID] = ()  # The urgent findings that have been dealt with.


def record(task: Task, envelope: Envelope, content: Content) -> tuple[Finding, bool]:
    """The finding, and whether it is new. Raises ValidationError and Refusal."""
    with locks.beside_others_in(task):
        statements.lock_sender(envelope)
        if earlier := statements.sent_before(task.findings.all(), envelope):
            return earlier, False
        statements.check_welcome(task, envelope, task.findings.all(), MAX_PER_VOLUNTEER)
        assessments.lock(task.pk)
        task.refresh_from_db(fields=["questions"])  # A choice may just have been renamed.
        finding = _drafted(task, envelope, content)
        urgency.alert(finding, task)
        finding.save(force_insert=True)
        add_up(finding, task)
    return finding, True


def draft(
    scope: Scope, envelope: Envelope, content: Content, known: Collection[str] = ()
) -> Finding:
    """`known` are keys that need no answer, even to a required question."""
    answered = forms.check(scope, content.answers, known)
    finding = Finding(
        **envelope.columns(),
        answers=answered.answers,
        asked=answered.asked,
        note=content.note,
        is_urgent=content.is_urgent,
        photos=[str(each) for each in dict.fromkeys(content.photos)],
    )
    if not answered.fits_present_form:
        renaming.catch_up(finding, scope)
    return finding


def add_up(finding: Finding, task: Task) -> None:
    """Call once the finding is saved with its task."""
    assessments.refresh(task.pk)
    events.finding_created(finding, task)


def lock_keys(findings: QuerySet[Finding]) -> list[UUID | None]:
    key = Coalesce("task__campaign", "task", "proposal__campaign")
    return list(findings.order_by().values_list(key, flat=True).distinct())


@transaction.atomic
def remove(findings: QuerySet[Finding]) -> None:
    """A place that was proposed, and never accepted, goes with its finding."""
    locks.take(lock_keys(findings))
    task_ids = sorted(set(findings.exclude(task=None).values_list("task", flat=True)))
    Proposal.objects.filter(finding__in=findings).delete()
    findings.delete()
    for task_id in task_ids:
        assessments.refresh(task_id)
        events.forget_withdrawn_answers(task_id)


def _ends_urgency(task: Task, handles: Sequence[UUID]) -> bool:
    if not handles:
        return False
    urgent = {each.pk for each in assessments.still_urgent(task.findings.all())}
    if not urgent or not urgent.issubset(handles):
        news = "Another urgent report has come" if urgent else "This has been handled already"
        raise Refusal(f"{news}.", "changed", HTTPStatus.CONFLICT)
    return True


def _drafted(task: Task, envelope: Envelope, content: Content) -> Finding:
    # An editor who changes one answer need not repeat the required ones that the task has.
    known = assessed_answers(task.pk) if envelope.by_team else {}
    finding = draft(task, envelope, content, known)
    finding.task = task
    if envelope.by_team:
        finding.ends_urgency = _ends_urgency(task, content.handles)
        if content.seen is not None:
            finding.seen = [str(each) for each in content.seen]
        elif finding.answers:
            finding.seen = assessments.usable_photos(task.pk)
    says_something = finding.answers or finding.note or finding.is_urgent or finding.ends_urgency
    if not says_something and finding.seen is None:
        raise Refusal(_("Give an answer or a note."), "empty")
    return finding
