from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.text import capfirst

from selection.methods.catalogue import method_names, option_values
from selection.shapes import Shape
from selection.sides import check_place, sides_of
from selection.task import DEFAULT_METHOD, TASK_FIELDS, Period, Purpose, TaskError, TaskSpec
from selection.task import DEFAULT_STANDOFF_M as DEFAULT_STANDOFF_M
from tasks_app.attributes import check_attributes
from tasks_app.models.campaign import Campaign
from tasks_app.models.joinable import Joinable
from tasks_app.questions import validate_questions

PURPOSE_LABELS = {
    Purpose.SURVEY.value: "Survey",
    Purpose.MODEL_3D.value: "3D model",
    Purpose.TIME_SERIES.value: "Time series",
}

# A ring as wide as a 500 m radius would dwarf the photos, which stand near the stand-off.
RING_PER_STANDOFF = 1.6


def method_choices() -> list[tuple[str, str]]:
    return [(name, name) for name in method_names()]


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
    attributes = models.JSONField(default=dict, blank=True, validators=[check_attributes])
    questions = models.JSONField(default=list, blank=True, validators=[validate_questions])

    formats = models.JSONField(default=list, blank=True)
    lat = models.FloatField("latitude")
    lon = models.FloatField("longitude")
    shape = models.JSONField(null=True, blank=True)
    station = models.JSONField(null=True, blank=True)
    sides_off = models.JSONField("sides switched off", default=list, blank=True)
    party_walls = models.JSONField(default=list, blank=True, editable=False)
    # Party walls that an editor has switched on, as the neighbour may have fallen.
    bared_walls = models.JSONField(default=list, blank=True, editable=False)
    # These two follow from the shape or the station, and spare a board or a search from reading it.
    side_count = models.PositiveSmallIntegerField(null=True, editable=False)  # Null for a point.
    extent_m = models.FloatField(default=0, editable=False)  # How far it reaches from its label.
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
    method = models.CharField(max_length=100, choices=method_choices, default=DEFAULT_METHOD)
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
        indexes = [
            # Guidance looks for nearby footprints. The condition keeps other queries off it.
            models.Index(
                fields=["campaign", "lat", "lon", "extent_m"],
                condition=models.Q(extent_m__gt=0),
                name="task_places",
            )
        ]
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
        with as_validation_error():
            spec = self._spec(self.shape)
            option_values(spec)
            check_place(replace(spec, party_walls=()))  # Those are worked out after saving.
        self.attributes, self.questions = self.attributes or {}, self.questions or []
        self.formats, self.sides_off = list(spec.formats), list(spec.sides_off)
        self.shape = spec.shape and spec.shape.to_json()
        self.station = spec.station and spec.station.to_json()
        self.side_count = len(sides_of(spec)) if spec.shape or spec.station else None
        label = (self.lat, self.lon)
        self.extent_m = round(
            spec.shape.extent_m(label) if spec.shape else spec.distance_m(label), 2
        )

    @property
    def closed_since(self) -> datetime | None:
        """Closing a campaign closes its tasks, and reopening it leaves each as it was."""
        campaign_closed = self.campaign.closed_at if self.campaign else None
        return min(filter(None, [self.closed_at, campaign_closed]), default=None)

    @property
    def grace(self) -> timedelta:
        return timedelta(hours=self.grace_hours)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def spec(self) -> TaskSpec:
        return self._spec(self.shape and Shape.stored(self.shape))

    def _spec(self, shape: object) -> TaskSpec:
        values = {name: getattr(self, name) for name in TASK_FIELDS}
        for name in ("starts_at", "ends_at"):
            values[name] = values[name] and values[name].astimezone(self.zone)
        return TaskSpec.from_json(values | {"shape": shape})


@contextmanager
def as_validation_error() -> Iterator[None]:
    try:
        yield
    except TaskError as error:
        raise ValidationError({error.field: capfirst(f"{error.problem}.")}) from error


def taking_photos_now(tasks: models.QuerySet[Task]) -> models.QuerySet[Task]:
    now = timezone.now()
    open_tasks = tasks.filter(closed_at=None, campaign__closed_at=None)
    return open_tasks.exclude(starts_at__gt=now).exclude(ends_at__lt=now)
