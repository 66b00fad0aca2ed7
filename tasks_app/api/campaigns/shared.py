"""What a campaign's shared link shows. Nothing here depends on who asks."""

from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.cache import caches
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import translation
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.api.campaigns.board import Json, grouped, places_response, polled
from tasks_app.api.campaigns.board_serializers import GroupedSerializer, GroupingQuerySerializer
from tasks_app.api.pictures import JPEG, FileView, blurred_response
from tasks_app.models import Photo
from tasks_app.models.campaign import CampaignShare
from tasks_app.services.base.files import Rendition
from tasks_app.services.campaigns import sharing
from tasks_app.services.campaigns.board import Board
from tasks_app.services.campaigns.breakdowns import COVERAGE_GROUPS, Field
from tasks_app.services.results import progress

MAX_PICTURES = 24
TASKS_PER_SECOND_KEPT = 500


class SharedTaskSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    reference = serializers.CharField(allow_blank=True)
    title = serializers.CharField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    progress = serializers.CharField()
    summary = serializers.CharField()
    answers = serializers.DictField(help_text="Those that the campaign's owner chose.")


class SharedSituationSerializer(GroupedSerializer):
    summary = serializers.CharField()
    tasks = SharedTaskSerializer(many=True)


class SharedPictureSerializer(serializers.Serializer[Any]):
    thumbnail = serializers.CharField()
    large = serializers.CharField()
    credit = serializers.CharField()
    licence = serializers.CharField()


class LinkView(FileView):
    authentication_classes = ()

    @cached_property
    def link(self) -> CampaignShare:
        return sharing.opened(self.kwargs["token"])


class Situation(LinkView):
    @extend_schema(parameters=[GroupingQuerySerializer], responses=SharedSituationSerializer)
    def get(self, request: Request, token: str) -> HttpResponseBase:
        """The tasks by name, each with its place and the chosen answers."""
        board = Board(self.link.campaign)
        version = f"{_recent_version(board)}{self.link.answers}"
        return polled(request, version, lambda by: self._described(board, by))

    def _described(self, board: Board, by: list[str] | None) -> Json:
        board.rows.sort(key=lambda row: progress.name_order(row.task))  # Urgency stays in the team.
        asked = sharing.shown_questions(self.link, board.questions)
        keys = [each.key for each in asked]
        tasks = [
            {
                "id": row.task.id,
                **{name: getattr(row.task, name) for name in ("reference", "title", "lat", "lon")},
                "progress": row.standing.stage,
                "summary": COVERAGE_GROUPS[row.standing.stage].label,
                "answers": {key: row.answers[key] for key in keys if key in row.answers},
            }
            for row in board.rows
        ]
        groups = grouped(board, map(Field.of, asked), asked, by)
        return {"summary": board.totals.summary, "tasks": tasks, **groups}


class Shapes(LinkView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, token: str) -> HttpResponse:
        """The `shape` of each task that has one, by its id."""
        return places_response(self.link.campaign, with_attributes=False)


class Pictures(LinkView):
    pagination_class = None
    filter_backends = ()

    @extend_schema(responses=SharedPictureSerializer(many=True))
    def get(self, request: Request, token: str, task_id: UUID) -> Response:
        """A task's approved photos, the picks first."""
        photos = sharing.shown_photos(self.link).filter(task=task_id)[:MAX_PICTURES]
        described = [_picture(token, each) for each in photos]
        return Response(described, headers={"Cache-Control": "private, no-cache"})


class Picture(LinkView):
    size = Rendition.THUMBNAIL

    @extend_schema(responses=JPEG)
    def get(self, request: Request, token: str, picture_id: UUID) -> HttpResponseBase:
        """An approved photo, with people blurred."""
        photo = get_object_or_404(sharing.shown_photos(self.link), pk=picture_id)
        return blurred_response(request, photo, self.size)


def _recent_version(board: Board) -> str:
    """Any number of people may poll a link, and a large campaign's version is slow to find."""
    campaign = board.campaign
    key = f"shared-version:{campaign.pk}:{translation.get_language()}"
    kept_s = campaign.tasks.count() // TASKS_PER_SECOND_KEPT
    return str(caches["local"].get_or_set(key, lambda: board.version, kept_s))


def _picture(token: str, photo: Photo) -> Json:
    sizes = ("thumbnail", "large")
    urls = {size: reverse(f"api-situation-{size}", args=[token, photo.pk]) for size in sizes}
    return urls | {
        "credit": photo.credited_as or "Anonymous",
        "licence": photo.get_licence_display(),
    }
