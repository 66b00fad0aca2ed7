from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.text import capfirst

from selection.methods.options import option_values
from selection.task import METHOD_NAMES, TASK_FIELDS, Period, Purpose, TaskError, TaskSpec
from tasks_app.models.campaign import Campaign
from tasks_app.models.joinable import Joinable

PURPOSE_LABELS = {
    Purpose.SURVEY.value: "Survey",
    Purpose.MODEL_3D.value: "3D model",
    Purpose.TIME_SERIES.value: "Time series",
}

DEFAULT_STANDOFF_M = 30
# A ring as wide as a 500 m radius would dwarf the photos, which stand near the stand-off.
RING_PER_STANDOFF = 1.6


class Task(Joinable):
    """The paper's six-tuple, with the settings of its selection."""

    class Originals(models.TextChoices):
        ALL = "all", "Every original"
        SELECTED = "selected", "Only the selected ones"

    class Priority(models.IntegerChoices):
        LOW = 0
        NORMAL = 1
        HIGH = 2
        URGENT = 3

    campaign = models.ForeignKey(
        Campaign, models.PROTECT, null=True, blank=True, related_name="tasks"
    )
    reference = models.CharField(max_length=100, blank=True)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)

    formats = models.JSONField(default=list, blank=True)
    lat = models.FloatField("latitude")
    lon = models.FloatField("longitude")
    radius_m = models.FloatField(null=True, blank=True)
    min_distance_m = models.FloatField(null=True, blank=True)
    standoff_m = models.FloatField(null=True, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    angle_interval_deg = models.FloatField(default=45)
    min_height_m = models.FloatField(null=True, blank=True)
    max_height_m = models.FloatField(null=True, blank=True)
    height_bands = models.PositiveSmallIntegerField(default=1)
    min_resolution = models.PositiveIntegerField(null=True, blank=True)
    budget = models.PositiveIntegerField(null=True, blank=True)
    method = models.CharField(
        max_length=20, choices=[(name, name) for name in METHOD_NAMES], default=METHOD_NAMES[0]
    )
    method_options = models.JSONField(default=dict, blank=True)
    purpose = models.CharField(max_length=20, choices=PURPOSE_LABELS, default=Purpose.SURVEY.value)
    period = models.CharField(
        max_length=10,
        choices=[(each.value, each.title()) for each in Period],
        default=Period.WEEK.value,
    )
    timezone = models.CharField(max_length=64, default="UTC", editable=False)

    originals = models.CharField(max_length=10, choices=Originals, default=Originals.ALL)
    grace_hours = models.PositiveIntegerField(default=168, validators=[MaxValueValidator(87_600)])
    is_public = models.BooleanField("public", default=False)
    publish_photos = models.BooleanField(default=False)
    is_simulated = models.BooleanField("simulated", default=False, editable=False)
    share_token = models.CharField(max_length=40, unique=True, null=True, editable=False)
    covered_at = models.DateTimeField(null=True, editable=False)
    # The `ends_at` that the team has been told of.
    announced_end = models.DateTimeField(null=True, editable=False)

    # `revision` counts changes that call for a run; `inputs_revision` leaves out the budget's.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    inputs_revision = models.PositiveBigIntegerField(default=0, editable=False)
    settled_revision = models.PositiveBigIntegerField(default=0, editable=False)
    wants_fresh_run = models.BooleanField(default=False, editable=False)
    last_run_failed = models.BooleanField(default=False, editable=False)
    current_run = models.OneToOneField(
        "Run", models.SET_NULL, null=True, editable=False, related_name="+"
    )

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "reference"],
                condition=~models.Q(reference=""),
                name="one_task_per_reference",
                violation_error_message="This campaign already has a task with that reference.",
            )
        ]

    def get_absolute_url(self) -> str:
        return f"/tasks/{self.pk}/"

    def clean(self) -> None:
        if self.lat is None or self.lon is None:
            return  # The fields report this themselves.
        try:
            spec = self.spec()
            option_values(spec)
            self.formats = list(spec.formats)
        except TaskError as error:
            raise ValidationError({error.field: capfirst(f"{error.problem}.")}) from error

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def spec(self) -> TaskSpec:
        values = {name: getattr(self, name) for name in TASK_FIELDS}
        for name in ("starts_at", "ends_at"):
            values[name] = values[name] and values[name].astimezone(self.zone)
        return TaskSpec.from_json(values)


def taking_photos_now(tasks: models.QuerySet[Task]) -> models.QuerySet[Task]:
    now = timezone.now()
    open_tasks = tasks.filter(closed_at=None, campaign__closed_at=None)
    return open_tasks.exclude(starts_at__gt=now).exclude(ends_at__lt=now)
