"""A series' aligned frames and downloads, a task's changes, and aligning by hand."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.file_names import safe_stem
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.pictures import FileView
from tasks_app.api.results.results import AudienceView
from tasks_app.models import Change, Photo
from tasks_app.services.series import after_runs, by_hand, downloads, views

NOT_STORED = {"Cache-Control": "private, no-store"}
MOST_POINTS = 50


def _numbers(depth: int, **options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=_numbers(depth - 1) if depth > 1 else serializers.FloatField(), **options
    )


class SeriesPhotoSerializer(serializers.Serializer[Photo]):
    id = serializers.UUIDField()
    period = serializers.CharField()
    credit = serializers.CharField(source="credited_as")
    licence = serializers.CharField(source="get_licence_display")


class FrameSerializer(serializers.Serializer[views.ShownFrame]):
    photo = SeriesPhotoSerializer()
    homography = _numbers(2, help_text="From fractions of the photo's sides to the frame's.")


class SeriesViewSerializer(serializers.Serializer[views.View]):
    side = serializers.CharField()
    name = serializers.CharField()
    shape = serializers.FloatField(allow_null=True)
    frames_per_second = serializers.IntegerField()
    reference = serializers.UUIDField(source="reference.pk", allow_null=True)
    frames = FrameSerializer(many=True)
    left_out = SeriesPhotoSerializer(many=True)


class SeriesSerializer(serializers.Serializer[Any]):
    period = serializers.CharField(allow_null=True)
    is_aligning = serializers.BooleanField()
    views = SeriesViewSerializer(many=True)


class ChangeSerializer(serializers.Serializer[Change]):
    photo = serializers.UUIDField(source="photo_id")
    since = serializers.UUIDField(source="since_id")
    is_confirmed = serializers.BooleanField()
    outlines = _numbers(3, help_text="Polygons, in fractions of the photo's sides.")
    homography = _numbers(2, help_text="From fractions of the earlier photo to the later one's.")


class DownloadQuerySerializer(serializers.Serializer[Any]):
    side = serializers.CharField(default=None, help_text="By default, the one with most frames.")
    people = serializers.ChoiceField(
        ["blurred", "shown"], default="blurred", help_text="Only the team gets them shown."
    )


class PointsSerializer(serializers.Serializer[Any]):
    other = serializers.UUIDField(help_text="An aligned photo of the same side.")
    points = serializers.ListField(
        child=serializers.ListField(
            child=serializers.FloatField(min_value=0, max_value=1), min_length=4, max_length=4
        ),
        min_length=2,
        max_length=MOST_POINTS,
        help_text="Each is x and y in this photo, then in the other, as fractions of their sides.",
    )


class Series(AudienceView):
    serializer_class = SeriesSerializer

    def get(self, request: Request, **ids: str) -> Response:
        """For each side of a time series, an aligned frame for each period, and those left out."""
        after_runs.catch_up(self.audience.task)
        # Asked first, so that a job which ends in between is not missed.
        is_aligning = views.is_aligning(self.audience)
        found = {
            "period": self.audience.task.period or None,
            "views": views.views_of(self.audience),
        }
        return Response(
            self.serializer_class(found | {"is_aligning": is_aligning}).data, headers=NOT_STORED
        )


class Changes(AudienceView):
    serializer_class = ChangeSerializer
    pagination_class = None
    filter_backends = []

    @extend_schema(responses=ChangeSerializer(many=True))
    def get(self, request: Request, **ids: str) -> Response:
        """The changes that the latest run found, the surest and latest first."""
        changes: Any = views.changes_for(self.audience)
        return Response(self.serializer_class(changes, many=True).data, headers=NOT_STORED)


class Download(AudienceView, FileView):
    kind = "video.mp4"

    @extend_schema(
        parameters=[DownloadQuerySerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY, 202: None},
    )
    def get(self, request: Request, **ids: str) -> HttpResponseBase:
        """One side's time-lapse. The answer is 202 until a worker has made it, so ask again."""
        asked = validated(DownloadQuerySerializer, request.query_params)
        is_blurred = asked["people"] == "blurred"
        file = downloads.open_or_order(
            self.audience, asked["side"], self.kind, is_blurred=is_blurred
        )
        if file is None:
            answer = {"detail": "It is being made. Ask again shortly.", "code": "being_made"}
            return Response(answer, HTTPStatus.ACCEPTED, headers=NOT_STORED | {"Retry-After": "1"})
        name = f"{safe_stem(self.audience.task.title, 'time-lapse')}-{self.kind}"
        return FileResponse(file, as_attachment=True, filename=name, headers=NOT_STORED)


class FrameByHand(ActorView):
    serializer_class = PointsSerializer

    @extend_schema(responses={204: None})
    def put(self, request: Request, photo_id: UUID, **ids: str) -> Response:
        """Aligns a photo by two or more points that it shares with an aligned one."""
        task, asked = self.task(Role.EDITOR), validated(self.serializer_class, request.data)
        by_hand.align(task, photo_id, asked["other"], asked["points"])
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, photo_id: UUID, **ids: str) -> Response:
        """Undoes what a person did to the frame: a worker aligns it afresh."""
        by_hand.hand_back(self.task(Role.EDITOR), photo_id)
        return Response(status=HTTPStatus.NO_CONTENT)

    def delete(self, request: Request, photo_id: UUID, **ids: str) -> Response:
        """Leaves a photo out of the time-lapse, until someone aligns it again."""
        by_hand.leave_out(self.task(Role.EDITOR), photo_id)
        return Response(status=HTTPStatus.NO_CONTENT)
