from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models

from selection.task import PLACE_FIELDS, TASK_FIELDS
from tasks_app.models.joinable import Joinable, new_token

SHARED_SETTINGS = (
    *(name for name in TASK_FIELDS if name not in PLACE_FIELDS),
    "questions",
    "originals",
    "grace_hours",
    "priority",
    "is_public",
    "publish_photos",
)
MOMENTS = ("starts_at", "ends_at")


class Campaign(Joinable):
    """Tasks under one join link. `defaults` holds the task settings that new tasks start from."""

    defaults = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return f"/campaigns/{self.pk}/"

    def task_defaults(self) -> dict[str, Any]:
        """The defaults as a task takes them. A time with no offset is for its place to settle."""
        moments = {
            name: datetime.fromisoformat(self.defaults[name])
            for name in MOMENTS
            if self.defaults.get(name)
        }
        return {"licence": self.licence, **self.defaults, **moments}


class Membership(models.Model):
    class Role(models.TextChoices):
        VIEWER = "viewer"
        EDITOR = "editor"
        OWNER = "owner"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"


class CampaignShare(models.Model):
    """The link that shows a campaign to outsiders, with the answers whose keys are in `answers`."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="share")
    token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    answers = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Shared link of {self.campaign_id}"

    def get_absolute_url(self) -> str:
        return f"/campaigns/shared/{self.token}/"


class LayerKey(models.Model):
    """Lets a GIS program read one campaign's live layers, while its maker is on the team."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="layer_keys")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="layer_keys")
    key = models.CharField(max_length=40, unique=True, default=new_token, editable=False)
    note = models.CharField(max_length=200, blank=True)
    blurs_people = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Layer key {self.pk}"


class DailyReport(models.Model):
    """A teammate's wish for the report by mail, at `hour` in the campaign's time zone.

    Stopping it only clears `hour`, so that starting again sends no second mail that day.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="daily_reports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="daily_reports")
    hour = models.PositiveSmallIntegerField(null=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_report_each")]

    def __str__(self) -> str:
        return f"Daily report for {self.user}"
