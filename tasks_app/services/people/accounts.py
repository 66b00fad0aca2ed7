"""A person's own data: all of it on request, or none of it any more."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from rest_framework.authtoken.models import Token

from tasks_app.access import NOT_DELETED, Actor, team_tasks
from tasks_app.errors import Refusal
from tasks_app.models import Membership, Photo, Upload, Volunteer
from tasks_app.services.photos import removal

PHOTO_FIELDS = ["id", "task", "file", "sha256", "licence", "created_at", "outcome"]
PHOTO_ACCOUNTS = ["from_file", "from_sidecars", "from_browser", "typed"]


@transaction.atomic
def new_api_token(user: User) -> str:
    Token.objects.filter(user=user).delete()
    return Token.objects.create(user=user).key


@transaction.atomic
def set_email(user: User, address: str) -> None:
    """allauth's own list goes, or an earlier address could still reset the password."""
    EmailAddress.objects.filter(user=user).delete()
    user.email = address.lower()
    user.save(update_fields=["email"])


def export(actor: Actor) -> dict[str, Any]:
    user, volunteers = actor.user, _volunteers(actor)
    theirs = Photo.objects.filter(NOT_DELETED, volunteer__in=volunteers)
    photos = theirs.values(*PHOTO_FIELDS, *PHOTO_ACCOUNTS)
    data: dict[str, Any] = {
        "volunteers": [
            {
                "id": each.pk,
                "nickname": each.nickname,
                "joined": list(each.participations.values("task", "campaign", "joined_at")),
                "unreachable": list(each.reports.values("task", "bearing_deg", "created_at")),
            }
            for each in volunteers
        ],
        "photos": [row | {"original": f"/api/v1/photos/{row['id']}/original/"} for row in photos],
    }
    if user:
        names = ("username", "email", "date_joined", "last_login")
        data["account"] = {name: getattr(user, name) for name in names}
        data["teams"] = list(user.memberships.values("campaign", "role"))
        data["campaigns"] = list(user.campaigns.values("id", "title", "description", "defaults"))
        data["tasks"] = [
            {
                "id": task.pk,
                "title": task.title,
                "description": task.description,
                **task.spec().to_json(),
                "export": f"/api/v1/tasks/{task.pk}/export/zip/?photos=all",
            }
            for task in team_tasks(actor).filter(owner=user)
        ]
    return data


@transaction.atomic
def delete(actor: Actor) -> None:
    """Takes their photos and what they alone own. A campaign with another owner passes to them."""
    user, volunteers = actor.user, _volunteers(actor)
    if user and user.is_superuser and User.objects.filter(is_superuser=True).count() == 1:
        raise Refusal("Make another admin first: the site would be left with none.", "last_admin")
    removal.remove_uploads(Upload.objects.filter(volunteer__in=volunteers))
    removal.remove_photos(Photo.objects.filter(volunteer__in=volunteers))
    volunteers.delete()
    if user is None:
        return
    for campaign in user.campaigns.all():
        heir = campaign.memberships.filter(role=Membership.Role.OWNER).exclude(user=user).first()
        if heir:
            campaign.owner = heir.user
            campaign.save(update_fields=["owner"])
        else:
            removal.remove_campaign(campaign)
    for task in user.tasks.select_related("campaign"):
        if task.campaign:
            task.owner = task.campaign.owner
            task.save(update_fields=["owner"])
        else:
            removal.remove_task(task)
    user.delete()


def _volunteers(actor: Actor) -> QuerySet[Volunteer]:
    whose = Q(user=actor.user) if actor.user else Q(pk=actor.volunteer and actor.volunteer.pk)
    return Volunteer.objects.filter(whose)
