"""A campaign's teammates and open invitations."""

from typing import Any

from django.utils.decorators import method_decorator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.models import Invitation, Membership
from tasks_app.services.campaigns import teams
from tasks_app.submissions import once


class TeammateSerializer(serializers.Serializer[Any]):
    user = serializers.IntegerField(source="user_id", read_only=True)
    username = serializers.CharField(source="user.username", max_length=150)
    role = serializers.ChoiceField(Membership.Role.choices)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Invitation
        fields = ["id", "url", "role", "note", "opens_signup", "expires_at"]
        read_only_fields = ["opens_signup", "expires_at"]

    def get_url(self, invitation: Invitation) -> str:
        return str(self.context["request"].build_absolute_uri(invitation.path))


class TeamSerializer(serializers.Serializer[Any]):
    teammates = TeammateSerializer(many=True)
    invitations = InvitationSerializer(many=True, help_text="Only an owner sees these.")
    invites_newcomers = serializers.BooleanField(help_text="A new link can make an account.")


class Team(ActorView):
    @extend_schema(responses=TeamSerializer)
    def get(self, request: Request, campaign_id: str) -> Response:
        """The teammates with their roles, and the invitations not yet used."""
        campaign = self.campaign(Role.VIEWER)
        team = teams.describe(campaign, self.actor)
        return Response(TeamSerializer(team, context={"request": request}).data)

    @extend_schema(request=TeammateSerializer, responses=TeammateSerializer)
    def post(self, request: Request, campaign_id: str) -> Response:
        """Add a teammate by user name, or change their role."""
        campaign = self.campaign(Role.OWNER)
        values = validated(TeammateSerializer, request.data)
        added = teams.add(campaign, values["user"]["username"], values["role"])
        return Response(TeammateSerializer(added).data)


class Teammate(ActorView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, campaign_id: str, user_id: int) -> Response:
        """Remove a teammate. Anyone may remove themselves."""
        teams.remove(self.campaign(Role.VIEWER), self.actor, user_id)
        return Response(status=204)


class Invitations(ActorView):
    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    @method_decorator(once)  # type: ignore[arg-type]
    def post(self, request: Request, campaign_id: str) -> Response:
        """Make a link that works once. `opens_signup` says whether it can make an account."""
        campaign = self.campaign(Role.OWNER)
        made = teams.invite(campaign, self.actor, **validated(InvitationSerializer, request.data))
        return Response(InvitationSerializer(made, context={"request": request}).data, status=201)


class InvitationDetail(ActorView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, campaign_id: str, invitation_id: int) -> Response:
        """Revoke an invitation."""
        teams.revoke_invitation(self.campaign(Role.OWNER), invitation_id)
        return Response(status=204)
