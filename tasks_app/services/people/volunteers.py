"""Volunteers need no account: a secret key stands for the device."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.access import Actor, Role, Scope, participations, role_in, scope_field
from tasks_app.models import Campaign, Participation, Photo, Task, Volunteer
from tasks_app.models.volunteer import NICKNAME_LENGTH
from tasks_app.services.base import locks


def volunteer_with_key(key: str) -> Volunteer | None:
    return Volunteer.objects.filter(key_hash=_hashed(key)).first()


def scope_with_token(token: str) -> Scope | None:
    return (
        Task.objects.filter(join_token=token).first()
        or Campaign.objects.filter(join_token=token).first()
    )


def volunteer_for(actor: Actor) -> Volunteer:
    """The paper's `wid`. A signed-in user gets theirs with their first photo."""
    if actor.volunteer:
        return actor.volunteer
    defaults = {"nickname": credit_of(actor)}
    return Volunteer.objects.get_or_create(user=actor.user, defaults=defaults)[0]


def credit_of(actor: Actor) -> str:
    """The name on their photos. A user's starts as their username, cut off at any "@"."""
    if actor.volunteer:
        return actor.volunteer.nickname
    return actor.user.username.partition("@")[0][:NICKNAME_LENGTH] if actor.user else ""


@transaction.atomic
def join(actor: Actor, scope: Scope) -> tuple[Participation, str | None]:
    """Also returns the key of a volunteer who is new; only its hash is kept."""
    key = None
    if actor.user is None and actor.volunteer is None:
        key = secrets.token_urlsafe(32)
        volunteer = Volunteer.objects.create(key_hash=_hashed(key))
    else:
        volunteer = volunteer_for(actor)
    if role_in(actor, scope) >= Role.EDITOR:
        found, values = participations(volunteer, scope).first(), {"by_team": True}
    else:  # A former editor comes back only to what this link opens.
        found = participations(volunteer, scope).filter(by_team=False).first()
        values = {"by_team": False}
    if found is None:
        found, _ = Participation.objects.update_or_create(
            defaults=values, volunteer=volunteer, **scope_field(scope)
        )
    return found, key


def agree(participation: Participation, scope: Scope) -> None:
    participation.agreed_licence = scope.licence
    Participation.objects.filter(pk=participation.pk).update(agreed_licence=scope.licence)


@transaction.atomic
def rename(volunteer: Volunteer, nickname: str, credited: QuerySet[Photo]) -> None:
    """Of the photos that they have sent, only `credited` take the new name."""
    credited = credited.filter(volunteer=volunteer)
    locks.take(locks.keys_of(credited))
    volunteer.nickname = nickname
    Volunteer.objects.filter(pk=volunteer.pk).update(nickname=nickname)
    credited.update(credited_as=nickname, changed_at=timezone.now())


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
