"""The forms of a task or a campaign, and checking answers against them."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.text import slugify
from django.utils.translation import gettext as _

from tasks_app.access import Scope
from tasks_app.models import Campaign, Task
from tasks_app.questions import KEY, Answers, Question, read_questions
from tasks_app.services.base import earlier_forms

StoredForm = list[dict[str, Any]]

NEW_KEY_LENGTH = 30
UNANSWERED: tuple[object, ...] = (None, "", [])


@dataclass(frozen=True)
class Answered:
    """`asked` has each answer's `label` and `kind` as they were, which no later edit changes."""

    answers: Answers
    asked: dict[str, dict[str, str]]
    fits_present_form: bool = True


@dataclass(frozen=True)
class FormInUse:
    form: StoredForm
    tasks: QuerySet[Task]
    count: int


def own_form(scope: Scope) -> StoredForm:
    """A campaign's is the one that its new tasks get."""
    form: StoredForm = (
        scope.questions if isinstance(scope, Task) else scope.defaults.get("questions", [])
    )
    return form


def forms_in_use(campaign: Campaign) -> list[FormInUse]:
    """Thousands of tasks share a few forms, so the database groups them, as text."""
    tasks = campaign.tasks.order_by().annotate(form=Cast("questions", TextField()))
    groups = tasks.values_list("form").annotate(count=Count("*")).order_by("-count", "form")
    return [FormInUse(json.loads(text), tasks.filter(form=text), number) for text, number in groups]


def forms_of_their_own(campaign: Campaign) -> list[FormInUse]:
    shared = own_form(campaign)
    return [each for each in forms_in_use(campaign) if each.form and each.form != shared]


def questions_of(scope: Scope) -> list[Question]:
    """For a campaign: its own, and then those that only some of its tasks ask."""
    others = forms_in_use(scope) if isinstance(scope, Campaign) else []
    return _merged(map(read_questions, [own_form(scope), *(each.form for each in others)]))


def retired_questions(scope: Scope) -> list[Question]:
    """Those that were taken out of the form. Their answers stay."""
    asked = {each.key for each in questions_of(scope)}
    return [each for each in _merged(earlier_forms.of(scope)) if each.key not in asked]


def with_keys(scope: Scope, drafts: StoredForm) -> StoredForm:
    """Gives a key that was never used to each question that has none, or has changed its kind."""
    kinds = {each.key: each.kind for each in (*retired_questions(scope), *questions_of(scope))}
    taken = {key.casefold() for key in (*kinds, *(draft.get("key", "") for draft in drafts))}
    keyed = []
    for draft in drafts:
        key = draft.get("key")
        if not key or kinds.get(key, draft["kind"]) != draft["kind"]:
            key = _unused_key(key or draft["label"], taken)
            taken.add(key)
        keyed.append(draft | {"key": key})
    return keyed


def check(scope: Scope, given: Mapping[str, object], known: Collection[str] = ()) -> Answered:
    """The answers must fit the form, or one that it replaced. Raises ValidationError.

    `known` are keys that need no answer, even to a required question.
    """
    given = {key: value for key, value in given.items() if not _is_blank(value)}
    if not given:
        return Answered({}, {})
    answered, faults = _try(read_questions(own_form(scope)), given, known)
    if not faults:
        return answered
    for form in earlier_forms.of(scope):
        answered, faults_then = _try(form, given, known)
        if not faults_then:
            return replace(answered, fits_present_form=False)
    raise ValidationError({"answers": faults})


def _try(
    form: Sequence[Question], given: Mapping[str, object], known: Collection[str]
) -> tuple[Answered, list[str]]:
    answered, faults = Answered({}, {}), []
    if unknown := given.keys() - {each.key for each in form}:
        faults.append(_("There is no question “%(key)s”.") % {"key": min(unknown)[:80]})
    for question in form:
        if question.key in given:
            try:
                answered.answers[question.key] = question.checked(given[question.key])
            except ValueError as error:
                faults.append(str(error))
            answered.asked[question.key] = {"label": question.label, "kind": question.kind.value}
        elif question.required and question.key not in known:
            faults.append(_("“%(label)s” needs an answer.") % {"label": question.label})
    return answered, faults


def _is_blank(value: object) -> bool:
    return (value.strip() if isinstance(value, str) else value) in UNANSWERED


def _merged(forms: Iterable[Sequence[Question]]) -> list[Question]:
    """One question for each key: the first, with the later ones' other choices."""
    merged: dict[str, Question] = {}
    for each in chain.from_iterable(forms):
        first = merged.setdefault(each.key, each)
        if first is not each and first.kind == each.kind:
            choices = list(dict.fromkeys([*first.choices, *each.choices]))
            colours = {**each.colours, **first.colours}
            merged[each.key] = replace(first, choices=choices, colours=colours)
    return list(merged.values())


def _unused_key(words: str, taken: Collection[str]) -> str:
    stem = slugify(words, allow_unicode=True).replace("-", "_")[:NEW_KEY_LENGTH].rstrip("_")
    stem = stem.casefold() if KEY.fullmatch(stem.casefold()) else "question"
    return next(key for key in chain([stem], (f"{stem}_{n}" for n in count(2))) if key not in taken)
