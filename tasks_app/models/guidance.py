from django.db import models

from tasks_app.models.task import Task
from tasks_app.models.volunteer import Volunteer


class SectorClaim(models.Model):
    """A volunteer was sent to this sector, so others are sent elsewhere until it expires."""

    volunteer = models.OneToOneField(Volunteer, models.CASCADE, related_name="claim")
    task = models.ForeignKey(Task, models.CASCADE, related_name="claims")
    sector = models.PositiveSmallIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.volunteer} to sector {self.sector}"


class SectorReport(models.Model):
    """A volunteer could not get to this side. It holds a bearing, so it outlives a new interval."""

    volunteer = models.ForeignKey(Volunteer, models.CASCADE, related_name="reports")
    task = models.ForeignKey(Task, models.CASCADE, related_name="reports")
    bearing_deg = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"No way to {self.bearing_deg:.0f}°"
