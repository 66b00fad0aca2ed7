"""Deciding on photos, sharing the results, and moderating volunteers."""

from uuid import UUID

from django.urls import reverse
from django.utils.html import format_html
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.parsers import BoundedJSONParser
from tasks_app.api.photo_serializers import UndoableReportSerializer
from tasks_app.api.results import serializers as shapes
from tasks_app.models import Task
from tasks_app.services.base import locks
from tasks_app.services.people import moderation
from tasks_app.services.photos import decisions
from tasks_app.services.results import audiences

EMBED = '<iframe src="{}" title="{}" width="100%" height="640" frameborder="0"></iframe>'


class ShareSerializer(shapes.ShareSerializer):
    embed = serializers.CharField(required=False, help_text="HTML that frames the page.")


class Decisions(ActorView):
    parser_classes = [BoundedJSONParser]  # In a form, an absent flag would read as false.

    @extend_schema(request=shapes.DecisionSerializer, responses=UndoableReportSerializer)
    def post(self, request: Request, task_id: UUID) -> Response:
        """Pin, exclude, let in, approve or hide photos, or name the reference photo."""
        task = self.task(Role.EDITOR)
        values = validated(shapes.DecisionSerializer, request.data)
        with locks.alone_in(task):
            report = decisions.decide_in(task, values.pop("ids"), values)
        return Response(UndoableReportSerializer(report).data)


class Share(ActorView):
    serializer_class = ShareSerializer

    def get(self, request: Request, task_id: UUID) -> Response:
        """The read-only link to the approved photos, or null."""
        return self._link(self.task(Role.EDITOR))

    @extend_schema(request=None)
    def post(self, request: Request, task_id: UUID) -> Response:
        """Make the link, unless there is one."""
        task = self.task(Role.EDITOR)
        audiences.share(task)
        return self._link(task)

    def delete(self, request: Request, task_id: UUID) -> Response:
        """Revoke the link for good."""
        audiences.stop_sharing(self.task(Role.EDITOR))
        return Response(status=204)

    def _link(self, task: Task) -> Response:
        if not task.share_token:
            return Response({"url": None})
        url, frame = (
            self.request.build_absolute_uri(reverse(name, args=[task.share_token]))
            for name in ("shared", "shared-embed")
        )
        return Response({"url": url, "embed": format_html(EMBED, frame, task.title)})


class Volunteers(ActorView):
    serializer_class = shapes.TaskVolunteersSerializer

    @extend_schema(operation_id="tasks_volunteers_list")
    def get(self, request: Request, task_id: UUID) -> Response:
        """Who has joined the task or sent photos to it."""
        found = moderation.volunteers_of(self.task(Role.VIEWER))
        return Response(self.get_serializer({"volunteers": found}).data)


class Block(ActorView):
    serializer_class = shapes.BlockSerializer
    parser_classes = [BoundedJSONParser]

    def put(self, request: Request, task_id: UUID, volunteer_id: UUID) -> Response:
        """Stop or allow a volunteer's uploads; across the campaign, if they joined by its link."""
        task = self.task(Role.EDITOR)
        values = validated(shapes.BlockSerializer, request.data)
        moderation.set_blocked(task, volunteer_id, values["is_blocked"])
        return Response(values)
