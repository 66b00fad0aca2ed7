"""The campaign form: a task's form without a place, whose settings become the defaults."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from tasks_app.forms import SUGGESTIONS, TaskForm
from tasks_app.models import Campaign, Task
from tasks_app.models.campaign import MOMENTS
from tasks_app.services.publishing import campaigns

OWN_FIELDS = ("title", "description", "licence")
# Buildings stand close together, and a photo from farther off is seldom of the one that is meant.
CAMPAIGN_SUGGESTIONS = SUGGESTIONS | {"radius_m": 150}


class CampaignForm(TaskForm):
    def __init__(self, data: Any, campaign: Campaign | None = None) -> None:
        initial: dict[str, Any] = dict(CAMPAIGN_SUGGESTIONS)
        if campaign:
            initial = campaign.task_defaults()
            initial |= {name: getattr(campaign, name) for name in OWN_FIELDS}
            for name in initial.keys() & MOMENTS:
                initial[name] = initial[name].replace(tzinfo=None, second=0, microsecond=0)
        super().__init__(data, initial=initial)
        self.campaign, self.changed_tasks = campaign, 0
        for name in ("lat", "lon", "priority"):
            del self.fields[name]
        self.settings = [name for name in self.fields if name not in ("title", "description")]
        self.fields["apply"] = forms.ChoiceField(
            label="Tasks already in the campaign",
            choices=[
                ("changed", "Take the settings that I changed"),
                ("all", "Take every setting here, in place of their own"),
                ("none", "Stay as they are"),
            ],
            initial="changed",
            widget=forms.RadioSelect,
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        self.apply = self.cleaned_data.pop("apply", "")
        return super().clean()

    def save_campaign(self, owner: User | None) -> Campaign | None:
        """The saved campaign, or None with the errors on the form."""
        if not self.is_valid():
            return None
        try:
            with transaction.atomic():
                return self._edit(self.campaign) if self.campaign else self._create(owner)
        except ValidationError as error:
            for name, problems in error.update_error_dict({}).items():
                self.add_error(name if name in self.fields else None, ValidationError(problems))
            return None

    def _create(self, owner: User | None) -> Campaign:
        return campaigns.create(owner=owner, **self._values({}, self.settings))

    def _edit(self, campaign: Campaign) -> Campaign:
        changed = [name for name in self.settings if self._differs(name)]
        kept = dict(campaign.defaults)
        if "method" in changed:
            kept.pop("method_options", None)
        campaigns.edit(campaign, self._values(kept, changed))
        if names := {"changed": changed, "all": self.settings}.get(self.apply):
            options = ["method_options"] if "method" in names else []
            self.changed_tasks = campaigns.apply_defaults(campaign, names + options)
        return campaign

    def _differs(self, name: str) -> bool:
        return bool(self.cleaned_data[name] != self.initial.get(name, getattr(Task(), name)))

    def _values(self, kept: dict[str, Any], changed: list[str]) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in changed if name not in OWN_FIELDS}
        return {name: self.cleaned_data[name] for name in OWN_FIELDS} | {"defaults": kept | given}
