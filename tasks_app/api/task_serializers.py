from typing import Any

from django.db import models
from django.utils.text import capfirst
from rest_framework import serializers

from selection.sectors import SectorState
from selection.sides import SideKind
from selection.task import TASK_FIELDS
from tasks_app import access
from tasks_app.api.fields import JoinUrlMixin, JSONText, Moment, Number, PlainList
from tasks_app.api.question_fields import Questions
from tasks_app.models import Campaign, Run, Task
from tasks_app.places import MAX_PLACE_LENGTH, read_place
from tasks_app.services.results import coverage, sides
from tasks_app.services.results.picks import Picked

SIDE_KINDS = [each.value for each in SideKind]
STATUSES = ["current", "updating", "failed"]


class StationSerializer(serializers.Serializer[Any]):
    """Stand here, and face this way."""

    lat = Number()
    lon = Number()
    heading_deg = Number()


class TaskTermsSerializer(serializers.ModelSerializer[Task]):
    """What a volunteer, or anyone at a public task, may know."""

    serializer_field_mapping = serializers.ModelSerializer.serializer_field_mapping | {
        models.FloatField: Number,
        models.DateTimeField: Moment,
    }
    formats = serializers.ListField(child=serializers.CharField(), required=False, max_length=12)
    method_options = serializers.DictField(child=Number(), required=False)
    lat = Number(required=False, allow_null=True, help_text="A shape or a station implies it.")
    lon = Number(required=False, allow_null=True)
    shape = JSONText(required=False, allow_null=True, help_text="A GeoJSON Polygon or LineString.")
    station = StationSerializer(required=False, allow_null=True)
    sides_off = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        max_length=1000,
        help_text="The `sector` numbers that are not needed.",
    )
    party_walls = PlainList(
        child=serializers.IntegerField(),
        read_only=True,
        help_text="The `sector` numbers of the walls that touch another task of the campaign.",
    )
    questions = Questions(required=False)
    closed = serializers.BooleanField(source="is_closed", required=False)

    class Meta:
        model = Task
        fields = [
            "id",
            "title",
            "description",
            *TASK_FIELDS,
            "questions",
            "timezone",
            "licence",
            "originals",
            "grace_hours",
            "priority",
            "is_public",
            "is_simulated",
            "closed",
            "created_at",
        ]

    def to_representation(self, instance: Task) -> dict[str, Any]:
        local = instance.spec().to_json()
        window = {name: local[name] for name in ("starts_at", "ends_at")}
        return super().to_representation(instance) | window


class EditableCampaign(serializers.PrimaryKeyRelatedField[Campaign]):
    def get_queryset(self) -> models.QuerySet[Campaign]:
        return access.team_campaigns(self.context["view"].actor, access.Role.EDITOR)


class TaskSerializer(JoinUrlMixin, TaskTermsSerializer):
    campaign = EditableCampaign(pk_field=serializers.UUIDField(), required=False, allow_null=True)
    reference = serializers.CharField(max_length=100, required=False, allow_blank=True)
    attributes = serializers.DictField(child=JSONText(allow_null=True), required=False)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and data.get("shape") is None and data.get("station") is None:
            self.fields["lat"].required = self.fields["lon"].required = True
        return super().to_internal_value(data)

    class Meta(TaskTermsSerializer.Meta):
        fields = [
            *TaskTermsSerializer.Meta.fields,
            "campaign",
            "reference",
            "attributes",
            "publish_photos",
            "join_url",
        ]
        validators: list[Any] = []  # The service checks the model's constraints.


class StageSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            "name": serializers.CharField(),
            "in": serializers.IntegerField(),
            "out": serializers.IntegerField(),
            "seconds": serializers.FloatField(),
        }


class RunSerializer(serializers.ModelSerializer[Run]):
    stages = StageSerializer(many=True)

    class Meta:
        model = Run
        fields = [
            "id",
            "state",
            "settings",
            "stages",
            "counts",
            "picks",
            "created_at",
            "finished_at",
        ]


class PickedSerializer(serializers.Serializer[Picked]):
    run = serializers.IntegerField(source="run.pk", allow_null=True)
    stages = StageSerializer(source="run.stages", many=True)
    silhouette = serializers.DictField(source="run.silhouette", child=serializers.FloatField())
    budget_curve = PlainList(source="run.budget_curve", child=serializers.FloatField())


class SelectionSerializer(PickedSerializer):
    status = serializers.ChoiceField(STATUSES)
    error = serializers.SerializerMethodField()
    selected = PlainList(source="files", child=serializers.CharField())
    selected_ids = PlainList(source="ids", child=serializers.UUIDField())
    counts = serializers.DictField(source="run.counts", child=serializers.IntegerField())

    def get_error(self, picked: Picked) -> str | None:
        """Why the last run failed."""
        return picked.failure or None


class SectorShapeSerializer(serializers.Serializer[coverage.Shape]):
    band = serializers.IntegerField(source="side.band")
    sector = serializers.IntegerField(source="side.sector")
    bearing_deg = serializers.FloatField(source="side.bearing_deg")
    name = serializers.CharField(
        source="side.name", help_text="Its compass point, which narrow sides share."
    )
    full_name = serializers.CharField(
        source="side.full_name", help_text="Tells it from every other side of the task."
    )
    heights_m = PlainList(source="side.heights_m", child=serializers.FloatField(), allow_null=True)
    outline = PlainList(child=serializers.ListField(child=serializers.FloatField()))
    edge = PlainList(
        child=serializers.ListField(child=serializers.FloatField()),
        allow_null=True,
        help_text="The two ends of a wall or a stretch.",
    )
    ring_points = serializers.CharField(help_text="An SVG polygon for the box -50 -50 100 100.")


class SectorCoverageSerializer(SectorShapeSerializer):
    state = serializers.ChoiceField([each.value for each in SectorState], source="side.state")
    why_not_needed = serializers.ChoiceField(
        [each.value for each in sides.NotNeeded], source="side.why_not_needed", allow_null=True
    )
    photos = serializers.IntegerField(source="side.photos")


class RingSerializer(serializers.Serializer[coverage.Coverage]):
    lat = serializers.FloatField(source="spec.lat")
    lon = serializers.FloatField(source="spec.lon")
    radius_m = serializers.FloatField(source="spec.radius_m", allow_null=True)
    standoff_m = serializers.SerializerMethodField()
    kind = serializers.ChoiceField(SIDE_KINDS, help_text="Of its sides.")
    shape = serializers.JSONField(source="spec.shape.to_json", allow_null=True)
    station = StationSerializer(source="spec.station", allow_null=True)

    def get_standoff_m(self, found: coverage.Coverage) -> float:
        return coverage.standoff_m(found.spec)


class LayoutSerializer(RingSerializer):
    sectors = SectorShapeSerializer(source="shapes", many=True)
    timezone = serializers.CharField(required=False)


class WordsSerializer(serializers.Serializer[coverage.Coverage]):
    headline = serializers.CharField(help_text="The summary, or why no side is covered.")
    gaps = serializers.CharField(
        source="brief_gaps", allow_blank=True, help_text="The sides that are not covered, by name."
    )
    sideless = serializers.BooleanField(
        source="is_sideless",
        help_text="Photos are selected, but all are from straight above or have no position.",
    )


class ShadingSerializer(WordsSerializer):
    states = PlainList(
        source="side_states", child=serializers.CharField(), help_text="In the order of `sectors`."
    )


class CoverageSerializer(RingSerializer, WordsSerializer):
    sectors = SectorCoverageSerializer(source="shapes", many=True)
    summary = serializers.CharField()
    period = serializers.CharField(
        allow_null=True,
        help_text="In a running time series, the start of the period whose photos count.",
    )
    all_periods = ShadingSerializer(
        required=False, help_text="In a running time series, what all its photos cover."
    )

    def to_representation(self, instance: coverage.Coverage) -> dict[str, Any]:
        drawn = super().to_representation(instance)
        if shading := drawn.pop("all_periods"):
            words = {"headline": instance.all_periods_headline, "gaps": instance.headline}
            drawn["all_periods"] = shading | words
        return drawn


class LayoutQuerySerializer(TaskTermsSerializer):
    lat = serializers.CharField(  # type: ignore[assignment]
        default="", max_length=MAX_PLACE_LENGTH, help_text="Or both coordinates, or a map's link."
    )
    lon = serializers.CharField(default="", max_length=MAX_PLACE_LENGTH)  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("shape") is not None or attrs.get("station"):
            return attrs | {"lat": None, "lon": None}
        try:
            lat, lon = read_place(attrs["lat"], attrs["lon"])
        except ValueError as error:
            raise serializers.ValidationError(capfirst(f"{error}.")) from error
        return attrs | {"lat": lat, "lon": lon}

    class Meta(TaskTermsSerializer.Meta):
        fields = [
            "lat",
            "lon",
            "shape",
            "station",
            "radius_m",
            "min_distance_m",
            "standoff_m",
            "angle_interval_deg",
            "min_height_m",
            "max_height_m",
            "height_bands",
        ]
