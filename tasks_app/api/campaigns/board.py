"""A campaign's progress, task by task."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.sectors import SectorState
from tasks_app.access import Role
from tasks_app.api.base import ActorView
from tasks_app.models import Task
from tasks_app.services.campaigns.board import Board
from tasks_app.services.results import progress, ring


class TotalsSerializer(serializers.Serializer[Any]):
    tasks = serializers.IntegerField()
    empty = serializers.IntegerField(help_text="Tasks with no photo.")
    started = serializers.IntegerField(help_text="Tasks with photos, and sides still to cover.")
    covered = serializers.IntegerField()
    from_above = serializers.IntegerField(help_text="Covered tasks with only overhead photos.")
    summary = serializers.CharField(help_text="How many tasks are covered, in words.")
    sides = serializers.IntegerField()
    sides_covered = serializers.IntegerField()
    sides_missing = serializers.IntegerField()
    sides_weak = serializers.IntegerField(help_text="Sides with only unverified photos.")
    sides_summary = serializers.CharField(allow_blank=True)
    photos = serializers.IntegerField()
    selected = serializers.IntegerField()
    to_review = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Photos in the tray.")
    volunteers = serializers.IntegerField()


class TaskProgressSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    reference = serializers.CharField(allow_blank=True)
    title = serializers.CharField()
    lat = serializers.FloatField()
    lon = serializers.FloatField()
    priority = serializers.ChoiceField(Task.Priority.choices)
    closed = serializers.BooleanField(help_text="The task is closed, or its campaign.")
    updating = serializers.BooleanField(help_text="A run has yet to take in its latest photos.")
    failed = serializers.BooleanField(help_text="Its last run gave up.")
    progress = serializers.ChoiceField([each.value for each in progress.Stage])
    summary = serializers.CharField()
    sideless = serializers.BooleanField(
        help_text="Photos are selected, but all are from straight above or have no position."
    )
    from_above = serializers.BooleanField(help_text="Covered, with only overhead photos.")
    period = serializers.CharField(
        allow_null=True, help_text="In a running time series, the one period that `rings` counts."
    )
    rings = serializers.ListField(
        child=serializers.ListField(
            child=serializers.ChoiceField([each.value for each in SectorState])
        ),
        help_text="For each height band, the sectors clockwise from north.",
    )
    photos = serializers.IntegerField()
    selected = serializers.IntegerField()
    to_review = serializers.IntegerField(help_text="Photos that need review, or are unverified.")


class ProgressSerializer(serializers.Serializer[Any]):
    totals = TotalsSerializer()
    tasks = TaskProgressSerializer(many=True)
    ring_points = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="For each layout in use, such as `1x8` (bands by sectors), its SVG polygons.",
    )


class Progress(ActorView):
    serializer_class = ProgressSerializer

    def get(self, request: Request, campaign_id: str) -> HttpResponseBase:
        """Every task's coverage and counts, the most urgent first, and their totals."""
        board = Board(self.campaign(Role.VIEWER))
        etag = quote_etag(board.version)
        response = get_conditional_response(request, etag) or Response(_described(board))
        response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
        return response


def _described(board: Board) -> dict[str, Any]:
    rows, names = board.rows(), list(TaskProgressSerializer().fields)
    layouts = {(len(row.rings), len(row.rings[0])) for row in rows}
    return {
        "totals": asdict(progress.totals(board.campaign, rows)),
        # The serializer would take several times as long for thousands of rows.
        "tasks": [{name: getattr(row, name) for name in names} for row in rows],
        "ring_points": {"{}x{}".format(*each): ring.small_polygons(*each) for each in layouts},
    }
