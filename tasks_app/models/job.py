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
        PURGE = "purge"
        BLUR = "blur"
        ALIGN = "align"
        FILM = "film"
        MODEL = "model"
        SORT = "sort"

    kind = models.CharField(max_length=12, choices=Kind)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="jobs")
    photo = models.ForeignKey(Photo, models.CASCADE, null=True, related_name="jobs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="jobs")
    payload = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    turn = models.PositiveBigIntegerField(default=0, help_text="Photos go by turns; 0 goes first.")
    free_at = models.DateTimeField(default=timezone.now, help_text="When its lease or pause ends.")
    lease = models.UUIDField(null=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    is_heavy = models.BooleanField(
        "heavy", default=False, help_text="A worker takes one at a time."
    )
    has_failed = models.BooleanField("failed", default=False)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["turn", "id"]),
            models.Index(fields=["kind", "turn", "id"]),
            models.Index(fields=["task", "kind", "turn"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Heartbeat(models.Model):
    """When a background process was last at work. A scheduler beats while its broker answers."""

    class Role(models.TextChoices):
        WORKER = "worker"
        SCHEDULER = "scheduler"

    name = models.CharField(max_length=200, primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
