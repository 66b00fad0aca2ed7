import math
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from rest_framework import serializers

from tasks_app import access
from tasks_app.models import Task
from tasks_app.validators import check_year


class Number(serializers.FloatField):
    """NaN would pass every range check."""

    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if isinstance(data, bool) or not math.isfinite(value):
            self.fail("invalid")
        return value


class Moment(serializers.DateTimeField):
    """Keeps the offset that was given. A time with none is left for its place's zone to settle."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        check_year(moment)
        return moment


class JSONText(serializers.JSONField):
    """JSON in a form's field does not pass the parser that bounds a body's depth."""

    def to_internal_value(self, data: Any) -> Any:
        try:
            return super().to_internal_value(data)
        except RecursionError:
            self.fail("invalid")


class PlainList(serializers.ListField):
    """Sent as it is, since a field's work on each of many thousand values would be slow."""

    def to_representation(self, data: Any) -> Any:
        return data


class JoinUrlMixin(serializers.Serializer[Any]):
    join_url = serializers.SerializerMethodField()

    def get_join_url(self, scope: access.Scope) -> str | None:
        """Null for a viewer, who could otherwise let anyone in."""
        campaign_id = scope.campaign_id if isinstance(scope, Task) else scope.pk
        if campaign_id and campaign_id not in self._editable_campaigns:
            return None
        return str(self.context["request"].build_absolute_uri(scope.join_path))

    @cached_property
    def _editable_campaigns(self) -> set[UUID]:
        campaigns = access.team_campaigns(self.context["view"].actor, access.Role.EDITOR)
        return set(campaigns.values_list("pk", flat=True))
