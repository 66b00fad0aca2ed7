import uuid

from django.conf import settings
from django.db import models

from tasks_app.models.campaign import Campaign
from tasks_app.models.task import Task

NICKNAME_LENGTH = 60


class Volunteer(models.Model):
    """Someone who contributes: a device that holds a secret key, or a signed-in user."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    key_hash = models.CharField(max_length=64, unique=True, null=True, editable=False)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="volunteer"
    )
    nickname = models.CharField(
        max_length=NICKNAME_LENGTH, blank=True, help_text="The credit on their photos."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.nickname or f"Volunteer {self.pk.hex[:6]}"


class Participation(models.Model):
    """A volunteer has joined either one task or a whole campaign."""

    volunteer = models.ForeignKey(Volunteer, models.CASCADE, related_name="participations")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="participations")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="participations")
    joined_at = models.DateTimeField(auto_now_add=True)
    agreed_licence = models.CharField(max_length=20, blank=True)
    is_blocked = models.BooleanField("blocked", default=False)
    by_team = models.BooleanField(
        "as an editor", default=False, help_text="Then it lets them do nothing once they leave."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["volunteer", "task"], name="joins_task_once"),
            models.UniqueConstraint(fields=["volunteer", "campaign"], name="joins_campaign_once"),
        ]

    def __str__(self) -> str:
        return f"{self.volunteer} in {self.task or self.campaign}"
