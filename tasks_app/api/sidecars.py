"""Sidecars and GPX tracks, for photos that their sender has already sent."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.metadata.refusals import MAX_TRACK_BYTES
from tasks_app import access
from tasks_app.api.base import validated
from tasks_app.api.fields import JSONText
from tasks_app.api.intake import SenderView
from tasks_app.api.photo_serializers import MAX_PHOTOS_AT_ONCE, PhotoSerializer
from tasks_app.services.photos import sidecars


class SidecarsSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="Up to 100 XMP, Google Takeout or GPX files.",
    )
    name = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        required=False,
        help_text="Each file's path, where its photo was sent with one.",
    )
    photos = JSONText(
        required=False, help_text="A list of the photos' ids. Without it, all of the caller's."
    )
    only_if_near = serializers.BooleanField(
        default=False, help_text="Keep no position that lies far from every task."
    )

    def validate_photos(self, value: Any) -> list[UUID]:
        ids = serializers.ListField(child=serializers.UUIDField(), max_length=MAX_PHOTOS_AT_ONCE)
        return list(ids.run_validation(value))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        files = attrs["file"]
        attrs["name"] = attrs.get("name") or [each.name for each in files]
        if len(set(attrs["name"])) != len(files) or len(attrs["name"]) != len(files):
            raise serializers.ValidationError("Each file needs a name of its own.")
        if len(files) > 1 and sum(each.size for each in files) > MAX_TRACK_BYTES:
            raise serializers.ValidationError(f"Send at most {MAX_TRACK_BYTES >> 20} MB at once.")
        return attrs


class UnusedFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    cause = serializers.CharField()


class SidecarReportSerializer(serializers.Serializer[Any]):
    photos = PhotoSerializer(many=True, help_text="Those that the files gave values for.")
    unused = UnusedFileSerializer(many=True)


class SendSidecars(SenderView):
    @extend_schema(
        request={"multipart/form-data": SidecarsSerializer}, responses=SidecarReportSerializer
    )
    def post(self, request: Request, **ids: str) -> Response:
        """Give your own photos the values of their sidecars, or positions from a GPX track.

        Only those values are kept, not the files. Safe to repeat.
        """
        scope = self.destination()
        values = validated(SidecarsSerializer, request.data)
        files = dict(zip(values["name"], values["file"], strict=True))
        own = access.own_photos(self.actor, scope)
        report = sidecars.receive(
            scope, own, files, values.get("photos"), only_if_near=values["only_if_near"]
        )
        unused = [{"name": name, "cause": cause} for name, cause in report.unused.items()]
        return Response(SidecarReportSerializer({"photos": report.photos, "unused": unused}).data)
