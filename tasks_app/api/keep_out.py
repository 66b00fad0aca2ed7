"""The areas that guidance keeps volunteers out of."""

from typing import Any
from uuid import UUID, uuid4

from django.utils.text import capfirst
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.shapes import ShapeError, read_shape
from tasks_app.access import Role, Scope
from tasks_app.api.base import ActorView, reused, validated
from tasks_app.models.guidance import KeepOutArea
from tasks_app.services.guiding import keep_out


class KeepOutSerializer(serializers.ModelSerializer[KeepOutArea]):
    id = serializers.UUIDField(required=False, help_text="Your own, so that a retry adds nothing.")
    shape = serializers.JSONField(help_text="A GeoJSON Polygon.")

    class Meta:
        model = KeepOutArea
        fields = ["id", "label", "shape", "task", "campaign"]
        read_only_fields = ["task", "campaign"]

    def validate_shape(self, given: Any) -> Any:
        try:
            shape = read_shape(given)
        except ShapeError as error:
            raise serializers.ValidationError(capfirst(f"{error}.")) from None
        if not shape.is_footprint:
            raise serializers.ValidationError("A keep-out area must be a polygon.")
        if sum(len(ring) for part in shape.parts for ring in part) > keep_out.MAX_CORNERS:
            limit = f"{keep_out.MAX_CORNERS:,} corners"
            raise serializers.ValidationError(f"A keep-out area has at most {limit}.")
        return shape.to_json()


def area_json(area: KeepOutArea) -> dict[str, Any]:
    return dict(reused(KeepOutSerializer).to_representation(area))


def areas_of(scope: Scope) -> list[dict[str, Any]]:
    return [area_json(area) for area in KeepOutArea.objects.applying_to(scope)]


class KeepOutList(ActorView):
    pagination_class = None
    queryset = KeepOutArea.objects.none()

    @extend_schema(responses=KeepOutSerializer(many=True))
    def get(self, request: Request, **ids: str) -> Response:
        """Every area that applies. In a campaign, those are its own and all its tasks'."""
        return Response(areas_of(self.scope(Role.VOLUNTEER)))

    @extend_schema(
        request=KeepOutSerializer, responses={200: KeepOutSerializer, 201: KeepOutSerializer}
    )
    def post(self, request: Request, **ids: str) -> Response:
        """Add an area that no spot or way enters. 200 for an id that is there already."""
        scope, values = self.scope(Role.EDITOR), validated(KeepOutSerializer, request.data)
        area, is_new = keep_out.add(scope, values.pop("id", uuid4()), values)
        return Response(area_json(area), 201 if is_new else 200)


class KeepOutDetail(ActorView):
    @extend_schema(request=KeepOutSerializer, responses=KeepOutSerializer)
    def patch(self, request: Request, area_id: UUID, **ids: str) -> Response:
        """Change an area's label or shape."""
        scope = self.scope(Role.EDITOR)
        values = validated(KeepOutSerializer, request.data, partial=True)
        values.pop("id", None)
        return Response(area_json(keep_out.edit(scope, area_id, values)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, area_id: UUID, **ids: str) -> Response:
        """Let volunteers be sent there again."""
        keep_out.remove(self.scope(Role.EDITOR), area_id)
        return Response(status=204)
