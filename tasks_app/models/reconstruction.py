from django.db import models

from tasks_app.models.task import Task


class ModelSet(models.Model):
    """How the latest run's picks for a 3D model hang together. See `selection.structure`."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="model_set")
    groups = models.JSONField()
    gaps = models.JSONField()
    pairs = models.JSONField()
    has_gap_to_visit = models.BooleanField(help_text="One of its gaps has a place on the map.")

    def __str__(self) -> str:
        return f"3D set of {self.task_id}"


class ModelPreview(models.Model):
    """A sparse model of a task's picks. Its files are in the task's cache, and in no backup."""

    class State(models.TextChoices):
        BUILDING = "building"
        BUILT = "built"
        FAILED = "failed"

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    step = models.JSONField(null=True, help_text="What is being done, how many, and of how many.")
    error = models.TextField(blank=True)
    names = models.JSONField(default=dict, help_text="Each pick's id, with its name in the model.")
    solved = models.TextField(blank=True, help_text="A `Preview`, as JSON.")
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"3D preview of {self.task_id}"
