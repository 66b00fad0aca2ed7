from django.db import models

from tasks_app.models.photo import Photo
from tasks_app.models.task import Task


class Frame(models.Model):
    """Where a photo lies among the others of its side. It holds no pixels."""

    photo = models.OneToOneField(Photo, models.CASCADE, primary_key=True, related_name="+")
    task = models.ForeignKey(Task, models.CASCADE, related_name="frames")
    side = models.CharField(max_length=12, help_text="Its band and sector, as in 0-3.")
    sha256 = models.CharField(max_length=64, help_text="Of the file that was aligned.")
    homography = models.JSONField(
        null=True, help_text="From fractions of the photo to its side's plane. Null if left out."
    )
    is_by_hand = models.BooleanField("aligned by hand", default=False)
    tried_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Frame of {self.photo_id}"


class Change(models.Model):
    """A change that the task's latest run found. See `selection.change.Change`."""

    photo = models.OneToOneField(Photo, models.CASCADE, primary_key=True, related_name="+")
    task = models.ForeignKey(Task, models.CASCADE, related_name="changes")
    since = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    is_confirmed = models.BooleanField("confirmed", default=False)
    outlines = models.JSONField()
    homography = models.JSONField()

    def __str__(self) -> str:
        return f"Change in {self.photo_id}"
