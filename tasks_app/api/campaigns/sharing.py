"""The ways out of a campaign: its shared link, keys to its live layers, and the daily report."""

from typing import Any

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.ogc.views import ROOT
from tasks_app.models.campaign import CampaignShare, LayerKey
from tasks_app.questions import MAX_KEY_LENGTH
from tasks_app.services.campaigns import daily, layer_keys, news, sharing
from tasks_app.submissions import once


def _keys(help_text: str) -> serializers.ListField:
    key = serializers.CharField(max_length=MAX_KEY_LENGTH)
    return serializers.ListField(child=key, default=list, max_length=1000, help_text=help_text)


class CampaignLinkSerializer(serializers.Serializer[Any]):
    url = serializers.URLField(read_only=True, allow_null=True)
    answers = _keys("The keys of the questions whose answers the link shows.")


class ChosenAnswersSerializer(serializers.Serializer[Any]):
    show = _keys("Keys to add.")
    hide = _keys("Keys to take away.")


class LayerKeySerializer(serializers.ModelSerializer[LayerKey]):
    username = serializers.CharField(source="user.username", read_only=True)
    url = serializers.SerializerMethodField(help_text="With the key in it. Only its maker sees it.")
    blurs_people = serializers.BooleanField(default=True)

    class Meta:
        model = LayerKey
        fields = ["id", "note", "blurs_people", "username", "created_at", "url"]

    def get_url(self, key: LayerKey) -> str | None:
        request = self.context["request"]
        url: str = request.build_absolute_uri(f"{ROOT}?key={key.key}")
        return url if key.user_id == request.user.pk else None


class DailyReportSerializer(serializers.Serializer[Any]):
    hour = serializers.IntegerField(
        min_value=0, max_value=23, allow_null=True, help_text="Null for no mail."
    )
    timezone = serializers.CharField(read_only=True, help_text="That of most of its tasks.")


class TeammateView(ActorView):
    pagination_class = None
    filter_backends = ()

    @property
    def user(self) -> User:
        """Ask only once their role is known."""
        assert self.actor.user is not None
        return self.actor.user


class Link(ActorView):
    serializer_class = CampaignLinkSerializer

    def get(self, request: Request, campaign_id: str) -> Response:
        """The shared link. Its `url` is null while there is none."""
        return self._answer(sharing.link_of(self.campaign(Role.OWNER)))

    @extend_schema(responses=CampaignLinkSerializer)
    def post(self, request: Request, campaign_id: str) -> Response:
        """Make the link, unless there is one."""
        campaign = self.campaign(Role.OWNER)
        answers = validated(CampaignLinkSerializer, request.data)["answers"]
        return self._answer(sharing.share(campaign, answers))

    @extend_schema(request=ChosenAnswersSerializer)
    def patch(self, request: Request, campaign_id: str) -> Response:
        """Show or hide some answers."""
        campaign = self.campaign(Role.OWNER)
        chosen = validated(ChosenAnswersSerializer, request.data)
        return self._answer(sharing.choose_answers(campaign, **chosen))

    def delete(self, request: Request, campaign_id: str) -> Response:
        """Revoke the link. A later one has another address."""
        sharing.stop_sharing(self.campaign(Role.OWNER))
        return Response(status=204)

    def _answer(self, link: CampaignShare | None) -> Response:
        url = link and self.request.build_absolute_uri(link.get_absolute_url())
        return Response({"url": url, "answers": link.answers if link else []})


class LayerKeys(TeammateView):
    serializer_class = LayerKeySerializer

    @extend_schema(responses=LayerKeySerializer(many=True))
    def get(self, request: Request, campaign_id: str) -> Response:
        """The caller's keys to the live layers; for an owner, everybody's."""
        keys = layer_keys.managed_by(self.actor, self.campaign(Role.VIEWER))
        return Response(self.get_serializer(keys, many=True).data)

    @extend_schema(responses={201: LayerKeySerializer})
    @method_decorator(once)  # type: ignore[arg-type]
    def post(self, request: Request, campaign_id: str) -> Response:
        """Make a key that reads this campaign's live layers, and nothing else."""
        campaign = self.campaign(Role.VIEWER)
        key = layer_keys.make(campaign, self.user, **validated(LayerKeySerializer, request.data))
        return Response(self.get_serializer(key).data, status=201)


class LayerKeyDetail(ActorView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, campaign_id: str, key_id: int) -> Response:
        """Revoke a key, and the picture links that it gave."""
        keys = layer_keys.managed_by(self.actor, self.campaign(Role.VIEWER))
        get_object_or_404(keys, pk=key_id).delete()
        return Response(status=204)


class Daily(TeammateView):
    serializer_class = DailyReportSerializer

    def get(self, request: Request, campaign_id: str) -> Response:
        """At what hour the caller gets the report by mail."""
        campaign = self.campaign(Role.VIEWER)
        hour = daily.hour_of(campaign, self.user)
        return Response({"hour": hour, "timezone": news.zone_of(campaign).key})

    def put(self, request: Request, campaign_id: str) -> Response:
        """Start, move or stop the caller's daily report."""
        campaign = self.campaign(Role.VIEWER)
        daily.set_hour(campaign, self.user, **validated(DailyReportSerializer, request.data))
        return self.get(request, campaign_id)
