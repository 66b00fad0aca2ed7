"""What the maps ask for: tiles to keep, the building under a click, and places by name."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role, tasks_in
from tasks_app.api.base import ActorView, validated
from tasks_app.services.basemaps import offline, place_search


class KeptMapSerializer(serializers.Serializer[Any]):
    tiles = serializers.ListField(child=serializers.CharField(), help_text="Coarsest first.")
    max_bytes = serializers.IntegerField(help_text="Stop once this much is kept.")


class ClickSerializer(serializers.Serializer[Any]):
    lat = serializers.FloatField(min_value=-90, max_value=90)
    lon = serializers.FloatField(min_value=-180, max_value=180)


class BuildingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(allow_blank=True)
    shape = serializers.JSONField(allow_null=True, help_text="A GeoJSON Polygon.")


class PlaceQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=200)


class FoundPlaceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    bounds = serializers.ListField(
        child=serializers.FloatField(), help_text="West, south, east and north."
    )
    credit = serializers.CharField(allow_blank=True)


class KeptMap(ActorView):
    @extend_schema(responses=KeptMapSerializer)
    def get(self, request: Request, **kwargs: Any) -> Response:
        """The uploaded map's tiles round the targets, for a phone to keep."""
        tasks = tasks_in(self.scope(Role.VOLUNTEER))
        return Response({"tiles": offline.tiles_to_keep(tasks), "max_bytes": offline.MAX_BYTES})


class BuildingAt(ActorView):
    permission_classes = [IsAuthenticated]

    @extend_schema(parameters=[ClickSerializer], responses=BuildingSerializer)
    def get(self, request: Request) -> Response:
        """The building at a place on the uploaded maps. `shape` is null where there is none."""
        from tasks_app.services.basemaps import buildings  # Shapely loads only when needed.

        found = buildings.building_at(**validated(ClickSerializer, request.query_params))
        return Response(BuildingSerializer(found or {"name": "", "shape": None}).data)


class PlaceSearch(ActorView):
    permission_classes = [IsAuthenticated]
    pagination_class = None
    filter_backends = []

    @extend_schema(
        parameters=[PlaceQuerySerializer],
        responses={
            200: FoundPlaceSerializer(many=True),
            502: OpenApiResponse(dict, "The search service failed."),
        },
    )
    def get(self, request: Request) -> Response:
        """Places by name. It answers 409 on a site whose operator has named no service."""
        text = validated(PlaceQuerySerializer, request.query_params)["q"]
        found = place_search.search(text, request.headers.get("Accept-Language", "")[:100])
        return Response(FoundPlaceSerializer(found, many=True).data)
