"""What the calls that take a finding, a note or a place share."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from rest_framework import serializers
from rest_framework.mixins import ListModelMixin

from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.api.fields import Moment
from tasks_app.api.intake import SenderView
from tasks_app.api.parsers import BoundedJSONParser
from tasks_app.services.findings.statements import Envelope
from tasks_app.services.people import volunteers


class StatementSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(required=False, help_text="Make one, so that a retry is safe.")
    made_at = Moment(required=False, help_text="When it was said, if not now. UTC with no offset.")
    author = serializers.CharField(read_only=True)
    by_team = serializers.BooleanField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)

    def validate_made_at(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


class StatementView(ListModelMixin, SenderView):
    parser_classes = [BoundedJSONParser]  # A form's `answers` would be dropped in silence.

    def envelope(self, scope: Scope, values: dict[str, Any]) -> Envelope:
        """Takes its own fields out of `values`."""
        return Envelope(
            volunteers.volunteer_for(self.actor),
            by_team=access.role_in(self.actor, scope) >= Role.EDITOR,
            id=values.pop("id", None) or uuid4(),
            made_at=values.pop("made_at", None),
            device_id=self.actor.device.pk if self.actor.device else None,
        )
