"""Reading a task's results: as its team, at its public page, or by its shared link."""

from functools import cached_property
from math import ceil
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, reused, validated
from tasks_app.api.pictures import FileView, blurred_response
from tasks_app.api.results import serializers as shapes
from tasks_app.api.task_serializers import ShadingSerializer
from tasks_app.models import Photo
from tasks_app.services.base.files import Rendition
from tasks_app.services.guiding import spots
from tasks_app.services.results import audiences, feed, insights

EDGES_DRAWN = 4000  # More than this is a solid blot on any screen.


class AudienceView(ActorView):
    @cached_property
    def audience(self) -> audiences.Audience:
        if "token" in self.kwargs:
            return audiences.audience_of_link(self.kwargs["token"])
        audience = audiences.audience_of(self.actor, self.task(Role.ONLOOKER))
        if audience is None:
            raise PermissionDenied("This task does not publish its photos.")
        return audience

    def shown(self, photo_id: UUID) -> Photo:
        return get_object_or_404(self.audience.photos.select_related("volunteer"), pk=photo_id)


class Feed(AudienceView):
    serializer_class = shapes.FeedSerializer

    @extend_schema(parameters=[shapes.FeedQuerySerializer])
    def get(self, request: Request, **ids: str) -> Response:
        """The picks, the coverage and a table of the photos; with `since`, the changed rows.

        Outside the task's team it holds only the approved photos.
        """
        audience = self.audience
        since = validated(shapes.FeedQuerySerializer, request.query_params).get("since")
        found = feed.read(audience, feed.Cursor.parse(since) if since else None)
        answer = reused(self.serializer_class).to_representation(found)
        if audience.is_team and not since:
            answer["no_spot"] = spots.sides_with_no_spot(audience.task)
        return Response(answer, headers={"Cache-Control": "private, no-store"})


class PublishedPhoto(AudienceView):
    serializer_class = shapes.PublishedPhotoSerializer

    def get(self, request: Request, photo_id: UUID, **ids: str) -> Response:
        """One photo, as a shared or public page shows it."""
        context = {"audience": self.audience}
        return Response(self.serializer_class(self.shown(photo_id), context=context).data)


class Matches(AudienceView):
    serializer_class = shapes.MatchesSerializer

    def get(self, request: Request, photo_id: UUID, other_id: UUID, **ids: str) -> Response:
        """The verified matching points of two photos."""
        points = insights.matched_points(self.audience, self.shown(photo_id), self.shown(other_id))
        return Response({"points": points})


class MatchGraph(AudienceView):
    serializer_class = shapes.MatchGraphSerializer

    def get(self, request: Request, **ids: str) -> Response:
        """Which photos match. Past 4,000 edges, an even sample of them."""
        edges = insights.match_edges(self.audience)
        drawn = [
            {"a": a, "b": b, "strength": round(strength, 3), "same_view": same_view}
            for a, b, strength, same_view in edges[:: ceil(len(edges) / EDGES_DRAWN) or 1]
        ]
        return Response({"total": len(edges), "edges": drawn})


class History(AudienceView):
    serializer_class = shapes.HistorySerializer

    def get(self, request: Request, **ids: str) -> Response:
        """When each side was first covered, and each period's coverage in a time series."""
        times, shading = insights.times_covered(self.audience), reused(ShadingSerializer)
        covered = [{"at": at, "sides": count} for count, at in enumerate(times, 1)]
        periods = [
            {"period": period, "summary": found.headline, **shading.to_representation(found)}
            for period, found in insights.coverage_by_period(self.audience).items()
        ]
        return Response({"covered": covered, "periods": periods})


class SharedPicture(AudienceView, FileView):
    size = Rendition.THUMBNAIL

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, token: str, photo_id: UUID) -> HttpResponseBase:
        """An approved photo, with people blurred and no metadata."""
        return blurred_response(request, self.shown(photo_id), self.size)
