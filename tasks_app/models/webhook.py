import base64
import secrets
import uuid

from django.db import models
from django.utils import timezone

from tasks_app.models.campaign import Campaign
from tasks_app.models.finding import Finding
from tasks_app.models.task import Task


def new_secret() -> str:
    """In the form that Standard Webhooks' libraries read."""
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    """An address that is told what happens in a campaign, or in a task outside any."""

    class Event(models.TextChoices):
        COVERED = "task.covered", "A task is covered"
        FINDING = "finding.created", "Someone sends a finding"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="webhooks")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="webhooks")
    url = models.CharField(max_length=2000)
    events = models.JSONField(default=list)
    secret = models.CharField(max_length=60, default=new_secret, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    is_off = models.BooleanField(default=False, help_text="Its address is gone, or kept failing.")

    def __str__(self) -> str:
        return f"Webhook {self.pk}"


class Delivery(models.Model):
    """One message to one webhook. It goes with the task and the finding that it tells of."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    finding = models.ForeignKey(Finding, models.CASCADE, null=True, related_name="+")
    event = models.CharField(max_length=30)
    body = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    log = models.JSONField(default=list, help_text="The time and the outcome of each attempt.")
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", "due_at"]),
            models.Index(fields=["webhook", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
