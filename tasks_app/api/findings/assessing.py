"""What the assessing screen shows."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, reused, validated
from tasks_app.api.fields import PlainList
from tasks_app.api.findings.findings import FindingSerializer
from tasks_app.api.findings.notes import PhotoNoteSerializer
from tasks_app.api.photo_serializers import LocalTime
from tasks_app.api.question_fields import QuestionField
from tasks_app.api.task_serializers import CoverageSerializer
from tasks_app.services.findings import assessing
from tasks_app.services.findings.assessing import Need, View
from tasks_app.services.results.progress import task_name
from tasks_app.templatetags.attributes import attribute_rows

NEEDS = f"One of {', '.join(Need)}."


class QueueQuerySerializer(serializers.Serializer[Any]):
    view = serializers.ChoiceField([each.value for each in View], default=View.WAITING.value)


class AssessingQueueSerializer(serializers.Serializer[Any]):
    tasks = PlainList(
        child=serializers.ListField(child=serializers.CharField()),
        help_text=f"Each is an id, a name and a need. {NEEDS}",
    )
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="By view.")


class OpinionSerializer(serializers.Serializer[assessing.Opinion]):
    answer = serializers.JSONField()
    text = serializers.CharField()
    authors = serializers.ListField(child=serializers.CharField())
    is_current = serializers.BooleanField(help_text="It is the task's current answer.")


class TallySerializer(serializers.Serializer[assessing.Tally]):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    question = QuestionField(source="question.to_json", allow_null=True)
    current = serializers.JSONField(allow_null=True)
    graded = serializers.BooleanField(source="is_graded", help_text="`current` is an editor's.")
    disputed = serializers.BooleanField(source="is_disputed")
    opinions = OpinionSerializer(many=True, help_text="Each person's last word.")


class TakenAt(LocalTime):
    def get_attribute(self, instance: Any) -> Any:
        return super().get_attribute(instance.photo)


class EvidenceSerializer(serializers.Serializer[assessing.Evidence]):
    id = serializers.UUIDField(source="photo.pk")
    file = serializers.CharField(source="photo.file")
    credit = serializers.CharField(source="photo.credited_as", allow_blank=True)
    taken_at = TakenAt(allow_null=True)
    lat = serializers.FloatField(source="photo.lat", allow_null=True)
    lon = serializers.FloatField(source="photo.lon", allow_null=True)
    width_px = serializers.IntegerField(source="photo.width_px", allow_null=True)
    height_px = serializers.IntegerField(source="photo.height_px", allow_null=True)
    side = serializers.IntegerField(allow_null=True, help_text="Its place in `coverage.sectors`.")
    is_pick = serializers.BooleanField()
    is_new = serializers.BooleanField(help_text="It came after the latest grade.")
    notes = PhotoNoteSerializer(many=True)


class DossierSerializer(serializers.Serializer[assessing.Dossier]):
    id = serializers.UUIDField(source="task.pk")
    name = serializers.SerializerMethodField()
    description = serializers.CharField(source="task.description", allow_blank=True)
    attributes = serializers.SerializerMethodField()
    need = serializers.CharField(help_text=NEEDS)
    answers = serializers.DictField(help_text="By key: an editor's, or else the latest.")
    seen = PlainList(child=serializers.UUIDField(), help_text="Its usable photos, for a grade.")
    coverage = CoverageSerializer()
    photos = EvidenceSerializer(many=True)
    tallies = TallySerializer(many=True)
    urgent = FindingSerializer(many=True, help_text="Those that no editor has handled.")
    findings = FindingSerializer(many=True, help_text="The latest 200, the latest first.")

    def get_attributes(self, dossier: assessing.Dossier) -> list[tuple[str, str]]:
        """Each name, with its value as text."""
        return attribute_rows(dossier.task.attributes)

    def get_name(self, dossier: assessing.Dossier) -> str:
        return task_name(dossier.task)


class Queue(ActorView):
    @extend_schema(parameters=[QueueQuerySerializer], responses=AssessingQueueSerializer)
    def get(self, request: Request, campaign_id: str) -> Response:
        """The tasks to assess: the urgent, the ungraded, and those whose photos changed."""
        entries = assessing.queue(self.campaign(Role.VIEWER).tasks.all())
        view = View(validated(QueueQuerySerializer, request.query_params)["view"])
        views = {each: [entry for entry in entries if entry.is_in(each)] for each in View}
        return Response(
            {
                "tasks": [(each.id, each.name, each.need) for each in views[view]],
                "counts": {name: len(listed) for name, listed in views.items()},
            }
        )


class TaskAssessment(ActorView):
    serializer_class = DossierSerializer

    def get(self, request: Request, task_id: str) -> Response:
        """The task's current answers, who said what, and the photos that show it."""
        dossier = assessing.dossier(self.task(Role.VIEWER))
        return Response(reused(DossierSerializer).to_representation(dossier))
