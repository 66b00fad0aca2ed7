"""Reading, correcting and withdrawing photos."""

from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api import photo_serializers as shapes
from tasks_app.api.base import ActorView, validated
from tasks_app.api.intake import SendOriginal
from tasks_app.models import Photo
from tasks_app.models.photo import OUTCOME_LABELS
from tasks_app.services.base import locks
from tasks_app.services.photos import records, removal
from tasks_app.validators import check_year


class PhotoFilter(filters.FilterSet):  # type: ignore[misc]
    outcome = filters.MultipleChoiceFilter(choices=list(OUTCOME_LABELS.items()), distinct=False)
    cluster = filters.NumberFilter(min_value=0, max_value=1000)
    sector = filters.NumberFilter(min_value=0, max_value=1000)
    band = filters.NumberFilter(min_value=0, max_value=1000)
    volunteer = filters.UUIDFilter()
    sha256 = filters.CharFilter()
    unverified = filters.BooleanFilter()
    taken_after = filters.IsoDateTimeFilter("taken_at", "gte", validators=[check_year])
    taken_before = filters.IsoDateTimeFilter("taken_at", "lte", validators=[check_year])
    mine = filters.BooleanFilter(method="only_mine", help_text="Only the caller's own photos.")

    def only_mine(self, photos: QuerySet[Photo], name: str, wanted: bool) -> QuerySet[Photo]:
        senders = self.request.parser_context["view"].actor.senders
        return photos.filter(volunteer__in=senders) if wanted else photos


class PhotoList(ListModelMixin, SendOriginal):
    serializer_class = shapes.PhotoSerializer
    filterset_class = PhotoFilter
    queryset = Photo.objects.none()
    for_team = False

    def get_queryset(self) -> QuerySet[Photo]:
        scope = self.scope(Role.VOLUNTEER)
        self.for_team = access.role_in(self.actor, scope) >= Role.VIEWER
        photos = access.visible_photos(self.actor, scope).select_related("volunteer")
        return photos.prefetch_related("task").defer("from_file", "from_browser", "typed")

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "for_team": self.for_team}

    def get(self, request: Request, **ids: str) -> Response:
        """Every photo with its outcome and reason. A volunteer gets only their own."""
        return self.list(request)


class PhotoDetail(ActorView):
    serializer_class = shapes.PhotoSerializer

    def get(self, request: Request, photo_id: str) -> Response:
        """One photo's record, verdict and outcome."""
        photo = self.photo(Role.VOLUNTEER)
        for_team = access.photo_role(self.actor, photo) >= Role.VIEWER
        return Response(shapes.PhotoSerializer(photo, context={"for_team": for_team}).data)

    @extend_schema(request=shapes.CorrectionSerializer)
    def patch(self, request: Request, photo_id: str) -> Response:
        """Set the position, direction, height or time. The original is not touched."""
        photo = self.photo(Role.VOLUNTEER)
        access.require_photo_corrector(self.actor, photo)
        values = validated(shapes.CorrectionSerializer, request.data)
        with locks.alone_in(access.scope_of(photo)):
            records.correct(Photo.objects.filter(pk=photo.pk), values)
        return self.get(request, photo_id)

    def delete(self, request: Request, photo_id: str) -> Response:
        """Withdraw the photo: its record, its files and its features are deleted."""
        photo = self.photo(Role.VOLUNTEER)
        access.require_photo_editor(self.actor, photo)
        removal.remove_photos(Photo.objects.filter(pk=photo.pk))
        return Response(status=204)


class Corrections(ActorView):
    @extend_schema(
        request=shapes.BulkCorrectionSerializer, responses=shapes.UndoableReportSerializer
    )
    def post(self, request: Request, **ids: str) -> Response:
        """Correct many photos at once, or shift the clock of a whole card."""
        scope = self.scope(Role.VOLUNTEER)
        editable = access.editable_photos(self.actor, scope)
        values = validated(shapes.BulkCorrectionSerializer, request.data)
        wanted = set(values.pop("ids"))
        photos = editable.filter(pk__in=wanted)
        with locks.alone_in(scope):
            if photos.count() != len(wanted):
                raise NotFound(
                    "Some of those photos are not yours to correct; nothing was changed."
                )
            report = records.correct(photos, values)
        return Response(shapes.UndoableReportSerializer(report).data)
