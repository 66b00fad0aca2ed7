import math
from datetime import datetime
from typing import Any

from rest_framework import serializers

YEARS = range(1826, 2200)  # From the first photograph on.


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
        if moment.year not in YEARS:
            raise serializers.ValidationError(f"The year {moment.year} cannot be right.")
        return moment
