"""Places that are not on a campaign's list."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tasks_app import access
from tasks_app.access import Role
from tasks_app.api.base import ActorView, validated
from tasks_app.api.fields import Number
from tasks_app.api.findings.base import StatementView
from tasks_app.api.findings.findings import ContentSerializer
from tasks_app.models import Proposal
from tasks_app.services.findings import proposals, recording


class ProposedPlaceSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(required=False, allow_blank=True, max_length=200)
    lat = Number(min_value=-90, max_value=90, required=False, allow_null=True)
    lon = Number(min_value=-180, max_value=180, required=False, allow_null=True)


class NewProposalSerializer(ProposedPlaceSerializer, ContentSerializer):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if None in (attrs.get("lat"), attrs.get("lon")):
            if not attrs.get("is_urgent"):
                raise serializers.ValidationError(_("A place needs a position."))
            return attrs | {"lat": None, "lon": None}
        return attrs


class ProposalSerializer(NewProposalSerializer):
    """The place, with the finding that came with it."""

    state = serializers.CharField(help_text="waiting, accepted or declined")
    task = serializers.UUIDField(source="task_id", allow_null=True)
    nearest = serializers.CharField(
        allow_blank=True, help_text="In the team's list: how far the nearest task is."
    )

    def to_representation(self, instance: proposals.Report) -> dict[str, Any]:
        place, said = instance.proposal, ContentSerializer(instance.finding).data
        where = ProposedPlaceSerializer(place).data
        standing = {"state": place.state, "task": place.task_id, "nearest": instance.nearest}
        return {**said, **where, "id": place.pk, **standing}


class VerdictOnPlaceSerializer(ProposedPlaceSerializer):
    accept = serializers.BooleanField(help_text="False declines it.")
    reference = serializers.CharField(required=False, allow_blank=True, max_length=100)


class ProposalFilter(filters.FilterSet):  # type: ignore[misc]
    state = filters.ChoiceFilter(choices=Proposal.State.choices)


class Proposals(StatementView):
    serializer_class = ProposalSerializer
    queryset = Proposal.objects.none()
    filterset_class = ProposalFilter

    def get_queryset(self) -> QuerySet[Proposal]:
        return access.visible_proposals(self.actor, self.campaign(Role.VOLUNTEER))

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        campaign = self.campaign(Role.VOLUNTEER)
        is_team = access.role_in(self.actor, campaign) >= Role.VIEWER
        page = super().paginate_queryset(queryset) or []
        return proposals.reports(page, beside=campaign if is_team else None)

    def get(self, request: Request, campaign_id: str) -> Response:
        """The places that were proposed. A volunteer gets only their own."""
        return self.list(request)

    @extend_schema(
        request=NewProposalSerializer, responses={200: ProposalSerializer, 201: ProposalSerializer}
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """Report a place. 200 for an id that it has, to which any further `photos` are added."""
        campaign = self.campaign(Role.VOLUNTEER)
        access.require_contributor(self.actor, campaign)
        values = validated(NewProposalSerializer, request.data)
        envelope = self.envelope(campaign, values)
        place = proposals.Place(values.pop("title", ""), values.pop("lat"), values.pop("lon"))
        proposal, is_new = proposals.propose(campaign, envelope, place, recording.Content(**values))
        return _answer(proposal, 201 if is_new else 200)


class ProposalDetail(ActorView):
    @extend_schema(request=VerdictOnPlaceSerializer, responses=ProposalSerializer)
    def put(self, request: Request, campaign_id: str, proposal_id: str) -> Response:
        """Accept the place as a task, perhaps with another title or position, or decline it."""
        visible = access.visible_proposals(self.actor, self.campaign(Role.EDITOR))
        proposal = get_object_or_404(visible, pk=proposal_id)
        changes = validated(VerdictOnPlaceSerializer, request.data)
        if changes.pop("accept"):
            return _answer(proposals.accept(proposal, self.actor.user, changes))
        return _answer(proposals.decline(proposal))


def _answer(proposal: Proposal, status: int = 200) -> Response:
    return Response(ProposalSerializer(proposals.reports([proposal])[0]).data, status=status)
