"""Creating and editing campaigns, and changing many of their tasks at once."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from selection.task import TASK_FIELDS
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services import tasks
from tasks_app.services.base import earlier_forms, locks, scheduling
from tasks_app.services.findings import forms
from tasks_app.services.photos import resorting

Changes = Mapping[str, Any]

# Somewhere to try the defaults out, as a task cannot be checked without a place.
_TRIAL = {"title": "Trial", "lat": 51.48, "lon": 0.0}


def create(**values: Any) -> Campaign:
    """Raises ValidationError."""
    campaign = Campaign(**values)
    _validate(campaign)
    campaign.save(force_insert=True)
    return campaign


def edit(campaign: Campaign, values: Changes) -> Campaign:
    """Raises ValidationError. `defaults` is replaced whole; only its questions reach old tasks."""
    with locks.alone_in(campaign):
        before = Campaign.objects.get(pk=campaign.pk)
        for name, value in values.items():
            setattr(campaign, name, value)
        _validate(campaign)
        form = forms.own_form(campaign)
        if "defaults" in values and form != forms.own_form(before):
            earlier_forms.keep(campaign, [forms.own_form(before)])
            if form:  # A script that knows nothing of questions leaves them out of `defaults`.
                spread_form(before, form)
        campaign.save(update_fields=values)
    return campaign


def spread_form(campaign: Campaign, form: forms.StoredForm, *, everywhere: bool = False) -> None:
    """Call under the campaign's lock, before it takes the form itself.

    Tasks with a form of their own keep it, unless this is for `everywhere`.
    """
    own = [] if everywhere else [each.form for each in forms.forms_of_their_own(campaign)]
    following = [each for each in forms.forms_in_use(campaign) if each.form not in [*own, form]]
    earlier_forms.keep(campaign, [each.form for each in following])
    for each in following:
        each.tasks.update(questions=form)


@transaction.atomic
def apply_defaults(campaign: Campaign, names: Collection[str] | None = None) -> int:
    """Gives every task these settings, or all that the campaign sets. Returns how many changed.

    A named setting with no default goes back to a task's own. Raises ValidationError.
    """
    locks.take([locks.key_of(campaign)])
    defaults = campaign.task_defaults()
    values = {name: defaults.get(name, getattr(Task(), name)) for name in names or defaults}
    edits = []
    for task in campaign.tasks.all():
        try:
            edits.append((task, tasks.try_edit(task, values)))
        except ValidationError as error:
            problem = " ".join(f"{name}: {each[0]}" for name, each in error.message_dict.items())
            raise ValidationError(f"These settings do not suit {task.title}. {problem}") from error
    save_edits(campaign, edits)
    if any(changes.keys() & tasks.SORTING_FIELDS for _, changes in edits):
        resorting.resort(campaign)
    return sum(bool(changes) for _, changes in edits)


def save_edits(campaign: Campaign, edits: list[tuple[Task, dict[str, Any]]]) -> None:
    """Saves what `try_edit` changed. The sweep starts the runs, so the caller does not wait."""
    edits = [(task, changes) for task, changes in edits if changes]
    if any("questions" in changes for _, changes in edits):
        earlier_forms.keep(campaign, [each.form for each in forms.forms_in_use(campaign)])
    for task, changes in edits:
        Task.objects.filter(pk=task.pk).update(**changes)
    tasks.forget_renumbered_sides(edits)
    in_use = set(
        Photo.objects.filter(task__campaign=campaign).values_list("task", flat=True).distinct()
    )
    outdated = [task.pk for task, changes in edits if changes.keys() & TASK_FIELDS]
    scheduling.mark_many_changed(Task.objects.filter(pk__in=in_use.intersection(outdated)))
    for task, changes in edits:
        if task.pk in in_use:
            tasks.update_photos_after(task, changes)


def checked_defaults(given: Changes) -> dict[str, Any]:
    """The defaults as they are stored. Raises ValidationError, as a task with them would."""
    defaults = {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in given.items()
        if value not in (None, "", [], {})
    }
    trial = tasks.draft(campaign=Campaign(defaults=defaults), **_TRIAL)
    return defaults | ({"formats": trial.formats} if "formats" in defaults else {})


def _validate(campaign: Campaign) -> None:
    campaign.defaults = checked_defaults(campaign.defaults)
    campaign.full_clean(validate_unique=False)
