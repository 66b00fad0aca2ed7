"""What tasks ask of a volunteer besides photos, in a form that a phone can keep."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.sectors import compass_point
from tasks_app.access import tasks_in
from tasks_app.api.base import validated
from tasks_app.api.intake import SenderView
from tasks_app.models import Task
from tasks_app.questions import Kind, Question, read_questions
from tasks_app.services.findings.presets import PRESETS
from tasks_app.services.photos.references import reference_urls

MOST_TASKS = 80
PRESET_LABELS = {each.label for each in PRESETS.values()}


class BriefingQuerySerializer(serializers.Serializer[Any]):
    task = serializers.ListField(child=serializers.UUIDField(), max_length=MOST_TASKS, default=[])


class AskedChoiceSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(help_text="What an answer holds.")
    meaning = serializers.CharField(allow_blank=True)
    colour = serializers.CharField(allow_null=True)
    text = serializers.CharField(help_text="What to show.")


class AskedQuestionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    kind = serializers.CharField(help_text=", ".join(f"`{each}`" for each in Kind))
    text = serializers.CharField()
    hint = serializers.CharField(allow_blank=True)
    is_required = serializers.BooleanField()
    choices = AskedChoiceSerializer(many=True)


class TaskBriefingSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    form = serializers.IntegerField(help_text="Its place in `forms`.")
    facing = serializers.CharField(allow_null=True, help_text="A station's direction, in words.")
    reference_url = serializers.CharField(allow_null=True, help_text="A station's picture.")


class BriefingSerializer(serializers.Serializer[Any]):
    as_of = serializers.DateTimeField()
    forms = serializers.ListField(child=AskedQuestionSerializer(many=True))
    tasks = serializers.DictField(child=TaskBriefingSerializer(), help_text="By id.")


class Briefing(SenderView):
    pagination_class = None

    @extend_schema(parameters=[BriefingQuerySerializer], responses=BriefingSerializer)
    def get(self, request: Request, **ids: str) -> Response:
        """The questions and station pictures of the named tasks, in the reader's language."""
        scope, query = self.destination(), validated(BriefingQuerySerializer, request.query_params)
        return Response(briefing_on(list(tasks_in(scope).filter(pk__in=query["task"]))))


def briefing_on(tasks: Sequence[Task]) -> dict[str, Any]:
    """Most of a campaign's tasks have the same questions, so each form is given once."""
    references = reference_urls(tasks)
    forms: list[Any] = []
    for task in tasks:
        if task.questions not in forms:
            forms.append(task.questions)
    return {
        "as_of": timezone.now(),
        "forms": [[_asked(each) for each in read_questions(form)] for form in forms],
        "tasks": {
            str(task.pk): {
                "title": task.title,
                "form": forms.index(task.questions),
                "facing": task.station and gettext(compass_point(task.station["heading_deg"])),
                "reference_url": references.get(task.pk),
            }
            for task in tasks
        },
    }


def _asked(question: Question) -> dict[str, Any]:
    """A preset's wording is in the catalogues. A requester's own stays as they typed it."""
    worded = gettext if question.label in PRESET_LABELS else str
    choices = [
        {
            "value": choice,
            "text": worded(choice),
            "meaning": worded(question.meanings.get(choice, "")),
            "colour": question.colours.get(choice),
        }
        for choice in question.choices
    ]
    return {
        "key": question.key,
        "kind": question.kind,
        "text": worded(question.label),
        "hint": worded(question.hint),
        "is_required": question.required,
        "choices": choices,
    }
