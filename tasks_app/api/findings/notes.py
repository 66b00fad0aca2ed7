"""Notes on photos. One with `x` and `y` marks a spot."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.fields import Number
from tasks_app.api.findings.base import StatementSerializer, StatementView
from tasks_app.models import PhotoNote
from tasks_app.questions import MAX_TEXT_LENGTH
from tasks_app.services.findings import notes

SHARE: dict[str, Any] = {"min_value": 0, "max_value": 1, "required": False, "allow_null": True}


class PhotoNoteSerializer(StatementSerializer):
    photo = serializers.UUIDField(source="photo_id", help_text="It may arrive later.")
    text = serializers.CharField(max_length=MAX_TEXT_LENGTH)
    x = Number(**SHARE, help_text="From 0 at the upright picture's left to 1 at its right.")
    y = Number(**SHARE, help_text="From 0 at its top to 1 at its bottom.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs.get("x") is None) != (attrs.get("y") is None):
            raise serializers.ValidationError("A mark needs both x and y.")
        return attrs


class Notes(StatementView):
    serializer_class = PhotoNoteSerializer
    queryset = PhotoNote.objects.none()

    def get_queryset(self) -> QuerySet[PhotoNote]:
        visible = access.visible_notes(self.actor, self.scope(Role.VOLUNTEER))
        return visible.select_related("volunteer__user")

    def get(self, request: Request, **ids: str) -> Response:
        """The notes on photos that have arrived. A volunteer gets only their own."""
        return self.list(request)

    @extend_schema(responses={200: PhotoNoteSerializer, 201: PhotoNoteSerializer})
    def post(self, request: Request, **ids: str) -> Response:
        """Add a note to one's own photo or, as an editor, to any. 200 for an id that it has."""
        scope = self.destination()
        values = validated(PhotoNoteSerializer, request.data)
        access.require_annotator(self.actor, scope, values["photo_id"])
        envelope = self.envelope(scope, values)
        note, is_new = notes.add(scope, envelope, notes.Content(**values))
        return Response(self.get_serializer(note).data, status=201 if is_new else 200)


class NoteDetail(ActorView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, note_id: str) -> Response:
        """Withdraw one's own note or, as an editor, remove anyone's."""
        get_object_or_404(access.removable_notes(self.actor), pk=note_id).delete()
        return Response(status=204)
