"""Sign-up is by invitation, unless an admin has opened it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.models import Invitation, Membership, SiteSettings

FIRST_ADMIN = "The first admin"


def find(token: str) -> Invitation | None:
    live = Invitation.objects.filter(token=token, expires_at__gt=timezone.now())
    if User.objects.filter(is_superuser=True).exists():
        live = live.exclude(makes_admin=True, note=FIRST_ADMIN)
    return live.first()


def signup_is_open() -> bool:
    return SiteSettings.objects.filter(open_signup=True).exists()


def may_invite_newcomers(user: User | None) -> bool:
    """Whether this campaign owner's invitations can make an account."""
    return Actor(user).is_admin or not SiteSettings.objects.filter(owners_invite=False).exists()


def allows_signup(invitation: Invitation) -> bool:
    return invitation.opens_signup or signup_is_open()


def first_admin_invitation() -> Invitation | None:
    """A new link at each start, until there is an admin."""
    Invitation.objects.filter(makes_admin=True, note=FIRST_ADMIN).delete()
    if User.objects.filter(is_superuser=True).exists():
        return None
    return Invitation.objects.create(makes_admin=True, note=FIRST_ADMIN)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """False when someone else used the link first."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return False
    if invitation.makes_admin:
        user.is_staff = user.is_superuser = True
        user.save(update_fields=["is_staff", "is_superuser"])
    if invitation.campaign:
        held = access.role_in(Actor(user), invitation.campaign)
        if user.is_superuser or held < Role[invitation.role.upper()]:
            Membership.objects.update_or_create(
                campaign=invitation.campaign, user=user, defaults={"role": invitation.role}
            )
    return True
