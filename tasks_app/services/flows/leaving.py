"""Deleting an account or a volunteer: what would go, what would stay, and doing it."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from tasks_app import access
from tasks_app.access import Actor, Scope
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Finding, Membership, Photo, Task, Upload, Volunteer
from tasks_app.services.base import locks
from tasks_app.services.findings import recording
from tasks_app.services.photos import removal


@dataclass(frozen=True)
class Holding:
    scope: Scope
    photos: int
    tasks: int = 1


@dataclass(frozen=True)
class Consequences:
    campaigns_in_the_way: list[Holding]  # Each must first get another owner, or be deleted.
    tasks_deleted: list[Holding]
    volunteered_photos: int
    volunteered_findings: int  # With their notes on photos.
    # These two go only if they ask.
    team_photos: int
    team_findings: int


def consequences(user: User) -> Consequences:
    tasks = _own_tasks(user).annotate(photo_count=Count("photos")).order_by("title")
    elsewhere = access.own_photos_anywhere(_alone(Actor(user))).exclude(task__in=_own_tasks(user))
    return Consequences(
        [
            Holding(each, access.photos_in(each).count(), each.tasks.count())
            for each in owned_alone(user)
        ],
        [Holding(task, task.photo_count) for task in tasks],
        elsewhere.filter(by_team=False).count(),
        _count_said(user, by_team=False),
        elsewhere.filter(by_team=True).count(),
        _count_said(user, by_team=True),
    )


def owned_alone(user: User) -> QuerySet[Campaign]:
    """The campaigns that would be left with no owner who can sign in."""
    other_founder = Q(owner__is_active=True) & ~Q(owner=user)
    return _owned(user).exclude(other_founder).exclude(Exists(_heirs(user)))


def obstacle(user: User) -> str | None:
    if user.is_superuser and User.objects.filter(is_superuser=True).count() == 1:
        return "Make another admin first: the site would be left with none."
    if titles := ", ".join(f"“{each}”" for each in owned_alone(user)):
        return f"Nobody else owns {titles}. Give it another owner, or delete it, first."
    return None


@transaction.atomic
def delete(actor: Actor, *, with_team_photos: bool = False) -> None:
    """Takes their tasks and what they volunteered. A team keeps what they did for it, unnamed."""
    actor = _alone(actor)
    user, sent = actor.user, Photo.objects.filter(volunteer__in=actor.senders)
    owned: list[Scope] = [*_owned(user), *_own_tasks(user)] if user else []
    said = Finding.objects.filter(volunteer__in=actor.senders)
    locks.take([*locks.keys_of(sent), *recording.lock_keys(said), *map(locks.key_of, owned)])
    if user:
        if reason := obstacle(user):
            raise Refusal(reason, "still_needed")
        _give_up_holdings(user)
    volunteers = Volunteer.objects.filter(pk__in=[each.pk for each in actor.senders])
    list(volunteers.select_for_update())  # From here on, nothing more of theirs can be saved.
    removal.remove_uploads(Upload.objects.filter(volunteer__in=volunteers))
    withdrawn = Q() if with_team_photos else Q(by_team=False)
    removal.remove_photos(access.own_photos_anywhere(actor).filter(withdrawn))
    recording.remove(access.own_findings(actor).filter(withdrawn))
    access.own_notes(actor).filter(withdrawn).delete()
    sent.filter(access.NOT_DELETED).update(credited_as="", changed_at=timezone.now())
    volunteers.delete()
    if user:
        user.delete()


def _count_said(user: User, *, by_team: bool) -> int:
    actor, own = _alone(Actor(user)), _own_tasks(user)
    findings = access.own_findings(actor).exclude(task__in=own)
    notes = access.own_notes(actor).exclude(photo__in=Photo.objects.filter(task__in=own))
    return findings.filter(by_team=by_team).count() + notes.filter(by_team=by_team).count()


def _give_up_holdings(user: User) -> None:
    for task in _own_tasks(user):
        removal.remove_task(task)
    heir = _heirs(user).order_by("pk").values("user")[:1]
    Campaign.objects.filter(owner=user).update(owner=heir)
    founder = Campaign.objects.filter(pk=OuterRef("campaign")).values("owner")
    Task.objects.filter(owner=user).update(owner=founder)


def _alone(actor: Actor) -> Actor:
    """The actor without the browser's own volunteer, who may be somebody else."""
    if actor.user is None:
        return actor
    return Actor(actor.user, Volunteer.objects.filter(user=actor.user).first())


def _own_tasks(user: User) -> QuerySet[Task]:
    return Task.objects.filter(owner=user, campaign=None)


def _owned(user: User) -> QuerySet[Campaign]:
    as_owner = Membership.objects.filter(user=user, role=Membership.Role.OWNER)
    return Campaign.objects.filter(Q(owner=user) | Q(pk__in=as_owner.values("campaign")))


def _heirs(user: User) -> QuerySet[Membership]:
    """For a subquery: the other owners of the outer campaign."""
    owners = Membership.objects.filter(campaign=OuterRef("pk"), role=Membership.Role.OWNER)
    return owners.filter(user__is_active=True).exclude(user=user)
