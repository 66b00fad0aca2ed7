"""A campaign's progress, task by task. Thousands of rows are too many for a serializer to write."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.crypto import salted_hmac
from django.utils.http import quote_etag
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.campaigns import board_serializers as shapes
from tasks_app.models import Campaign
from tasks_app.questions import Question
from tasks_app.services.campaigns import breakdowns
from tasks_app.services.campaigns.board import Board, Row, as_text
from tasks_app.services.campaigns.breakdowns import Breakdown, Field
from tasks_app.services.results import coverage, ring

Json = dict[str, Any]

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_answers = LocMemCache("boards", {"OPTIONS": {"MAX_ENTRIES": 16}})


class Progress(ActorView):
    @extend_schema(parameters=[shapes.GroupingQuerySerializer], responses=shapes.ProgressSerializer)
    def get(self, request: Request, campaign_id: str) -> HttpResponseBase:
        """Every task's coverage, counts and answers, the most urgent first, and their totals."""
        board = Board(self.campaign(Role.VIEWER))
        return polled(request, board.version, lambda by: _described(board, by))


class Places(ActorView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, campaign_id: str) -> HttpResponse:
        """The `shape` and `attributes` of each task that has either, by its id."""
        return places_response(self.campaign(Role.VIEWER), with_attributes=True)


class Drawings(ActorView):
    @extend_schema(parameters=[shapes.DrawingQuerySerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, campaign_id: str) -> Response:
        """For a few tasks, by id: each side's `ring_points` and its `outline` on the map."""
        tasks = self.campaign(Role.VIEWER).tasks
        wanted = validated(shapes.DrawingQuerySerializer, request.query_params)["task"]
        drawings = {
            str(task.pk): [
                {"ring_points": each.ring_points, "outline": each.outline}
                for each in coverage.before_any_photo(task.spec()).shapes
            ]
            for task in tasks.filter(pk__in=wanted)
        }
        return Response(drawings)


def polled(
    request: Request, version: str, describe: Callable[[list[str] | None], Json]
) -> HttpResponseBase:
    """Answers 304 while `version` stays. `describe` gets the query's `by`, if it has one."""
    by = validated(shapes.GroupingQuerySerializer, request.query_params).get("by")
    etag = quote_etag(salted_hmac("poll", f"{version}{by}").hexdigest())
    response = get_conditional_response(request, etag)
    if response is None:
        # Teammates share the latest answer. Few are kept, as each may be megabytes.
        key = salted_hmac("poll", f"{request.path}{by}").hexdigest()
        kept_etag, body = _answers.get(key, (None, b""))
        if kept_etag != etag:
            _answers.set(key, (etag, body := _as_json(describe(by)).encode()))
        response = HttpResponse(body, "application/json")
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response


def places_response(campaign: Campaign, *, with_attributes: bool) -> HttpResponse:
    """The stored JSON is passed on as text, since parsing and writing it would take far longer."""
    wanted = Q(shape__isnull=False) | (~Q(attributes={}) if with_attributes else Q())
    tasks = campaign.tasks.filter(wanted).order_by()
    places = (
        f'"{pk}":{{"shape":{shape or "null"},"attributes":{attributes if with_attributes else {}}}}'
        for pk, shape, attributes in tasks.values_list(
            "pk", as_text("shape"), as_text("attributes")
        )
    )
    headers = {"Cache-Control": "private, no-cache"}
    return HttpResponse(f"{{{','.join(places)}}}", "application/json", headers=headers)


def grouped(
    board: Board, fields: Iterable[Field], questions: Sequence[Question], by: list[str] | None
) -> Json:
    offered = {each.name: each for each in fields}
    if by is None:
        by = [grade.name] if (grade := breakdowns.grade_field(questions)) else []
    chosen = (offered[name] for name in dict.fromkeys(by) if name in offered)
    return {
        "groupings": [{"name": name, "title": each.label} for name, each in offered.items()],
        "breakdowns": [_breakdown(board.breakdown(each)) for each in chosen],
        "places_version": board.places_version,
    }


def _breakdown(found: Breakdown) -> Json:
    groups = [
        {"title": group.label, "colour": group.colour, "blank": group.is_blank, "count": count}
        for group, count in found.counts
    ]
    return {
        "name": found.field.name,
        "groups": groups,
        "rows": found.rows,
        "numbers": found.numbers,
    }


def _described(board: Board, by: list[str] | None) -> Json:
    points = (row.standing.covering.rings for row in board.rows if row.task.side_count is None)
    layouts = {(len(rings), len(rings[0])) for rings in points}
    is_closed = board.campaign.is_closed
    return {
        "totals": asdict(board.totals),
        "tasks": [_row(row, is_closed) for row in board.rows],
        "proposals": [
            {
                "title": each.title,
                "lat": each.lat,
                "lon": each.lon,
                "urgent": each.finding.is_urgent,
            }
            for each in board.proposals
        ],
        "ring_points": {"{}x{}".format(*each): ring.small_polygons(*each) for each in layouts},
        **grouped(board, board.fields.values(), board.questions, by),
    }


def _row(row: Row, is_campaign_closed: bool) -> Json:
    task, standing, covering = row.task, row.standing, row.standing.covering
    is_updating = task.has_backlog or task.revision > task.settled_revision
    return {
        "id": task.id,
        "reference": task.reference,
        "title": task.title,
        "lat": task.lat,
        "lon": task.lon,
        "priority": task.priority,
        "closed": task.is_closed or is_campaign_closed,
        "updating": is_updating,
        "failed": task.last_run_failed and not is_updating,
        "progress": standing.stage,
        "summary": covering.summary,
        "sideless": covering.sideless,
        "from_above": covering.from_above,
        "period": covering.period,
        "rings": covering.rings,
        "photos": standing.photos,
        "selected": standing.selected,
        "to_review": standing.to_review,
        "shaped": task.side_count is not None,
        "answers": row.answers,
        "flags": row.flags,
    }
