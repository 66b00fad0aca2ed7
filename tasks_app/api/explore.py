"""Public tasks, nearest first."""

from typing import Any

import numpy as np
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from selection.geo import east_north
from tasks_app.api.base import ActorView, validated
from tasks_app.api.guidance_serializers import PositionSerializer
from tasks_app.models import Task
from tasks_app.search import containing
from tasks_app.services.guiding.targets import wanting_photos
from tasks_app.services.results import coverage
from tasks_app.templatetags.drawings import coverage_ring

PAGE_SIZE = 20
DESCRIPTION_LENGTH = 200


class ExploreQuerySerializer(PositionSerializer):
    q = serializers.CharField(
        required=False, allow_blank=True, max_length=200, help_text="Part of the title."
    )
    offset = serializers.IntegerField(min_value=0, default=0)


class PublicTaskSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    title = serializers.CharField()
    description = serializers.CharField(allow_blank=True, help_text="Its beginning.")
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    distance_m = serializers.FloatField(allow_null=True)
    has_ended = serializers.BooleanField(help_text="Its time window is past.")
    is_urgent = serializers.BooleanField()
    is_simulated = serializers.BooleanField()
    summary = serializers.CharField()
    ring_svg = serializers.CharField(help_text="The sectors' coverage, drawn.")
    contribute_url = serializers.CharField()


class PublicTasksSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    results = PublicTaskSerializer(many=True)


class Explore(ActorView):
    pagination_class = None

    @extend_schema(parameters=[ExploreQuerySerializer], responses=PublicTasksSerializer)
    def get(self, request: Request) -> Response:
        """Open public tasks that have started: nearest to `lat` and `lon` first, else newest."""
        query = validated(ExploreQuerySerializer, request.query_params)
        tasks = wanting_photos().filter(containing("title", query.get("q", "")))
        rows = list(tasks.values_list("pk", "lat", "lon"))
        distances: list[float | None] = [None] * len(rows)
        order = list(range(len(rows)))
        if query["position"]:
            away_m = np.hypot(*east_north(query["position"], [row[1:] for row in rows]).T)
            distances, order = away_m.round().tolist(), away_m.argsort(kind="stable").tolist()
        end = query["offset"] + PAGE_SIZE
        page = {rows[at][0]: distances[at] for at in order[query["offset"] : end]}
        found = tasks.select_related("current_run").in_bulk(page)
        covered = coverage.of_tasks(found.values())
        cards = [_card(found[pk], covered[pk], away) for pk, away in page.items() if pk in found]
        following = replace_query_param(request.build_absolute_uri(), "offset", end)
        return Response(
            {
                "count": len(rows),
                "next": following if end < len(rows) else None,
                "results": cards,
            }
        )


def _card(task: Task, covered: coverage.Coverage, distance_m: float | None) -> dict[str, Any]:
    return {
        "id": task.pk,
        "title": task.title,
        "description": task.description[:DESCRIPTION_LENGTH],
        "lat": task.lat,
        "lon": task.lon,
        "distance_m": distance_m,
        "has_ended": bool(task.ends_at and task.ends_at < timezone.now()),
        "is_urgent": task.priority == Task.Priority.URGENT,
        "is_simulated": task.is_simulated,
        "summary": covered.summary,
        "ring_svg": coverage_ring(covered),
        "contribute_url": f"{task.get_absolute_url()}contribute/",
    }
