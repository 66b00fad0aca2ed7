from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from selection.records import RECORD_FIELDS
from selection.results import Outcome
from selection.task import TaskSpec
from tasks_app.api.fields import JSONText, Moment, Number
from tasks_app.models import Photo, Task
from tasks_app.models.photo import OUTCOME_FIELDS, UNDECIDED
from tasks_app.services.photos.records import CORRECTABLE
from tasks_app.services.photos.reports import Report
from tasks_app.services.photos.verdicts import WordedVerdict, reason_for_volunteer, verdict_of

MAX_PHOTOS_AT_ONCE = 20_000
MAX_HEAD_BYTES = 1_000_000
MAX_CLOCK_SHIFT = timedelta(days=100 * 366)
VERDICTS = ["passed", "failed", "unknown"]
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class VerdictSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(VERDICTS)
    message = serializers.CharField()
    checks = serializers.ListField(child=serializers.CharField())


class LocalTime(serializers.DateTimeField):
    """One of a photo's times, by the clock of its place."""

    def get_attribute(self, instance: Photo) -> Any:
        moment = super().get_attribute(instance)
        return moment and moment.astimezone(instance.place_zone)

    def to_representation(self, value: datetime) -> str:
        return value.isoformat()


class PhotoSerializer(serializers.ModelSerializer[Photo]):
    """Without `for_team` in the context, nothing in it tells of another volunteer's photo."""

    sources = serializers.DictField(child=serializers.CharField(), read_only=True)
    error = serializers.CharField(read_only=True, allow_null=True)
    decision = serializers.CharField(
        read_only=True, help_text="The strongest of exclude, pin, confirm and accept; or empty."
    )
    waivers = serializers.DictField(child=serializers.FloatField(allow_null=True), read_only=True)
    credit = serializers.CharField(source="credited_as", read_only=True)
    has_original = serializers.BooleanField(source="original", read_only=True)
    has_preview = serializers.BooleanField(source="preview", read_only=True)
    local_taken_at = LocalTime(source="taken_at", read_only=True, allow_null=True)
    local_other_taken_at = LocalTime(source="other_taken_at", read_only=True, allow_null=True)
    clock_shift_seconds = serializers.SerializerMethodField()
    original_wanted = serializers.SerializerMethodField()
    verdict = serializers.SerializerMethodField()
    thumbnail_url = serializers.SerializerMethodField()

    class Meta:
        model = Photo
        fields = read_only_fields = [
            "id",
            "task",
            "volunteer",
            *RECORD_FIELDS,
            "local_taken_at",
            "local_other_taken_at",
            "clock_shift_seconds",
            "sha256",
            "size_bytes",
            "has_original",
            "has_preview",
            "original_wanted",
            "preview_mismatch",
            "thumbnail_url",
            "credit",
            "licence",
            "created_at",
            "changed_at",
            "verdict",
            *OUTCOME_FIELDS,
            "decision",
            *UNDECIDED,
            "is_assigned",
            "is_reference",
            "is_approved",
            "is_hidden",
            "blur_state",
        ]

    @extend_schema_field(VerdictSerializer)
    def get_verdict(self, photo: Photo) -> WordedVerdict:
        # Only a list remembers its tasks' terms, since a `reused` serializer outlives a request.
        specs = self._specs if self.parent else {}
        if photo.task_id not in specs:
            specs[photo.task_id] = photo.task.spec() if photo.task else None
        return verdict_of(photo, specs[photo.task_id])

    def get_clock_shift_seconds(self, photo: Photo) -> float:
        return photo.clock_shift.total_seconds()

    def get_original_wanted(self, photo: Photo) -> bool:
        """Whether the task asks for this original now. Selected ones should go first."""
        wants_all = photo.task is None or photo.task.originals == Task.Originals.ALL
        return not photo.original and (wants_all or photo.outcome == Outcome.SELECTED)

    def get_thumbnail_url(self, photo: Photo) -> str | None:
        shown = photo.is_ready and not photo.error
        return f"/api/v1/photos/{photo.pk}/thumbnail/" if shown else None

    def to_representation(self, instance: Photo) -> dict[str, Any]:
        row = super().to_representation(instance) | instance.record().to_json()
        verdict, for_team = row["verdict"], self.context.get("for_team")
        row["verdict"] = vars(verdict)
        if not for_team or instance.outcome == Outcome.PENDING:
            row["reason"] = reason_for_volunteer(instance, verdict)
        if not for_team:
            row |= {"replaced_by": None, "placed_by": None, "group": None}
        return row

    @cached_property
    def _specs(self) -> dict[UUID | None, TaskSpec | None]:
        return {}


class ReceiptSerializer(PhotoSerializer):
    """When another volunteer sent these bytes first, it holds only `duplicate` and `detail`."""

    duplicate = serializers.BooleanField(read_only=True, default=False)

    class Meta(PhotoSerializer.Meta):
        fields = [*PhotoSerializer.Meta.fields, "duplicate"]


class ValuesSerializer(serializers.Serializer[Any]):
    lat = Number(min_value=-90, max_value=90, **OPTIONAL)
    lon = Number(min_value=-180, max_value=180, **OPTIONAL)
    heading_deg = Number(min_value=0, max_value=360, **OPTIONAL)
    pitch_deg = Number(min_value=-90, max_value=90, **OPTIONAL)
    taken_at = Moment(**OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len({(name in attrs, attrs.get(name) is None) for name in ("lat", "lon")}) > 1:
            raise serializers.ValidationError(_("A position needs both latitude and longitude."))
        if attrs.get("taken_at"):
            attrs["taken_at"] = attrs["taken_at"].isoformat()
        return attrs


class BrowserReadingSerializer(ValuesSerializer):
    """What the page measured at the shutter."""

    accuracy_m = Number(min_value=0, max_value=1e7, **OPTIONAL)
    altitude_m = Number(min_value=-1e5, max_value=1e5, **OPTIONAL)
    magnetic_heading_deg = Number(min_value=0, max_value=360, **OPTIONAL)

    task = serializers.UUIDField(help_text="The task that they were guided to.", **OPTIONAL)
    chosen = serializers.BooleanField(help_text="They picked `task` themselves.", **OPTIONAL)

    def validate_task(self, task_id: UUID | None) -> str | None:
        return str(task_id) if task_id else None

    def validate_taken_at(self, moment: Any) -> Any:
        if moment and moment.tzinfo is None:
            raise serializers.ValidationError("Needs a UTC offset.")
        return moment


class CorrectionSerializer(ValuesSerializer):
    """Null takes a correction back. A time with no offset is the place's own."""

    height_m = Number(min_value=-1e4, max_value=1e5, **OPTIONAL)
    clock_shift_seconds = Number(
        min_value=-MAX_CLOCK_SHIFT.total_seconds(),
        max_value=MAX_CLOCK_SHIFT.total_seconds(),
        help_text="Added to the camera's clock, in place of any earlier shift.",
        **OPTIONAL,
    )

    unknown = serializers.ListField(
        child=serializers.ChoiceField(CORRECTABLE),
        required=False,
        allow_empty=False,
        help_text="Values that are wrong, with nothing to put in their place.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() - {"ids"}:
            names = ", ".join(CorrectionSerializer().get_fields())
            raise serializers.ValidationError(f"Give at least one of {names}.")
        unknown = set(attrs.get("unknown", ()))
        if len(unknown & {"lat", "lon"}) == 1:
            raise serializers.ValidationError(_("A position needs both latitude and longitude."))
        if both := ", ".join(sorted(unknown & attrs.keys())):
            raise serializers.ValidationError(f"Give {both} as a value or as unknown, not both.")
        return super().validate(attrs)


class BulkCorrectionSerializer(CorrectionSerializer):
    ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_PHOTOS_AT_ONCE)


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class NoteSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    ids = serializers.ListField(child=serializers.UUIDField())


class ReportSerializer(serializers.Serializer[Report]):
    count = serializers.SerializerMethodField()
    notes = serializers.SerializerMethodField()

    def get_count(self, report: Report) -> int:
        """How many of the photos really changed."""
        return len(report.changed)

    @extend_schema_field(NoteSerializer(many=True))
    def get_notes(self, report: Report) -> list[dict[str, Any]]:
        """Why photos were left alone, or what else became of them."""
        return [{"text": text, "ids": ids} for text, ids in report.notes.items()]


class UndoableReportSerializer(ReportSerializer):
    undo = serializers.ListField(
        child=serializers.JSONField(), help_text="Post each of these to take the change back."
    )


class SubmissionSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(required=False, help_text="Made by the client, so retries are safe.")
    name = serializers.CharField(required=False, max_length=1000)
    continues = serializers.BooleanField(
        required=False,
        help_text="An earlier part was acknowledged. If the photo has been deleted since, the "
        "answer is 404 and it does not come back.",
    )
    only_if_near = serializers.BooleanField(
        required=False,
        help_text="A volunteer's new photo from far away is not stored: 422 with the code "
        "`far_away`.",
    )
    browser = JSONText(
        required=False,
        help_text="What was measured at the shutter: `lat`, `lon`, `accuracy_m`, `altitude_m`, "
        "`heading_deg` or `magnetic_heading_deg`, `pitch_deg` and `taken_at`; in a campaign, "
        "also the `task` that they were guided to.",
    )

    def validate_browser(self, value: Any) -> dict[str, Any]:
        reading = BrowserReadingSerializer(data=value)
        reading.is_valid(raise_exception=True)
        return {name: each for name, each in reading.validated_data.items() if each is not None}


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)

    def validate_file(self, file: Any) -> Any:
        # A form gives only the last of several, and the others would be lost without a word.
        if len(self.initial_data.getlist("file")) > 1:
            raise serializers.ValidationError("Send one file in each request.")
        return file


class OriginalSerializer(SubmissionSerializer, FileSerializer):
    pass


class RecordSerializer(SubmissionSerializer):
    head = serializers.FileField(allow_empty_file=True, help_text="The file's leading bytes.")
