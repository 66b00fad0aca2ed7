from django.db import models

from tasks_app.models.task import Task


class Run(models.Model):
    """One selection: the settings that it used, what each stage kept, and its ranked picks."""

    class State(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    task = models.ForeignKey(Task, models.CASCADE, related_name="runs")
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    revision = models.PositiveBigIntegerField(default=0)
    inputs_revision = models.PositiveBigIntegerField(default=0)
    is_fresh = models.BooleanField("fresh", default=False, help_text="Ignores the earlier picks.")
    lacked_model = models.BooleanField(default=False, help_text="Its worker had no image model.")
    settings = models.JSONField(default=dict)
    stages = models.JSONField(default=list)
    counts = models.JSONField(default=dict)
    picks = models.JSONField(default=list)
    coverage = models.JSONField(default=list)
    silhouette = models.JSONField(default=dict)
    budget_curve = models.JSONField(default=list)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(state="running"), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Handover(models.Model):
    """What Stages I and II pass on. It grows with the photos, so it stands apart from the run."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="+")
    verdicts = models.JSONField()
    viewpoints = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Handover of {self.task_id}"
