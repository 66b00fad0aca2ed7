"""The photos that wait for a task, and an editor's choice of task for a photo."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.photo_serializers import MAX_PHOTOS_AT_ONCE, PhotoSerializer, ReportSerializer
from tasks_app.models import Campaign, Photo, Task
from tasks_app.services.base import locks
from tasks_app.services.photos import tray


class SortedPhotoSerializer(PhotoSerializer):
    placement = serializers.SerializerMethodField()

    class Meta(PhotoSerializer.Meta):
        fields = [*PhotoSerializer.Meta.fields, "placement"]

    def get_placement(self, photo: Photo) -> str:
        """Why it is in the tray, or in its task."""
        return str(self.context["placements"][photo.pk])


class TrayQuerySerializer(serializers.Serializer[Any]):
    task = serializers.UUIDField(required=False, help_text="Those sorted into this task instead.")


class AssignmentSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_PHOTOS_AT_ONCE)
    task = serializers.UUIDField(required=False, allow_null=True, help_text="Null is the tray.")
    automatic = serializers.BooleanField(
        default=False, help_text="In place of `task`: position and direction decide again."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["automatic"] == ("task" in attrs):
            raise serializers.ValidationError("Give either `task` or `automatic`.")
        return attrs


class Tray(ActorView):
    serializer_class = SortedPhotoSerializer
    queryset = Photo.objects.none()

    @extend_schema(parameters=[TrayQuerySerializer], responses=SortedPhotoSerializer(many=True))
    def get(self, request: Request, campaign_id: str) -> Response:
        """The photos sent to the campaign that fit no task, each with the reason."""
        campaign = self.campaign(Role.VIEWER)
        task_id = validated(TrayQuerySerializer, request.query_params).get("task")
        photos = campaign.photos.filter(task=task_id, is_hidden=False).select_related("volunteer")
        page = list(self.paginate_queryset(photos.prefetch_related("task")) or [])
        context = {"for_team": True, "placements": tray.placements(campaign, page)}
        rows = SortedPhotoSerializer(page, many=True, context=context).data
        return self.get_paginated_response(rows)


class Assignments(ActorView):
    @extend_schema(request=AssignmentSerializer, responses=ReportSerializer)
    def post(self, request: Request, campaign_id: str) -> Response:
        """Put photos in a task, or in the tray. No later correction or import moves them."""
        campaign = self.campaign(Role.EDITOR)
        values = validated(AssignmentSerializer, request.data)
        with locks.alone_in(campaign):
            photos = _photos(campaign, set(values["ids"]))
            if values["automatic"]:
                report = tray.release(photos)
            else:
                report = tray.assign(photos, _task(campaign, values["task"]))
        return Response(ReportSerializer(report).data)


def _photos(campaign: Campaign, ids: set[str]) -> QuerySet[Photo]:
    photos = campaign.photos.filter(pk__in=ids)
    if photos.count() != len(ids):
        raise NotFound("Some of those photos were not sent to this campaign; nothing was moved.")
    return photos


def _task(campaign: Campaign, task_id: str | None) -> Task | None:
    task = campaign.tasks.filter(pk=task_id).first() if task_id else None
    if task_id and task is None:
        raise NotFound("That task is not in this campaign.")
    return task
