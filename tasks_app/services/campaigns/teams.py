"""A campaign's teammates, and the links that invite more."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Invitation, Membership
from tasks_app.services.people import invitations


@dataclass(frozen=True)
class Team:
    teammates: list[Membership]
    invitations: list[Invitation]
    invites_newcomers: bool


def describe(campaign: Campaign, actor: Actor) -> Team:
    """Whoever made the campaign comes first. Only owners see the invitations' links."""
    others = campaign.memberships.exclude(user=campaign.owner).select_related("user")
    founder = (
        [Membership(user=campaign.owner, role=Membership.Role.OWNER)] if campaign.owner else []
    )
    links = campaign.invitations.filter(expires_at__gt=timezone.now(), makes_admin=False)
    is_owner = access.role_in(actor, campaign) is Role.OWNER
    return Team(
        [*founder, *others.order_by("user__username")],
        list(links.order_by("pk")) if is_owner else [],
        invitations.may_invite_newcomers(actor.user) or invitations.signup_is_open(),
    )


def add(campaign: Campaign, username: str, role: str) -> Membership:
    """Gives an existing account a role, in place of any that it had."""
    people = User.objects.filter(is_active=True)
    user = people.filter(username=username).first()
    user = user or people.filter(username__iexact=username).first()
    if user is None:
        message = f"Nobody here has the user name “{username}”. Send them an invitation link."
        raise Refusal(message, "unknown_user")
    _refuse_founder(campaign, user.pk)
    with changing_owners(campaign):
        return Membership.objects.update_or_create(
            campaign=campaign, user=user, defaults={"role": role}
        )[0]


def remove(campaign: Campaign, actor: Actor, user_id: int) -> None:
    if actor.user is None or actor.user.pk != user_id:
        access.require(actor, campaign, Role.OWNER)
    _refuse_founder(campaign, user_id)
    user = get_object_or_404(User, pk=user_id)
    with changing_owners(campaign):
        get_object_or_404(campaign.memberships, user=user).delete()
        # They would work again if this person came back, and a key may have been passed on.
        campaign.layer_keys.filter(user=user).delete()
        campaign.daily_reports.filter(user=user).delete()


def invite(
    campaign: Campaign, inviter: Actor, role: str = Membership.Role.VIEWER, note: str = ""
) -> Invitation:
    opens_signup = invitations.may_invite_newcomers(inviter.user)
    return Invitation.objects.create(
        campaign=campaign, role=role, note=note, opens_signup=opens_signup
    )


def revoke_invitation(campaign: Campaign, invitation_id: int) -> None:
    get_object_or_404(campaign.invitations, pk=invitation_id).delete()


@contextmanager
def changing_owners(campaign: Campaign) -> Iterator[None]:
    """An owner has seen every open invitation, so none outlasts one who leaves."""

    def owners() -> set[int | None]:
        members = campaign.memberships.filter(role=Membership.Role.OWNER).values_list("user")
        founder = Campaign.objects.filter(pk=campaign.pk, owner__isnull=False).values_list("owner")
        return {user_id for (user_id,) in [*members, *founder]}

    with transaction.atomic():
        before = owners()
        yield
        if before - owners():
            campaign.invitations.all().delete()


def _refuse_founder(campaign: Campaign, user_id: int) -> None:
    if user_id == campaign.owner_id:
        raise Refusal("Whoever made a campaign stays its owner.", "founder")
