"""Findings: one person's answers about a task, at one time."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.findings.base import StatementSerializer, StatementView
from tasks_app.api.question_fields import AnswersField
from tasks_app.models import Finding
from tasks_app.questions import MAX_TEXT_LENGTH
from tasks_app.services.findings import recording, urgency


class ContentSerializer(StatementSerializer):
    answers = AnswersField(required=False)
    asked = serializers.DictField(
        read_only=True, help_text="Each answer's `label` and `kind`, as they were at the time."
    )
    lines = serializers.SerializerMethodField()
    note = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TEXT_LENGTH)
    urgent = serializers.BooleanField(source="is_urgent", required=False)
    team_alerted = serializers.SerializerMethodField()
    photos = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        max_length=recording.MAX_PHOTOS,
        help_text="The photos that show it. They may arrive later.",
    )

    def get_lines(self, finding: Finding) -> list[tuple[str, str]]:
        """Each question as it was asked, with its answer as text."""
        return finding.lines

    def get_team_alerted(self, finding: Finding) -> bool:
        """An e-mail about this urgent finding is on its way to the team."""
        return urgency.has_alerted(finding)


class FindingSerializer(ContentSerializer):
    task = serializers.UUIDField(source="task_id", read_only=True)
    seen = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        write_only=True,
        help_text="From an editor: the assessment's `seen`, in case photos have come since.",
    )
    handles = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        write_only=True,
        max_length=20_000,
        help_text="From an editor: the task's urgent findings, all of which are dealt with.",
    )
    ends_urgency = serializers.BooleanField(read_only=True)


class Findings(StatementView):
    serializer_class = FindingSerializer
    queryset = Finding.objects.none()

    def get_queryset(self) -> QuerySet[Finding]:
        findings = access.visible_findings(self.actor, self.task(Role.VOLUNTEER))
        return findings.select_related("volunteer__user")

    def get(self, request: Request, task_id: str) -> Response:
        """Who said what, and when. A volunteer gets only their own."""
        return self.list(request)

    @extend_schema(responses={200: FindingSerializer, 201: FindingSerializer})
    def post(self, request: Request, task_id: str) -> Response:
        """Answer the task's questions, add a note or raise `urgent`. 200 for an id that it has."""
        task = self.task(Role.ONLOOKER)
        access.require_contributor(self.actor, task)
        values = validated(FindingSerializer, request.data)
        envelope = self.envelope(task, values)
        finding, is_new = recording.record(task, envelope, recording.Content(**values))
        return Response(self.get_serializer(finding).data, status=201 if is_new else 200)


class FindingDetail(ActorView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, finding_id: str) -> Response:
        """Withdraw one's own finding or, as an editor, remove anyone's."""
        get_object_or_404(access.removable_findings(self.actor), pk=finding_id)
        recording.remove(Finding.objects.filter(pk=finding_id))
        return Response(status=204)
