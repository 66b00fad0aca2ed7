"""A volunteer's own photos, with advice, in a form that is cheap to ask for again and again."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.paging import Paging
from tasks_app.api.photo_serializers import PhotoSerializer
from tasks_app.models import Photo, Task
from tasks_app.services.guiding import advice
from tasks_app.services.results.feed import LATE_COMMIT


class AdviceSerializer(serializers.Serializer[Any]):
    tone = serializers.CharField(allow_blank=True, help_text="`good`, `warn`, `bad` or empty.")
    badge = serializers.CharField()
    text = serializers.CharField()
    is_about_picture = serializers.BooleanField(help_text="No correction of its record would help.")


class MyPhotoSerializer(PhotoSerializer):
    advice = serializers.SerializerMethodField()
    task_title = serializers.SerializerMethodField()
    licence_name = serializers.CharField(source="get_licence_display", read_only=True)

    class Meta(PhotoSerializer.Meta):
        fields = [*PhotoSerializer.Meta.fields, "advice", "task_title", "licence_name"]

    @extend_schema_field(AdviceSerializer)
    def get_advice(self, photo: Photo) -> dict[str, Any]:
        is_first = photo.pk in self.context["firsts"]
        return vars(advice.advice_on(photo, self.get_verdict(photo), is_first))

    def get_task_title(self, photo: Photo) -> str | None:
        """In a campaign, the task that the photo was sorted into."""
        return photo.task.title if photo.task and self.context["in_campaign"] else None


class MyPhotosQuerySerializer(serializers.Serializer[Any]):
    changed_after = serializers.DateTimeField(required=False, help_text="An earlier `as_of`.")
    cursor = serializers.CharField(required=False)


class MyPhotosSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = MyPhotoSerializer(many=True)
    total = serializers.IntegerField(help_text="All their photos, changed or not.")
    as_of = serializers.DateTimeField()
    blocked = serializers.BooleanField(help_text="They can only see and withdraw what they sent.")


class MyPhotos(ActorView):
    pagination_class = None

    @extend_schema(parameters=[MyPhotosQuerySerializer], responses=MyPhotosSerializer)
    def get(self, request: Request, **ids: str) -> Response:
        """The caller's own photos, each with advice such as "First photo of the north side"."""
        scope, as_of = self.scope(Role.VOLUNTEER), timezone.now() - LATE_COMMIT
        query = validated(MyPhotosQuerySerializer, request.query_params)
        mine = access.own_photos(self.actor, scope)
        wanted = mine.select_related("volunteer").prefetch_related("task")
        if "changed_after" in query:
            wanted = wanted.filter(changed_at__gt=query["changed_after"])
        paging = Paging()
        page = paging.paginate_queryset(wanted.defer("from_file", "from_browser"), request) or []
        context = {
            "firsts": advice.firsts_of_their_sides(page),
            "in_campaign": not isinstance(scope, Task),
        }
        answer = {"next": paging.get_next_link(), "results": page, "as_of": as_of}
        standing = {"total": mine.count(), "blocked": access.is_blocked(self.actor, scope)}
        return Response(MyPhotosSerializer(answer | standing, context=context).data)
