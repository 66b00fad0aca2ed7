from typing import Any

from django.db import models
from django.utils.text import capfirst
from rest_framework import serializers

from selection.task import TASK_FIELDS
from tasks_app import access
from tasks_app.api.fields import JoinUrlMixin, Moment, Number
from tasks_app.models import Campaign, Run, Task
from tasks_app.places import MAX_PLACE_LENGTH, read_place
from tasks_app.services.base.scheduling import status_of

STATUSES = ["current", "updating", "failed"]


class TaskTermsSerializer(serializers.ModelSerializer[Task]):
    """What a volunteer, or anyone at a public task, may know."""

    serializer_field_mapping = serializers.ModelSerializer.serializer_field_mapping | {
        models.FloatField: Number,
        models.DateTimeField: Moment,
    }
    formats = serializers.ListField(child=serializers.CharField(), required=False, max_length=12)
    method_options = serializers.DictField(child=Number(), required=False)
    closed = serializers.BooleanField(source="is_closed", required=False)

    class Meta:
        model = Task
        fields = [
            "id",
            "title",
            "description",
            *TASK_FIELDS,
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

    class Meta(TaskTermsSerializer.Meta):
        fields = [
            *TaskTermsSerializer.Meta.fields,
            "campaign",
            "reference",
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


class SelectionSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(STATUSES)
    error = serializers.CharField(allow_null=True, help_text="Why the last run failed.")
    run = serializers.IntegerField(allow_null=True)
    selected = serializers.ListField(child=serializers.CharField())
    selected_ids = serializers.ListField(child=serializers.UUIDField())
    stages = StageSerializer(many=True)
    counts = serializers.DictField(child=serializers.IntegerField())
    silhouette = serializers.DictField(child=serializers.FloatField())
    budget_curve = serializers.ListField(child=serializers.FloatField())

    def to_representation(self, instance: Task) -> dict[str, Any]:
        """`instance` comes from `scheduling.refreshed`."""
        run = instance.current_run or Run()
        picks = instance.photos.filter(pk__in=run.picks, is_hidden=False)
        names = {str(pk): name for pk, name in picks.values_list("pk", "file")}
        ids = [pick for pick in run.picks if pick in names]
        failed = instance.runs.filter(state=Run.State.FAILED).values_list("error", flat=True)
        return {
            "status": status_of(instance),
            "error": failed.first() if instance.last_run_failed else None,
            "run": run.pk,
            "selected": [names[pick] for pick in ids],
            "selected_ids": ids,
            "stages": run.stages,
            "counts": run.counts,
            "silhouette": run.silhouette,
            "budget_curve": run.budget_curve,
        }


class SectorShapeSerializer(serializers.Serializer[Any]):
    band = serializers.IntegerField()
    sector = serializers.IntegerField()
    bearing_deg = serializers.FloatField()
    name = serializers.CharField(help_text="Its compass point, which narrow sides share.")
    full_name = serializers.CharField(help_text="Tells it from every other side of the task.")
    heights_m = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    outline = serializers.ListField(child=serializers.ListField(child=serializers.FloatField()))
    state = serializers.ChoiceField(["covered", "weak", "missing"], required=False)
    photos = serializers.IntegerField(required=False)


class ShadingSerializer(serializers.Serializer[Any]):
    headline = serializers.CharField()
    gaps = serializers.CharField(allow_blank=True)
    sideless = serializers.BooleanField()
    states = serializers.ListField(
        child=serializers.CharField(), help_text="In the order of the coverage's `sectors`."
    )


class CoverageSerializer(serializers.Serializer[Any]):
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    radius_m = serializers.FloatField(allow_null=True)
    standoff_m = serializers.FloatField()
    sectors = SectorShapeSerializer(many=True)
    summary = serializers.CharField(required=False)
    headline = serializers.CharField(
        required=False, help_text="The summary or, when `sideless`, why no side is covered."
    )
    gaps = serializers.CharField(
        required=False, allow_blank=True, help_text="The sides that the summary counts, by name."
    )
    sideless = serializers.BooleanField(
        required=False,
        help_text="Photos are selected, but all are from straight above or have no position.",
    )
    period = serializers.CharField(
        required=False,
        allow_null=True,
        help_text="In a running time series, the start of the period whose photos count.",
    )
    all_periods = ShadingSerializer(
        required=False, help_text="In a running time series, what all its photos cover."
    )
    timezone = serializers.CharField(required=False)


class LayoutQuerySerializer(TaskTermsSerializer):
    lat = serializers.CharField(
        default="", max_length=MAX_PLACE_LENGTH, help_text="Or both coordinates, or a map's link."
    )
    lon = serializers.CharField(default="", max_length=MAX_PLACE_LENGTH)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        try:
            lat, lon = read_place(attrs["lat"], attrs["lon"])
        except ValueError as error:
            raise serializers.ValidationError(capfirst(f"{error}.")) from error
        return attrs | {"lat": lat, "lon": lon}

    class Meta(TaskTermsSerializer.Meta):
        fields = [
            "lat",
            "lon",
            "radius_m",
            "min_distance_m",
            "standoff_m",
            "angle_interval_deg",
            "min_height_m",
            "max_height_m",
            "height_bands",
        ]
