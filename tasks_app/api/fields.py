import math
from datetime import datetime
from typing import Any

from rest_framework import serializers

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
