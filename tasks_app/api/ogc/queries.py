"""The query parameters of OGC API Features, and a few of our own."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime, time
from typing import Any

from django.utils.dateparse import parse_date
from rest_framework import serializers

from tasks_app.exports.live import GEOMETRIES, Box
from tasks_app.validators import check_year

DEFAULT_LIMIT, MAX_LIMIT = 1000, 5000
ALL_TIME = (datetime(1800, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC))
# These are repeated in every link.
CARRIED = ("key", "campaign", "geometry")


class LayersQuerySerializer(serializers.Serializer[Any]):
    campaign = serializers.UUIDField(required=False, help_text="Only this campaign.")
    geometry = serializers.ChoiceField(
        list(GEOMETRIES),
        required=False,
        help_text="Every task as its label point, or only the footprints, or only the lines.",
    )


class ItemsQuerySerializer(LayersQuerySerializer):
    limit = serializers.IntegerField(
        min_value=1, default=DEFAULT_LIMIT, help_text=f"More than {MAX_LIMIT:,} gives that many."
    )
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)
    bbox = serializers.CharField(required=False, help_text="West, south, east, north, in degrees.")
    datetime = serializers.CharField(
        required=False, help_text="When a photo was taken: a time, or two with `/` between them."
    )
    at = serializers.DateTimeField(
        required=False, validators=[check_year], help_text="From a `next` link; it keeps the order."
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, MAX_LIMIT)

    def validate_bbox(self, text: str) -> Box:
        try:
            numbers = [float(each) for each in text.split(",")]
            west, south, east, north = numbers[:2] + numbers[3:5] if len(numbers) == 6 else numbers
        except ValueError:
            raise serializers.ValidationError("Give west, south, east and north.") from None
        if not all(map(math.isfinite, numbers)) or south > north:
            raise serializers.ValidationError("Give finite numbers, with south before north.")
        return west, south, east, north

    def validate_datetime(self, text: str) -> tuple[Any, Any]:
        first, slash, last = text.partition("/")
        start, end = _moment(first, time.min), _moment(last if slash else first, time.max)
        if start and end and start > end:
            raise serializers.ValidationError("The start comes after the end.")
        return start or ALL_TIME[0], end or ALL_TIME[1]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A filter that was passed over would look as if it had matched everything."""
        sent: Mapping[str, object] = self.initial_data
        if unknown := sent.keys() - {*self.fields, "key", "f"}:
            known = ", ".join(self.fields)
            raise serializers.ValidationError({min(unknown): f"The parameters are {known}."})
        return attrs


def _moment(text: str, time_of_day: time) -> datetime | None:
    """None for an open end. A bare date takes in its whole day, in UTC."""
    if text in ("", ".."):
        return None
    try:
        day = parse_date(text)
    except ValueError:
        day = None
    given = datetime.combine(day, time_of_day).isoformat() if day else text
    moment: datetime = serializers.DateTimeField(validators=[check_year]).run_validation(given)
    return moment
