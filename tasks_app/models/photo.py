import uuid
from datetime import timedelta, timezone, tzinfo
from typing import Any

from django.db import models

from selection.blur import Region
from selection.metadata.zones import zone_at
from selection.photos import Decision
from selection.records import RECORD_FIELDS, PhotoRecord
from selection.results import Outcome
from selection.sectors import STEEP_PITCH_DEG
from tasks_app.models.campaign import Campaign
from tasks_app.models.joinable import Licence
from tasks_app.models.task import Task
from tasks_app.models.volunteer import NICKNAME_LENGTH, Volunteer

OUTCOME_LABELS = {each.value: each.replace("_", " ").capitalize() for each in Outcome}
OUTCOME_FIELDS = (
    "outcome",
    "reason",
    "rank",
    "cluster",
    "sector",
    "band",
    "faces_target",
    "unverified",
    "replaced_by",
    "placed_by",
    "period",
    "group",
    "other_sectors",
)
# Each `decision` of the API, strongest first, with the field that stores it.
DECISIONS = {
    Decision.EXCLUDE: "is_excluded",
    Decision.PIN: "is_pinned",
    Decision.CONFIRM: "is_confirmed",
    Decision.ACCEPT: "waivers",
}
UNDECIDED: dict[str, Any] = {
    "is_excluded": False,
    "is_pinned": False,
    "is_confirmed": False,
    "waivers": {},
}
FROM_ABOVE = models.Q(pitch_deg__lt=-STEEP_PITCH_DEG)


class BlurState(models.TextChoices):
    NEW = "new", "Not looked at yet"
    SEARCHED = "searched", "The model looked for people"
    WAITING = "waiting", "Waiting for a person to check it"
    CHECKED = "checked", "Checked by a person"


# What may be shown outside the team, and then only as its blurred copy.
IS_PUBLIC = models.Q(is_approved=True, is_hidden=False) & ~models.Q(blur_state=BlurState.WAITING)


class Photo(models.Model):
    """The paper's eight-tuple. Its record, preview and original may arrive separately."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # A photo sent to a campaign has no task until its position says which.
    task = models.ForeignKey(Task, models.CASCADE, null=True, blank=True, related_name="photos")
    campaign = models.ForeignKey(
        Campaign, models.CASCADE, null=True, blank=True, related_name="photos"
    )
    volunteer = models.ForeignKey(
        Volunteer, models.SET_NULL, null=True, blank=True, related_name="photos"
    )
    by_team = models.BooleanField(
        "added by the team", default=False, help_text="It stays the team's if its sender leaves."
    )
    # The volunteer's nickname, for as long as they may change this photo.
    credited_as = models.CharField(max_length=NICKNAME_LENGTH, blank=True)
    licence = models.CharField(max_length=20, choices=Licence, default=Licence.CC_BY)
    file = models.CharField("name", max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)

    # The photo's values from each of four sources, kept apart.
    from_file = models.JSONField(default=dict)
    from_sidecars = models.JSONField(default=dict, blank=True)
    from_browser = models.JSONField(default=dict, blank=True)
    typed = models.JSONField(default=dict, blank=True)
    clock_shift = models.DurationField(default=timedelta)

    # Their merge, written only by services.photos.records.
    format = models.CharField(max_length=10, blank=True)
    width_px = models.PositiveIntegerField(null=True)
    height_px = models.PositiveIntegerField(null=True)
    taken_at = models.DateTimeField(null=True)
    other_taken_at = models.DateTimeField(null=True)
    utc_offset = models.DurationField(default=timedelta)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    accuracy_m = models.FloatField(null=True)
    altitude_m = models.FloatField(null=True)
    height_m = models.FloatField(null=True)
    heading_deg = models.FloatField(null=True)
    pitch_deg = models.FloatField(null=True)
    fov_deg = models.FloatField(null=True)
    is_aerial = models.BooleanField(default=False)
    is_thermal = models.BooleanField(default=False)
    sources = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    original = models.FileField(max_length=200, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    size_bytes = models.PositiveBigIntegerField(default=0)
    preview = models.FileField(max_length=200, blank=True)
    preview_sha256 = models.CharField(max_length=64, blank=True)
    preview_mismatch = models.BooleanField(default=False)
    is_ready = models.BooleanField("ready", default=False, help_text="A worker has decoded it.")

    # The requester's decisions.
    is_pinned = models.BooleanField("pinned", default=False)
    is_excluded = models.BooleanField(
        "excluded", default=False, help_text="While it lasts, a pin has no effect."
    )
    waivers = models.JSONField(
        default=dict, blank=True, help_text="The terms that it may miss, and by how much."
    )
    is_confirmed = models.BooleanField(
        "confirmed", default=False, help_text="Overrules the checks of its picture."
    )
    is_assigned = models.BooleanField(
        "assigned", default=False, help_text="An editor chose its task."
    )
    is_reference = models.BooleanField("reference", default=False)
    is_approved = models.BooleanField("approved for sharing", default=False)
    is_hidden = models.BooleanField("hidden", default=False)

    # What its public copy hides, written only by services.photos.blurring.
    blur_state = models.CharField(max_length=10, choices=BlurState, default=BlurState.NEW)
    blur_regions = models.JSONField(default=list, blank=True)

    # The latest run's results.
    outcome = models.CharField(max_length=15, choices=OUTCOME_LABELS, default=Outcome.PENDING.value)
    reason = models.TextField(blank=True)
    rank = models.PositiveIntegerField(null=True)
    cluster = models.PositiveSmallIntegerField(null=True)
    sector = models.PositiveSmallIntegerField(null=True)
    other_sectors = models.JSONField(default=list, blank=True)  # The other walls of a corner shot.
    band = models.PositiveSmallIntegerField(default=0)
    faces_target = models.BooleanField(default=True)
    unverified = models.BooleanField(default=False)
    replaced_by = models.UUIDField(null=True)
    placed_by = models.UUIDField(null=True)
    group = models.UUIDField(null=True)
    period = models.CharField(max_length=32, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["created_at"]),
            models.Index(fields=["task", "created_at"]),
            models.Index(fields=["task", "changed_at"]),
            # The board counts photos from this one alone.
            models.Index(fields=["task", "outcome", "unverified", "is_hidden"]),
            # The quota check reads nothing but these.
            models.Index(fields=["task", "volunteer", "size_bytes"]),
            models.Index(fields=["campaign", "volunteer", "size_bytes"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=[scope, "sha256"], condition=~models.Q(sha256=""), name=f"once_per_{scope}"
            )
            for scope in ("task", "campaign")
        ]

    def __str__(self) -> str:
        return self.file

    @property
    def decision(self) -> str:
        return next((word.value for word, fact in DECISIONS.items() if getattr(self, fact)), "")

    @property
    def stays_put(self) -> bool:
        """An editor has placed or judged it, so sorting no longer moves it."""
        return bool(self.decision or self.is_assigned or self.is_reference)

    @property
    def regions(self) -> list[Region]:
        return [Region.from_json(each) for each in self.blur_regions]

    @property
    def is_rejected_thermal(self) -> bool:
        """A run leaves out a thermal photo that has an ordinary one of the same view."""
        return self.is_thermal and self.outcome == Outcome.REJECTED

    @property
    def place_zone(self) -> tzinfo:
        """The zone in which people read and type its time, whatever the camera was set to."""
        if self.task:
            return self.task.zone
        if self.lat is None or self.lon is None:
            return timezone(self.utc_offset)
        return zone_at(self.lat, self.lon)

    def record(self) -> PhotoRecord:
        values = {name: getattr(self, name) for name in RECORD_FIELDS}
        for name in ("taken_at", "other_taken_at"):
            values[name] = values[name] and values[name].astimezone(timezone(self.utc_offset))
        values |= {"format": self.format or None, "error": self.error or None}
        return PhotoRecord(**values)
