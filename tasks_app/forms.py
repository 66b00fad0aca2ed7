"""The requester's task form. Times in it are wall-clock times at the task's place."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.text import capfirst

from selection.records import FORMATS
from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.models import Task
from tasks_app.models.campaign import MOMENTS
from tasks_app.places import MAX_PLACE_LENGTH, read_place
from tasks_app.services import tasks
from tasks_app.validators import check_year

SUGGESTIONS = {"radius_m": 500, "min_resolution": 360, "budget": 8, "standoff_m": 30}

PLACE_FIELDS = {"lat", "lon", "shape", "station"}

Saved = TypeVar("Saved")
# The fields that come from the model, each with what the form words or shows differently.
MODEL_FIELDS: dict[str, dict[str, Any]] = {
    "title": {},
    "description": {"label": "Instructions for volunteers", "widget": forms.Textarea({"rows": 2})},
    "shape": {"widget": forms.HiddenInput},
    "station": {"widget": forms.HiddenInput},
    "radius_m": {"label": "Radius (m)"},
    "min_distance_m": {"label": "Keep back (m)"},
    "standoff_m": {"label": "Best distance (m)", "help_text": "Where volunteers are sent."},
    "angle_interval_deg": {"label": "Width of a side (°)"},
    "min_height_m": {"label": "Lowest (m)"},
    "max_height_m": {"label": "Highest (m)"},
    "height_bands": {"label": "Bands"},
    "min_resolution": {"label": "Short side, at least (px)"},
    "budget": {"label": "Photos to select", "help_text": "Empty: as many as add something new."},
    "purpose": {},
    "period": {"label": "Time series period"},
    "method": {},
    "originals": {"label": "Originals to collect"},
    "grace_hours": {"label": "Hours allowed for late uploads"},
    "priority": {},
    "licence": {},
    "is_public": {
        "label": "List it publicly",
        "help_text": "Anyone can join and see which sides are covered, but no photos.",
    },
    "publish_photos": {"label": "Show its “OK to share” photos on the public page"},
}


def _model_field(name: str) -> Any:
    return Task._meta.get_field(name)


class LocalTimeField(forms.DateTimeField):
    widget = forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    default_validators = [check_year]

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        return moment and moment.replace(tzinfo=None)


class TaskForm(forms.Form):
    """It sends back what it showed, so an edit saves only the fields that this person changed.

    It is no ModelForm, as the service validates and saves the task, just as it does for the API.
    """

    formats = forms.MultipleChoiceField(
        choices=[(name, name.upper()) for name in FORMATS],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Tick none to take every format.",
    )
    lat = forms.CharField(label="Latitude", max_length=MAX_PLACE_LENGTH, required=False)
    lon = forms.CharField(label="Longitude", max_length=MAX_PLACE_LENGTH, required=False)
    starts_at = LocalTimeField(label="Taken from", required=False)
    ends_at = LocalTimeField(label="Taken until", required=False)

    def __init__(
        self, data: Any, instance: Task | None = None, initial: dict[str, Any] | None = None
    ) -> None:
        super().__init__(data, label_suffix="")
        self.instance = instance or Task()
        for name, options in MODEL_FIELDS.items():
            self.fields[name] = _model_field(name).formfield(**options)
        self.initial = {name: getattr(self.instance, name) for name in self.fields}
        self.initial |= initial or {}
        for name in MOMENTS:
            stored = getattr(self.instance, name)
            moment = stored.astimezone(self.instance.zone) if stored else self.initial[name]
            if moment:
                self.initial[name] = moment.replace(second=0, microsecond=0, tzinfo=None)
        for name, value in self.initial.items():
            if isinstance(value, float) and value.is_integer():
                self.initial[name] = int(value)
        for name, field in self.fields.items():
            if _model_field(name).has_default():
                field.required = False
            self._remember_shown(name)

    def _remember_shown(self, name: str) -> None:
        """A value posted without the page's hidden fields is compared with the stored one."""
        is_from_page = self.add_initial_prefix("title") in self.data
        self.fields[name].show_hidden_initial = is_from_page or name not in self.data

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.keys() >= PLACE_FIELDS:
            self._read_place()
        for name, value in self.cleaned_data.items():
            if value in (None, "") and _model_field(name).has_default():
                self.cleaned_data[name] = _model_field(name).get_default()
        return self.cleaned_data

    def _read_place(self) -> None:
        values = self.cleaned_data
        if any(values[name] and name in self.changed_data for name in ("shape", "station")):
            values["lat"] = values["lon"] = None  # The service finds the label point.
            return
        try:
            values["lat"], values["lon"] = read_place(values["lat"], values["lon"])
        except ValueError as error:
            self.add_error("lat", capfirst(f"{error}."))

    @property
    def changes(self) -> dict[str, Any]:
        names = set(self.changed_data)
        if names & PLACE_FIELDS:
            names |= PLACE_FIELDS  # A place is saved whole, never mixed with somebody else's.
        return {name: value for name, value in self.cleaned_data.items() if name in names}

    def submit(self, actor: Actor, **extra: Any) -> Task | None:
        """The saved task, or None with the errors on the form."""
        if self.instance._state.adding:
            return self._saved(lambda: tasks.publish(owner=actor.user, **self._new_task(), **extra))
        return self._saved(lambda: tasks.edit_as(actor, self.instance, self.changes))

    def _new_task(self) -> dict[str, Any]:
        """A campaign's time that was left alone keeps the seconds and offset that are not shown."""
        untouched = set(MOMENTS) - self.changes.keys()
        return {name: value for name, value in self.cleaned_data.items() if name not in untouched}

    def _saved(self, save: Callable[[], Saved]) -> Saved | None:
        if not self.is_valid():
            return None
        try:
            with transaction.atomic():
                return save()
        except ValidationError as error:
            for name, problems in error.update_error_dict({}).items():
                self.add_error(name if name in self.fields else None, ValidationError(problems))
            return None


class MovableTaskForm(TaskForm):
    """For a task's owner, who may also move it into a campaign or out of one."""

    def __init__(self, data: Any, instance: Task, actor: Actor) -> None:
        super().__init__(data, instance=instance)
        campaigns = access.team_campaigns(actor, Role.EDITOR)
        self.fields["campaign"] = forms.ModelChoiceField(
            campaigns.filter(Q(closed_at=None) | Q(pk=instance.campaign_id)),
            empty_label="None: only you",
            initial=instance.campaign_id,
            required=False,
        )
        self._remember_shown("campaign")
