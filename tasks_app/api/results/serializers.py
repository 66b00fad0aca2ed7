from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from selection.photos import Decision
from selection.prefilter import CHECKS
from tasks_app.api.fields import Number, PlainList
from tasks_app.api.photo_serializers import MAX_PHOTOS_AT_ONCE, LocalTime
from tasks_app.api.task_serializers import (
    STATUSES,
    CoverageSerializer,
    PickedSerializer,
    ShadingSerializer,
)
from tasks_app.models import Photo
from tasks_app.services.photos.decisions import FACTS, OVERRULE
from tasks_app.services.results import insights

Shape = serializers.Serializer[Any]


class FeedQuerySerializer(Shape):
    since = serializers.RegexField(
        r"^[0-9]{1,17}-[0-9a-f]{16}$", required=False, help_text="The last answer's `cursor`."
    )


class FeedSelectionSerializer(PickedSerializer):
    failure = serializers.CharField(allow_blank=True, help_text="Why the last run gave up.")
    budget = serializers.IntegerField(allow_null=True)
    picks = PlainList(source="ids", child=serializers.UUIDField())


class UnreachableSerializer(Shape):
    sector = serializers.IntegerField()
    volunteers = serializers.IntegerField()


class StationOfferSerializer(Shape):
    """The station that a point task could become, as its photos all stand on its pin."""

    lat = serializers.FloatField()
    lon = serializers.FloatField()
    heading_deg = serializers.FloatField(allow_null=True)


class TableSerializer(Shape):
    columns = PlainList(child=serializers.CharField())
    rows = PlainList(child=serializers.ListField())


class FeedSerializer(Shape):
    """When nothing has changed, it holds only `cursor`, `status` and `total`."""

    cursor = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    total = serializers.IntegerField(help_text="If you hold more photos, ask without `since`.")
    selection = FeedSelectionSerializer(required=False)
    coverage = CoverageSerializer(required=False)
    unreachable = UnreachableSerializer(many=True, required=False)
    no_spot = PlainList(
        child=serializers.IntegerField(),
        required=False,
        help_text="The open sides with no place to stand. For the team, and only without `since`.",
    )
    station_offer = StationOfferSerializer(required=False, allow_null=True)
    photos = TableSerializer(required=False)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if "photos" not in shown:  # DRF writes null for an absent field, which would mean no offer.
            del shown["station_offer"]
        return shown


class PublishedPhotoSerializer(serializers.ModelSerializer[Photo]):
    """It has no file name, since people name files and folders after themselves."""

    credit = serializers.CharField(source="credited_as", read_only=True)
    sources = serializers.DictField(child=serializers.CharField(), read_only=True)
    taken_at = LocalTime(read_only=True, allow_null=True)
    reason = serializers.SerializerMethodField()
    replaced_by = serializers.SerializerMethodField()

    class Meta:
        model = Photo
        fields = read_only_fields = [
            "id",
            "width_px",
            "height_px",
            "taken_at",
            "lat",
            "lon",
            "accuracy_m",
            "height_m",
            "heading_deg",
            "pitch_deg",
            "faces_target",
            "sources",
            "credit",
            "licence",
            "outcome",
            "reason",
            "replaced_by",
        ]

    def get_reason(self, photo: Photo) -> str:
        return insights.public_reason(photo, self.context["audience"])

    @extend_schema_field(serializers.UUIDField(allow_null=True))
    def get_replaced_by(self, photo: Photo) -> str | None:
        shown = self.context["audience"].photos.filter(pk=photo.replaced_by).exists()
        return str(photo.replaced_by) if shown else None


class MatchesSerializer(Shape):
    points = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="x and y in the photo, then in the other, as fractions of each upright image.",
    )


class EdgeSerializer(Shape):
    a = serializers.UUIDField()
    b = serializers.UUIDField()
    strength = serializers.FloatField()
    same_view = serializers.BooleanField()


class MatchGraphSerializer(Shape):
    total = serializers.IntegerField()
    edges = EdgeSerializer(many=True)


class CoverageStepSerializer(Shape):
    at = serializers.DateTimeField()
    sides = serializers.IntegerField()


class PeriodCoverageSerializer(ShadingSerializer):
    period = serializers.CharField()
    summary = serializers.CharField()


class HistorySerializer(Shape):
    covered = CoverageStepSerializer(many=True)
    periods = PeriodCoverageSerializer(many=True)


class DecisionSerializer(Shape):
    ids = serializers.ListField(
        child=serializers.UUIDField(), min_length=1, max_length=MAX_PHOTOS_AT_ONCE
    )
    decision = serializers.ChoiceField(
        [(str(each), each.title()) for each in (*Decision, OVERRULE)],
        required=False,
        allow_blank=True,
        help_text="`overrule` waives the reason shown, `accept` every term that a photo misses now,"
        " and `confirm` the checks of the picture too. Blank lifts pin, exclusion and waivers.",
    )
    is_pinned = serializers.BooleanField(required=False)
    is_excluded = serializers.BooleanField(required=False)
    waivers = serializers.DictField(
        child=Number(allow_null=True),
        required=False,
        help_text="For each check, how far past its limit a photo may be; null if unknown.",
    )
    is_confirmed = serializers.BooleanField(
        required=False, help_text="Overrules the checks of the picture."
    )
    is_reference = serializers.BooleanField(required=False)
    is_approved = serializers.BooleanField(required=False)
    is_hidden = serializers.BooleanField(required=False)
    is_undo = serializers.BooleanField(
        required=False, help_text="Sets the values as given, on those photos that are still there."
    )

    def validate_waivers(self, waivers: dict[str, Any]) -> dict[str, Any]:
        if not waivers.keys() <= set(CHECKS):
            raise serializers.ValidationError(f"The checks are {', '.join(CHECKS)}.")
        return waivers

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() & {"decision", *FACTS}:
            raise serializers.ValidationError(f"Say what to change: decision, {', '.join(FACTS)}.")
        if attrs.get("is_undo") and "decision" in attrs:
            raise serializers.ValidationError("An undo has no `decision`.")
        if attrs.get("is_reference") and len(set(attrs["ids"])) > 1:
            raise serializers.ValidationError("A task has one reference photo.")
        return attrs


class ShareSerializer(Shape):
    url = serializers.CharField(allow_null=True)


class TaskVolunteerSerializer(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    photos = serializers.IntegerField()
    selected = serializers.IntegerField()
    is_blocked = serializers.BooleanField(
        allow_null=True, help_text="Null for someone who did not come in by a join link."
    )


class TaskVolunteersSerializer(Shape):
    volunteers = TaskVolunteerSerializer(many=True)


class BlockSerializer(Shape):
    is_blocked = serializers.BooleanField()
