"""Blurred copies: seeing them, and drawing or lifting their regions."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from selection.blur import Region
from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.fields import Number
from tasks_app.api.parsers import BoundedJSONParser
from tasks_app.api.pictures import JPEG, FileView, blurred_response
from tasks_app.errors import Refusal
from tasks_app.models import Photo
from tasks_app.models.photo import BlurState
from tasks_app.services.base import files
from tasks_app.services.photos import blurring, references

Shape = serializers.Serializer[Any]


class RegionSerializer(Shape):
    id = serializers.CharField()
    outline = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="x and y, as fractions of the upright photo.",
    )
    is_drawn = serializers.BooleanField()
    is_lifted = serializers.BooleanField()


class BlurSerializer(Shape):
    blur_state = serializers.ChoiceField(BlurState.choices)
    regions = RegionSerializer(many=True)
    url = serializers.SerializerMethodField()

    def get_url(self, photo: Photo) -> str | None:
        """The blurred copy. Null while the photo waits for a person."""
        if photo.blur_state == BlurState.WAITING:
            return None
        return f"{reverse('api-blurred-large', args=[photo.pk])}?v={files.blurred_version(photo)}"


class BoxField(serializers.ListField):
    child = Number(min_value=0, max_value=1)

    def to_internal_value(self, data: Any) -> Any:
        box = [round(each, 4) for each in super().to_internal_value(data)]
        if len(box) != 4 or box[0] >= box[2] or box[1] >= box[3]:
            raise serializers.ValidationError("A box is [left, top, right, bottom], with an area.")
        return Region.drawn(*box)


class BlurChangeSerializer(Shape):
    draw = serializers.ListField(
        child=BoxField(),
        required=False,
        max_length=blurring.MAX_DRAWN_REGIONS,
        help_text="Boxes to blur: left, top, right and bottom, as fractions of the upright photo.",
    )
    lift = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Ids of regions to leave sharp."
    )
    restore = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Ids of regions to blur again."
    )
    is_checked = serializers.BooleanField(
        required=False, help_text="A person has seen that the regions hide everyone."
    )


class Blur(ActorView):
    serializer_class = BlurSerializer
    parser_classes = [BoundedJSONParser]

    def get(self, request: Request, photo_id: UUID) -> Response:
        """What is blurred in the photo's public copy. The first call looks for people."""
        return Response(BlurSerializer(self._searched(Role.VIEWER)).data)

    @extend_schema(request=BlurChangeSerializer)
    def patch(self, request: Request, photo_id: UUID) -> Response:
        """Draw, lift or restore regions, or say that a waiting photo has been checked."""
        photo = self._searched(Role.EDITOR)
        blurring.edit(photo, **validated(BlurChangeSerializer, request.data))
        return Response(BlurSerializer(photo).data)

    def _searched(self, needed: Role) -> Photo:
        photo = self.photo(needed)
        try:
            blurring.find_people(photo)
        except blurring.CannotBlur as error:
            raise Refusal(str(error), "no_picture", 409) from error
        return photo


class BlurredPicture(FileView):
    size = files.Rendition.THUMBNAIL

    @extend_schema(responses=JPEG)
    def get(self, request: Request, photo_id: UUID) -> HttpResponseBase:
        """A photo with people blurred: any, for its team, and a published one for anybody."""
        photo = self.photo(Role.ONLOOKER)
        # Looking for people is costly, so a sender cannot ask for it on unapproved photos.
        if access.photo_role(self.actor, photo) is Role.VOLUNTEER and not photo.is_approved:
            raise Http404
        return blurred_response(request, photo, self.size)


class Reference(FileView):
    @extend_schema(responses=JPEG)
    def get(self, request: Request, station_id: UUID) -> HttpResponseBase:
        """A station's reference picture, with people blurred."""
        station = access.get_task(self.actor, station_id, Role.VOLUNTEER)
        photo = get_object_or_404(references.references_of([station]))
        return blurred_response(request, photo, files.Rendition.REFERENCE)
