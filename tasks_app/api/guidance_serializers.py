"""What a volunteer asks of guidance, and what it answers."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from selection.sides import SideKind
from tasks_app.api.fields import Number
from tasks_app.api.keep_out import KeepOutSerializer
from tasks_app.api.task_serializers import CoverageSerializer
from tasks_app.services.guiding.guidance import State

GAP = "gap"  # The kind of a spot that joins two photos of a 3D model.


class PositionSerializer(serializers.Serializer[Any]):
    lat = Number(min_value=-90, max_value=90, required=False)
    lon = Number(min_value=-180, max_value=180, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("lat" in attrs) != ("lon" in attrs):
            raise serializers.ValidationError(_("A position needs both latitude and longitude."))
        return attrs | {"position": (attrs["lat"], attrs["lon"]) if "lat" in attrs else None}


class ReportSerializer(serializers.Serializer[Any]):
    task = serializers.UUIDField()
    bearing_deg = Number(
        min_value=0,
        max_value=360,
        allow_null=True,
        default=None,
        help_text="Null, with no `sector`, stands for the whole place.",
    )
    sector = serializers.IntegerField(
        min_value=0, allow_null=True, default=None, help_text="Two walls can share a bearing."
    )


class AskingSerializer(PositionSerializer):
    task = serializers.UUIDField(
        required=False, help_text="The task that they chose. It holds while it has a side for them."
    )
    unreachable = serializers.ListField(
        child=ReportSerializer(),
        required=False,
        max_length=100,
        help_text="Sides that the volunteer cannot get to. The requester sees them.",
    )
    reachable = serializers.ListField(
        child=ReportSerializer(), required=False, max_length=100, help_text="Reports to take back."
    )
    offer_again = serializers.BooleanField(required=False, help_text="Takes every report back.")
    around = serializers.BooleanField(required=False, help_text="Also list the nearest tasks.")


class PlaceSerializer(serializers.Serializer[Any]):
    lat = Number(min_value=-90, max_value=90)
    lon = Number(min_value=-180, max_value=180)


class NearbyTaskSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="task.pk")
    title = serializers.CharField(source="task.title")
    lat = serializers.FloatField(source="task.lat")
    lon = serializers.FloatField(source="task.lon")
    shape = serializers.JSONField(source="task.shape", allow_null=True)
    station = serializers.JSONField(source="task.station", allow_null=True)
    distance_m = serializers.FloatField(help_text="From its shape.")
    summary = serializers.CharField()
    needs_photos = serializers.BooleanField(help_text="It is open, with a side left for them.")


class NearbyTasksSerializer(serializers.Serializer[Any]):
    nearby = NearbyTaskSerializer(many=True)


class TargetSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    shape = serializers.JSONField(allow_null=True)
    station = serializers.JSONField(allow_null=True)


class WaypointSerializer(serializers.Serializer[Any]):
    task = serializers.UUIDField()
    bearing_deg = Number(min_value=0, max_value=360, help_text="From the target to that side.")
    sector = serializers.IntegerField()
    side = serializers.CharField(help_text="Such as `north-east`, in the reader's language.")
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    within_m = serializers.FloatField(help_text="This close to the point is close enough.")
    kind = serializers.CharField(help_text=", ".join(f"`{each}`" for each in (*SideKind, GAP)))
    name = serializers.CharField(help_text="Such as `north wall`, in the reader's language.")
    heading_deg = serializers.FloatField(help_text="Which way to face from there.")
    face = PlaceSerializer(help_text="What to aim at.")
    fits = serializers.BooleanField(help_text="False if there is no room to get it all in.")
    way = PlaceSerializer(
        many=True,
        help_text="The corners to walk through, from the volunteer or from the spot before. "
        "A long way through a town has only its first stage.",
    )
    way_m = serializers.FloatField(help_text="How far the whole walk is.")
    target = TargetSerializer()


class GuidanceSerializer(serializers.Serializer[Any]):
    status = serializers.CharField(help_text=", ".join(f"`{each}`" for each in State))
    message = serializers.CharField(help_text="What to say when there is no waypoint.")
    note = serializers.CharField(allow_blank=True)
    task = serializers.UUIDField(allow_null=True)
    title = serializers.CharField(allow_null=True)
    coverage = CoverageSerializer(allow_null=True)
    descriptions = serializers.DictField(
        child=serializers.CharField(),
        help_text="By task id, for those on the route that have one of their own.",
    )
    coming = serializers.ListField(
        child=serializers.IntegerField(), help_text="Sectors with a photo that is being checked."
    )
    band = serializers.IntegerField(help_text="The ring that a hand-held photo counts for.")
    route = WaypointSerializer(many=True, help_text="The first is claimed; the rest follow it.")
    keep_out = KeepOutSerializer(many=True, help_text="Those near the volunteer or the route.")
    around = NearbyTaskSerializer(many=True, required=False)
    expires_at = serializers.DateTimeField(allow_null=True, help_text="When the claim ends.")
    declination_deg = serializers.FloatField(help_text="Add it to a magnetic heading.")
