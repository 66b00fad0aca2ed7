"""Creating, editing, closing and deleting campaigns."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.fields import JoinUrlMixin
from tasks_app.api.photo_serializers import CountSerializer
from tasks_app.api.task_serializers import TaskTermsSerializer
from tasks_app.models import Campaign
from tasks_app.models.campaign import SHARED_SETTINGS
from tasks_app.services import tasks
from tasks_app.services.campaigns import editing
from tasks_app.services.photos import removal


class DefaultsSerializer(TaskTermsSerializer):
    """What new tasks start from. A time with no offset is read in each task's own zone."""

    class Meta(TaskTermsSerializer.Meta):
        fields = list(SHARED_SETTINGS)

    closed = None  # type: ignore[assignment]

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt constraint would otherwise be dropped in silence, for every task.
        if isinstance(data, dict) and (unknown := data.keys() - set(SHARED_SETTINGS)):
            raise serializers.ValidationError(
                {name: ["This is not a setting that tasks can share."] for name in unknown}
            )
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return editing.checked_defaults(attrs)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return dict(instance)


class CampaignSerializer(JoinUrlMixin, serializers.ModelSerializer[Campaign]):
    defaults = DefaultsSerializer(required=False)
    closed = serializers.BooleanField(source="is_closed", required=False)

    class Meta:
        model = Campaign
        fields = [
            "id",
            "title",
            "description",
            "licence",
            "defaults",
            "closed",
            "join_url",
            "created_at",
        ]


class ApplyDefaultsSerializer(serializers.Serializer[Any]):
    settings = serializers.ListField(
        child=serializers.ChoiceField([*SHARED_SETTINGS, "licence"]),
        required=False,
        allow_empty=False,
        help_text="Left out: the licence and all that `defaults` holds.",
    )


class CampaignList(ListModelMixin, ActorView):
    permission_classes = [IsAuthenticated]
    serializer_class = CampaignSerializer

    def get_queryset(self) -> QuerySet[Campaign]:
        return access.team_campaigns(self.actor)

    def get(self, request: Request) -> Response:
        """The campaigns whose team the caller is in."""
        return self.list(request)

    @extend_schema(responses={201: CampaignSerializer})
    def post(self, request: Request) -> Response:
        """Start a campaign."""
        values = validated(CampaignSerializer, request.data)
        closed = values.pop("is_closed", False)
        campaign = editing.create(owner=self.actor.user, **values)
        tasks.set_closed(campaign, closed)
        return Response(self.get_serializer(campaign).data, status=201)


class CampaignDetail(ActorView):
    serializer_class = CampaignSerializer

    def get(self, request: Request, campaign_id: str) -> Response:
        """The campaign, with its defaults and its join link."""
        return Response(self.get_serializer(self.campaign(Role.VIEWER)).data)

    def patch(self, request: Request, campaign_id: str) -> Response:
        """Edit the campaign, or close it with `closed`. `defaults` is replaced whole."""
        campaign = self.campaign(Role.EDITOR)
        values = validated(CampaignSerializer, request.data, partial=True)
        closed = values.pop("is_closed", campaign.is_closed)
        with transaction.atomic():
            editing.edit(campaign, values)
            tasks.set_closed(campaign, closed)
        return Response(self.get_serializer(campaign).data)

    def delete(self, request: Request, campaign_id: str) -> Response:
        """Delete the campaign, with all its tasks and photos."""
        removal.remove_campaign(self.campaign(Role.OWNER))
        return Response(status=204)


class ApplyDefaults(ActorView):
    @extend_schema(request=ApplyDefaultsSerializer, responses=CountSerializer)
    def post(self, request: Request, campaign_id: str) -> Response:
        """Give the existing tasks the campaign's defaults; `count` is how many changed."""
        campaign = self.campaign(Role.EDITOR)
        names = validated(ApplyDefaultsSerializer, request.data).get("settings")
        return Response({"count": editing.apply_defaults(campaign, names)})
