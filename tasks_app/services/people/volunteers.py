"""Volunteers need no account: a secret key stands for the device."""

import hashlib
import secrets

from django.db import transaction

from tasks_app.access import Actor, Scope, participations
from tasks_app.models import Campaign, Participation, Task, Volunteer
from tasks_app.models.volunteer import NICKNAME_LENGTH


def volunteer_with_key(key: str) -> Volunteer | None:
    return Volunteer.objects.filter(key_hash=_hashed(key)).first()


def scope_with_token(token: str) -> Scope | None:
    return (
        Task.objects.filter(join_token=token).first()
        or Campaign.objects.filter(join_token=token).first()
    )


def scope_field(scope: Scope) -> dict[str, Scope]:
    """`scope` as a keyword argument, for models that point at a task or a campaign."""
    return {"task" if isinstance(scope, Task) else "campaign": scope}


def volunteer_for(actor: Actor) -> Volunteer:
    """The paper's `wid`. A signed-in user gets theirs with their first photo."""
    if actor.volunteer:
        return actor.volunteer
    defaults = {"nickname": credit_of(actor)}
    return Volunteer.objects.get_or_create(user=actor.user, defaults=defaults)[0]


def credit_of(actor: Actor) -> str:
    """A user's starts as their username, short of the whole address if it is one."""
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
    participation = participations(volunteer, scope).first()
    if participation is None:
        participation, _ = Participation.objects.get_or_create(
            volunteer=volunteer, defaults=None, **scope_field(scope)
        )
    return participation, key


def introduce(
    participation: Participation, scope: Scope, nickname: str | None, agrees: bool | None
) -> None:
    if nickname is not None:
        participation.volunteer.nickname = nickname
        participation.volunteer.save(update_fields=["nickname"])
    if agrees:
        participation.agreed_licence = scope.licence
        participation.save(update_fields=["agreed_licence"])


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
