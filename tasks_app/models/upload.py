import uuid

from django.db import models

from tasks_app.models.campaign import Campaign
from tasks_app.models.task import Task
from tasks_app.models.volunteer import Volunteer


class Upload(models.Model):
    """A resumable upload. `parts` names the stored pieces, in order."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    volunteer = models.ForeignKey(Volunteer, models.CASCADE, related_name="uploads")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="uploads")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="uploads")
    metadata = models.JSONField(default=dict)
    length = models.PositiveBigIntegerField()
    offset = models.PositiveBigIntegerField(default=0)
    parts = models.JSONField(default=list)
    photo_id = models.UUIDField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.offset} of {self.length} bytes"
