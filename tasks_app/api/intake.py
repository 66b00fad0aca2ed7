"""Joining a task, and sending a photo: whole, or as a record, a preview and then the original."""

from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role, Scope
from tasks_app.api import photo_serializers as shapes
from tasks_app.api.base import ActorView, reused, validated
from tasks_app.api.throttles import CallerThrottle, JoinThrottle
from tasks_app.errors import Refusal
from tasks_app.identity import VOLUNTEER_COOKIE
from tasks_app.models import Photo, Task
from tasks_app.models.volunteer import NICKNAME_LENGTH
from tasks_app.services.people import volunteers
from tasks_app.services.photos import intake, tray

COOKIE_LIFE = timedelta(days=400)  # The longest that browsers keep one.
RECEIPTS = {200: shapes.ReceiptSerializer, 201: shapes.ReceiptSerializer}


class JoinSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(required=False, help_text="The last part of a join link.")
    task = serializers.UUIDField(required=False, help_text="A public task needs no link.")
    campaign = serializers.UUIDField(required=False, help_text="For those already in it.")
    nickname = serializers.CharField(required=False, allow_blank=True, max_length=NICKNAME_LENGTH)
    agrees = serializers.BooleanField(required=False, help_text="They have seen the licence.")


class JoinedSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(["task", "campaign"])
    id = serializers.UUIDField()
    title = serializers.CharField()
    licence = serializers.CharField()
    closed = serializers.BooleanField()
    api_url = serializers.CharField(help_text="Under it are `photos/`, `records/` and `uploads/`.")
    volunteer = serializers.UUIDField()
    nickname = serializers.CharField(allow_blank=True)
    agreed = serializers.BooleanField()
    blocked = serializers.BooleanField(help_text="They can only see and withdraw what they sent.")
    key = serializers.CharField(allow_null=True, help_text="Given once, to a new volunteer.")


class Join(ActorView):
    throttle_classes = [CallerThrottle, JoinThrottle]

    @extend_schema(request=JoinSerializer, responses=JoinedSerializer)
    def post(self, request: Request) -> Response:
        """Join a task or a campaign, with no account. Safe to repeat."""
        values = validated(JoinSerializer, request.data)
        scope = self._scope_named(values)
        participation, key = volunteers.join(self.actor, scope)
        volunteer = participation.volunteer
        joined = replace(self.actor, volunteer=volunteer)
        if values.get("nickname", volunteer.nickname) != volunteer.nickname:
            volunteers.rename(volunteer, values["nickname"], access.creditable_photos(joined))
        if values.get("agrees"):
            volunteers.agree(participation, scope)
        kind = "task" if isinstance(scope, Task) else "campaign"
        response = Response(
            {
                "kind": kind,
                "id": scope.pk,
                "title": scope.title,
                "licence": scope.licence,
                "closed": bool(scope.closed_since),
                "api_url": f"/api/v1/{kind}s/{scope.pk}/",
                "volunteer": volunteer.pk,
                "nickname": volunteer.nickname,
                "agreed": participation.agreed_licence == scope.licence,
                "blocked": access.is_blocked(joined, scope),
                "key": key,
            }
        )
        if key:
            secure = request.is_secure()
            response.set_cookie(
                VOLUNTEER_COOKIE, key, COOKIE_LIFE, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    def _scope_named(self, values: dict[str, Any]) -> Scope:
        if "token" in values:
            if scope := volunteers.scope_with_token(values["token"]):
                return scope
            raise Http404(_("This link is not valid any more. Ask the requester for a new one."))
        if "task" in values:
            return access.get_task_to_join(self.actor, values["task"])
        if "campaign" in values:
            return access.get_campaign_to_join(self.actor, values["campaign"])
        raise Refusal("Give a join link's `token`, or a public `task`.", "invalid")


class SenderView(ActorView):
    def destination(self) -> Scope:
        scope = self.scope(Role.ONLOOKER)
        access.require_contributor(self.actor, scope)
        return scope

    def own_photo(self) -> Photo:
        photo = self.photo(Role.VOLUNTEER)
        if not access.is_own_photo(self.actor, photo):
            raise PermissionDenied
        access.require_contributor(self.actor, photo.campaign or access.scope_of(photo))
        return photo

    def submission(self, scope: Scope, values: dict[str, Any], name: str) -> intake.Submission:
        return intake.Submission(
            scope,
            volunteers.volunteer_for(self.actor),
            values.get("name", name),
            values.get("id") or uuid4(),
            values.get("browser", {}),
            by_team=access.role_in(self.actor, scope) >= Role.EDITOR,
            continues=values.get("continues", False),
            device_id=self.actor.device.pk if self.actor.device else None,
            only_if_near=values.get("only_if_near", False),
        )

    def receipt(self, receipt: intake.Receipt) -> Response:
        # A user's first photo has only just made them a volunteer.
        sender = replace(self.actor, volunteer=volunteers.volunteer_for(self.actor))
        role = access.photo_role(sender, receipt.photo)
        if role < Role.VOLUNTEER:
            return Response({"duplicate": True, "detail": _("The task already has this photo.")})
        serializer = reused(shapes.PhotoSerializer, for_team=role >= Role.VIEWER)
        row = serializer.to_representation(receipt.photo)
        return Response({**row, "duplicate": not receipt.is_new}, 201 if receipt.is_new else 200)


class SendOriginal(SenderView):
    @extend_schema(request={"multipart/form-data": shapes.OriginalSerializer}, responses=RECEIPTS)
    def post(self, request: Request, **ids: str) -> Response:
        """Send one photo. 201 once it is safely stored; 200 for bytes that are there already."""
        scope = self.destination()
        values = validated(shapes.OriginalSerializer, request.data)
        submission = self.submission(scope, values, values["file"].name)
        return self.receipt(intake.receive_original(submission, values["file"]))


class SendRecord(SenderView):
    @extend_schema(request={"multipart/form-data": shapes.RecordSerializer}, responses=RECEIPTS)
    def post(self, request: Request, **ids: str) -> Response:
        """Get Stage I's verdict from a file's leading bytes, before any pixels travel.

        422 with the code `send_original` when they do not hold the whole record.
        """
        scope = self.destination()
        values = validated(shapes.RecordSerializer, request.data)
        submission = self.submission(scope, values, values["head"].name)
        receipt = intake.receive_record(submission, values["head"].read(shapes.MAX_HEAD_BYTES))
        if receipt is None:
            raise Refusal("These bytes are not enough; send the whole file.", "send_original", 422)
        return self.receipt(receipt)


class SendPreview(SenderView):
    @extend_schema(request={"multipart/form-data": shapes.FileSerializer}, responses=RECEIPTS)
    def put(self, request: Request, photo_id: str) -> Response:
        """Send a small, upright copy, on which selection runs while the original waits."""
        photo = self.own_photo()
        file = validated(shapes.FileSerializer, request.data)["file"]
        return self.receipt(intake.receive_preview(photo, file))


class TargetChoiceSerializer(serializers.Serializer[Any]):
    task = serializers.UUIDField(allow_null=True, help_text="Null has it sorted again.")


class ChooseTarget(SenderView):
    @extend_schema(request=TargetChoiceSerializer, responses=shapes.PhotoSerializer)
    def put(self, request: Request, photo_id: str) -> Response:
        """Say which of the campaign's tasks your own photo shows."""
        photo = self.own_photo()
        photo = tray.choose_target(photo, validated(TargetChoiceSerializer, request.data)["task"])
        return Response(reused(shapes.PhotoSerializer, for_team=False).to_representation(photo))
