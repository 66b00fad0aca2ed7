import uuid

from django.db import models

from selection.sides import sides_of
from selection.task import TaskSpec
from tasks_app.models.campaign import Campaign
from tasks_app.models.task import Task
from tasks_app.models.volunteer import Volunteer

FIRST_GAP = 10_000  # A 3D model's gaps are numbered from here, above every side.


class SectorClaim(models.Model):
    """A volunteer was sent to this sector, so others are sent elsewhere until it expires."""

    volunteer = models.OneToOneField(Volunteer, models.CASCADE, related_name="claim")
    task = models.ForeignKey(Task, models.CASCADE, related_name="claims")
    sector = models.PositiveSmallIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.volunteer} to sector {self.sector}"


class SectorReport(models.Model):
    """A volunteer could not get to this side.

    A point's side is known by its bearing, which outlives a new interval. Two walls can face the
    same way, so a shape's side is known by its `sector`.
    """

    volunteer = models.ForeignKey(Volunteer, models.CASCADE, related_name="reports")
    task = models.ForeignKey(Task, models.CASCADE, related_name="reports")
    bearing_deg = models.FloatField()
    sector = models.PositiveSmallIntegerField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"No way to {self.bearing_deg:.0f}°"

    def side(self, spec: TaskSpec) -> int:
        """For a gap in a 3D model, its own number, which is no side's."""
        if self.sector is not None and self.sector >= FIRST_GAP:
            return self.sector
        sides = sides_of(spec)
        is_numbered = self.sector is not None and self.sector < len(sides)
        return (self.sector or 0) if is_numbered else sides.at(self.bearing_deg).sector


class KeepOutAreas(models.QuerySet["KeepOutArea"]):
    def applying_to(self, scope: Task | Campaign) -> "KeepOutAreas":
        """A danger is no less for a neighbour's photo, so a campaign's tasks share all areas."""
        campaign_id = scope.campaign_id if isinstance(scope, Task) else scope.pk
        if campaign_id is None:
            return self.filter(task=scope.pk)
        of_a_task = models.Q(task__campaign=campaign_id, task__deleted_at=None)
        return self.filter(models.Q(campaign=campaign_id) | of_a_task)


class KeepOutArea(models.Model):
    """Ground that guidance sends nobody into or through. `shape` is a GeoJSON polygon."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, null=True, blank=True, related_name="keep_out_areas"
    )
    task = models.ForeignKey(
        Task, models.CASCADE, null=True, blank=True, related_name="keep_out_areas"
    )
    label = models.CharField(max_length=100, blank=True)
    shape = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    objects = KeepOutAreas.as_manager()

    class Meta:
        ordering = ["created_at", "pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(campaign=None) ^ models.Q(task=None),
                name="keep_out_of_a_task_or_a_campaign",
            )
        ]

    def __str__(self) -> str:
        return self.label or "Keep-out area"
