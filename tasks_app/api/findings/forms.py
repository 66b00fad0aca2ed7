"""The form of a task or a campaign, and reading one from an XLSForm."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.tables.files import TableError, read_content
from tasks_app.access import Role, Scope
from tasks_app.api.base import ActorView, validated
from tasks_app.api.photo_serializers import FileSerializer
from tasks_app.api.question_fields import QuestionField
from tasks_app.errors import Refusal
from tasks_app.models import Campaign
from tasks_app.questions import MAX_QUESTIONS, fault_of
from tasks_app.services.campaigns import questions
from tasks_app.services.findings import forms, xlsform
from tasks_app.services.findings.presets import PRESETS


class PresetSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    question = QuestionField()


class FormSerializer(serializers.Serializer[Any]):
    questions = serializers.ListField(child=QuestionField())
    retired = serializers.ListField(
        child=QuestionField(), help_text="Taken out of the form. Their answers stay."
    )
    tasks_with_their_own = serializers.IntegerField()
    presets = PresetSerializer(many=True)


class FormChangeSerializer(serializers.Serializer[Any]):
    questions = serializers.ListField(
        child=serializers.DictField(),
        max_length=MAX_QUESTIONS,
        help_text="One with no `key`, or whose `kind` has changed, gets a key that was never used.",
    )
    replaces = serializers.ListField(
        child=serializers.DictField(),
        required=False,
        help_text="The questions that were being edited. 409 if they have changed since.",
    )
    renamed = serializers.DictField(
        child=serializers.DictField(child=serializers.CharField(trim_whitespace=False)),
        required=False,
        help_text="By key, the new name of each old choice. Earlier answers then count under it.",
    )
    everywhere = serializers.BooleanField(
        default=False, help_text="Also for a campaign's tasks that have a form of their own."
    )

    def validate_questions(self, drafts: forms.StoredForm) -> forms.StoredForm:
        for number, draft in enumerate(drafts, 1):
            if fault := fault_of(draft | {"key": draft.get("key") or "new"}):
                raise serializers.ValidationError(f"Question {number}: {fault}.")
        return drafts


class ImportedFormSerializer(serializers.Serializer[Any]):
    questions = serializers.ListField(child=QuestionField())
    left_out = serializers.ListField(child=serializers.CharField())


class Form(ActorView):
    serializer_class = FormSerializer

    def get(self, request: Request, **ids: str) -> Response:
        """The questions, those that were taken out, and the presets."""
        return _described(self.scope(Role.VIEWER))

    @extend_schema(request=FormChangeSerializer)
    def put(self, request: Request, **ids: str) -> Response:
        """Replace the questions. A campaign's tasks follow, unless they have their own."""
        scope, values = self.scope(Role.EDITOR), validated(FormChangeSerializer, request.data)
        return _described(questions.save(scope, values.pop("questions"), **values))


class ReadXlsForm(ActorView):
    @extend_schema(
        request={"multipart/form-data": FileSerializer}, responses=ImportedFormSerializer
    )
    def post(self, request: Request, **ids: str) -> Response:
        """The questions of an XLSForm, and what it leaves out. Nothing is saved."""
        self.scope(Role.EDITOR)
        try:
            imported = xlsform.read(read_content(validated(FileSerializer, request.data)["file"]))
        except TableError as error:
            raise Refusal(f"{error}.", "unreadable") from error
        found = [each.to_json() for each in imported.questions]
        return Response({"questions": found, "left_out": imported.left_out})


def _described(scope: Scope) -> Response:
    others = forms.forms_of_their_own(scope) if isinstance(scope, Campaign) else []
    return Response(
        {
            "questions": forms.own_form(scope),
            "retired": [each.to_json() for each in forms.retired_questions(scope)],
            "tasks_with_their_own": sum(each.count for each in others),
            "presets": [
                {"title": title, "question": each.to_json()} for title, each in PRESETS.items()
            ],
        }
    )
