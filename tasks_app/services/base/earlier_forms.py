"""Forms that were replaced. Answers to them still arrive, from phones that had no signal."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from tasks_app.access import Scope, holder_of, scope_field
from tasks_app.models import Campaign, EarlierForm
from tasks_app.questions import Question, Renamed, read_questions


def keep(scope: Scope, forms: Iterable[list[dict[str, Any]]]) -> None:
    """Call under the scope's lock. A campaign keeps each form once, for all its tasks."""
    known = list(_rows(scope).values_list("questions", flat=True))
    for form in forms:
        if form and form not in known:
            known.append(form)
            EarlierForm.objects.create(questions=form, **scope_field(holder_of(scope)))


def keep_renaming(scope: Scope, renamed: Renamed) -> None:
    """A task's own renaming holds for that task alone, also in a campaign."""
    EarlierForm.objects.create(questions=[], renamed=renamed, **scope_field(scope))


def renamings(scope: Scope) -> list[Renamed]:
    """The oldest first."""
    stored = _rows(scope).order_by("pk").values_list("renamed", flat=True)
    return [each for each in stored if each]


def of(scope: Scope) -> list[list[Question]]:
    """The latest first."""
    stored = _rows(scope).order_by("-pk").values_list("questions", flat=True)
    return [read_questions(form) for form in stored if form]


def _rows(scope: Scope) -> QuerySet[EarlierForm]:
    if isinstance(scope, Campaign):
        return EarlierForm.objects.filter(campaign=scope)
    of_campaign = Q(campaign=scope.campaign_id) if scope.campaign_id else Q()
    return EarlierForm.objects.filter(Q(task=scope) | of_campaign)
