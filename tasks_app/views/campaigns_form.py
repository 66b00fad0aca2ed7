"""The campaign form: a task's form without a place, whose settings become the defaults."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from tasks_app.forms import PLACE_FIELDS, SUGGESTIONS, TaskForm
from tasks_app.models import Campaign
from tasks_app.services.campaigns import editing

OWN_FIELDS = ("title", "description", "licence")
# Buildings stand close together, and a photo from farther off is seldom of the one that is meant.
CAMPAIGN_SUGGESTIONS = SUGGESTIONS | {"radius_m": 150}


class CampaignForm(TaskForm):
    def __init__(self, data: Any, campaign: Campaign | None = None) -> None:
        initial: dict[str, Any] = dict(CAMPAIGN_SUGGESTIONS)
        if campaign:
            initial = campaign.task_defaults()
            initial |= {name: getattr(campaign, name) for name in OWN_FIELDS}
        super().__init__(data, initial=initial)
        self.campaign, self.changed_tasks = campaign, 0
        for name in (*PLACE_FIELDS, "priority"):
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
        return self._saved(lambda: self._edit(self.campaign) if self.campaign else self._new(owner))

    def _new(self, owner: User | None) -> Campaign:
        return editing.create(owner=owner, **_as_campaign(self.cleaned_data, {}))

    def _edit(self, shown: Campaign) -> Campaign:
        # The defaults are one column, so two people's changes to them must take turns.
        campaign = get_object_or_404(Campaign.objects.select_for_update(no_key=True), pk=shown.pk)
        changed = [name for name in self.settings if name in self.changes]
        kept = dict(campaign.defaults)
        if "method" in changed:
            kept.pop("method_options", None)
        editing.edit(campaign, _as_campaign(self.changes, kept))
        if names := {"changed": changed, "all": self.settings}.get(self.apply):
            options = ["method_options"] if "method" in names else []
            self.changed_tasks = editing.apply_defaults(campaign, names + options)
        return campaign


def _as_campaign(values: dict[str, Any], kept_defaults: dict[str, Any]) -> dict[str, Any]:
    own = {name: value for name, value in values.items() if name in OWN_FIELDS}
    defaults = {name: value for name, value in values.items() if name not in OWN_FIELDS}
    return own | {"defaults": kept_defaults | defaults}
