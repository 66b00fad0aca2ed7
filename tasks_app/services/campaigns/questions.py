"""Saving the form of a task, or of a campaign and the tasks that follow it."""

from http import HTTPStatus

from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Task
from tasks_app.questions import Renamed, read_questions, validate_questions
from tasks_app.services import tasks
from tasks_app.services.base import locks
from tasks_app.services.campaigns import editing
from tasks_app.services.findings import forms, renaming
from tasks_app.services.findings.forms import StoredForm


def save(
    scope: Scope,
    drafts: StoredForm,
    replaces: StoredForm | None = None,
    *,
    everywhere: bool = False,
    renamed: Renamed | None = None,
) -> Scope:
    """Raises ValidationError, and Refusal if the form is no longer the one that it `replaces`.

    A campaign's tasks take it too; those with a form of their own, only with `everywhere`.
    """
    with locks.alone_in(scope):
        scope = type(scope).objects.get(pk=scope.pk)
        present, form = forms.own_form(scope), forms.with_keys(scope, drafts)
        validate_questions(form)
        form = [each.to_json() for each in read_questions(form)]
        if replaces is not None and replaces != present:
            if _without_keys(form) == _without_keys(present):
                return scope  # The same request again.
            message = "Someone changed these questions after you opened them. Nothing was saved."
            raise Refusal(message, "changed", HTTPStatus.CONFLICT)
        if isinstance(scope, Task):
            scope = tasks.edit(scope, {"questions": form})
        else:
            editing.spread_form(scope, form, everywhere=everywhere)
            editing.edit(scope, {"defaults": scope.defaults | {"questions": form}})
        if renamed:
            renaming.apply(scope, renamed)
    return scope


def _without_keys(form: StoredForm) -> StoredForm:
    return [each | {"key": ""} for each in form]
