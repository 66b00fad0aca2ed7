"""Renaming choices, so that their earlier answers count under the new names."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from tasks_app.access import Scope
from tasks_app.models import Finding, Task
from tasks_app.questions import Kind, Question, Renamed, answer_text, read_questions
from tasks_app.services.base import earlier_forms
from tasks_app.services.findings import assessments, forms

BATCH = 500


def apply(scope: Scope, renamed: Renamed) -> None:
    """Call under the scope's lock, once it has its new form. Raises ValidationError."""
    _check(renamed, read_questions(forms.own_form(scope)))
    earlier_forms.keep_renaming(scope, renamed)
    findings = _findings_under(scope)
    said = findings.only("answers", "asked").iterator()
    if changed := [each for each in said if _reword(each, renamed)]:
        Finding.objects.bulk_update(changed, ["answers", "asked"], BATCH)
        assessments.refresh_answers(findings.exclude(task=None))


def catch_up(finding: Finding, scope: Scope) -> None:
    """For an answer from a phone that was still asking with the old names."""
    form = read_questions(forms.own_form(scope))
    offered = {(each.key, choice) for each in form for choice in each.choices}
    for renamed in earlier_forms.renamings(scope):
        gone = {
            key: {old: new for old, new in names.items() if (key, old) not in offered}
            for key, names in renamed.items()
        }
        _reword(finding, gone)


def _check(renamed: Renamed, form: Sequence[Question]) -> None:
    """A choice that is still offered keeps its answers."""
    choices = {each.key: each.choices for each in form}
    for key, names in renamed.items():
        for old, new in names.items():
            if old in choices.get(key, ()) or new not in choices.get(key, ()):
                problem = f"To rename “{old}”, the question “{key}” must offer “{new}” instead."
                raise ValidationError({"renamed": problem})


def _findings_under(scope: Scope) -> QuerySet[Finding]:
    """A campaign's are those of its reported places, and of the tasks that have its form."""
    if isinstance(scope, Task):
        return Finding.objects.filter(task=scope)
    theirs = Q(proposal__campaign=scope)
    for each in forms.forms_in_use(scope):
        if each.form == forms.own_form(scope):
            theirs |= Q(task__in=each.tasks.values("pk"))
    return Finding.objects.filter(theirs)


def _reword(finding: Finding, renamed: Renamed) -> bool:
    """The finding keeps the words that it was given in too. Says whether anything changed."""
    before = dict(finding.answers)
    for key in before.keys() & renamed.keys():
        answer, names = before[key], renamed[key]
        if isinstance(answer, list):
            finding.answers[key] = list(dict.fromkeys(names.get(each, each) for each in answer))
        elif finding.asked[key]["kind"] == Kind.CHOICE:
            finding.answers[key] = names.get(answer, answer)
        if finding.answers[key] != answer:
            finding.asked[key].setdefault("given_as", answer_text(answer))
    return bool(finding.answers != before)
