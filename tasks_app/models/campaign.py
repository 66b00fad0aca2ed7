from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models

from selection.task import TASK_FIELDS
from tasks_app.models.joinable import Joinable

SHARED_SETTINGS = (
    *(name for name in TASK_FIELDS if name not in ("lat", "lon")),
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
