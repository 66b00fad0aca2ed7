from django.db import models
from django.utils import timezone

from tasks_app.models.photo import Photo
from tasks_app.models.run import Run
from tasks_app.models.task import Task


class Job(models.Model):
    """Background work still to do. The row goes when the work is done."""

    class Kind(models.TextChoices):
        PREPARE = "prepare"
        PREFILTER = "prefilter"
        VIEWPOINTS = "viewpoints"
        VISUAL = "visual"
        ERASE = "erase"

    kind = models.CharField(max_length=12, choices=Kind)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="jobs")
    photo = models.ForeignKey(Photo, models.CASCADE, null=True, related_name="jobs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="jobs")
    payload = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    turn = models.DateTimeField(default=timezone.now, help_text="Its place in the queue.")
    free_at = models.DateTimeField(default=timezone.now, help_text="When its lease or pause ends.")
    lease = models.UUIDField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    has_failed = models.BooleanField("failed", default=False)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["kind", "turn"]), models.Index(fields=["task", "turn"])]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Heartbeat(models.Model):
    """When a message last made its way through the broker to a worker."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Heartbeat at {self.at}"
