"""The shapes of the board's answers, for the API's schema."""

from typing import Any

from rest_framework import serializers

from selection.sectors import SectorState
from tasks_app.models import Task
from tasks_app.services.results import progress

MAX_FIELDS = 20
MAX_DRAWN = 100


class TotalsSerializer(serializers.Serializer[Any]):
    tasks = serializers.IntegerField()
    empty = serializers.IntegerField(help_text="Tasks with sides to cover, and no photo.")
    started = serializers.IntegerField(help_text="Tasks with photos, and sides still to cover.")
    covered = serializers.IntegerField()
    not_needed = serializers.IntegerField(help_text="Other tasks, with no side to photograph.")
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
        help_text="For each height band, the state of each side.",
    )
    photos = serializers.IntegerField()
    selected = serializers.IntegerField()
    to_review = serializers.IntegerField(help_text="Photos that need review, or are unverified.")
    shaped = serializers.BooleanField(help_text="It has a shape or a station: see `sides/`.")
    answers = serializers.DictField(help_text="The current answers, by their keys.")
    flags = serializers.ListField(
        child=serializers.ChoiceField(["urgent", "changed", "graded", "disputed", "regrade"]),
        help_text="`changed`: its photos show a change. `regrade`: new picks since its grade.",
    )


class FieldSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="`answer:KEY` or `attribute:NAME`.")
    title = serializers.CharField()


class GroupSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    colour = serializers.CharField()
    blank = serializers.BooleanField(help_text="It holds the tasks that have no value.")
    count = serializers.IntegerField()


class BreakdownSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    groups = GroupSerializer(many=True)
    rows = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="For each of `tasks`, its places in `groups`.",
    )
    numbers = serializers.ListField(child=serializers.FloatField(allow_null=True), allow_null=True)


class WaitingPlaceSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(allow_blank=True)
    lat = serializers.FloatField(allow_null=True)
    lon = serializers.FloatField(allow_null=True)
    urgent = serializers.BooleanField()


class GroupedSerializer(serializers.Serializer[Any]):
    groupings = FieldSerializer(many=True, help_text="What `by` can name.")
    breakdowns = BreakdownSerializer(many=True, help_text="One for each `by` that there is.")
    places_version = serializers.CharField(help_text="When it changes, so does `places/`.")


class ProgressSerializer(GroupedSerializer):
    totals = TotalsSerializer()
    tasks = TaskProgressSerializer(many=True)
    proposals = WaitingPlaceSerializer(many=True, help_text="Places that wait for an editor.")
    ring_points = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="For each layout of a point, such as `1x8` (bands by sectors), its SVG polygons.",
    )


class GroupingQuerySerializer(serializers.Serializer[Any]):
    by = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        required=False,
        max_length=MAX_FIELDS,
        help_text="Answers or attributes to group the tasks by. Without it, their grade.",
    )


class DrawingQuerySerializer(serializers.Serializer[Any]):
    task = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_DRAWN, default=list)
