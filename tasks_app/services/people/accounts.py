"""A person's API token, and all of their own data on request."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from rest_framework.authtoken.models import Token

from tasks_app.access import Actor, own_photos_anywhere, team_tasks
from tasks_app.models import Finding, PhotoNote

PHOTO_FIELDS = ["id", "task", "file", "sha256", "licence", "created_at", "outcome"]
PHOTO_ACCOUNTS = ["from_file", "from_sidecars", "from_browser", "typed"]
FINDING_FIELDS = ["id", "task", "answers", "asked", "note", "is_urgent", "photos", "made_at"]
NOTE_FIELDS = ["id", "photo", "text", "x", "y", "made_at"]
PROPOSAL_FIELDS = ["id", "campaign", "title", "lat", "lon", "state", "task"]


@transaction.atomic
def new_api_token(user: User) -> str:
    Token.objects.filter(user=user).delete()
    return Token.objects.create(user=user).key


class EndsApiToken:
    """Listed as a password validator, since Django tells those of every change of password."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "A new password ends the account's API token."

    def password_changed(self, password: str, user: User) -> None:
        Token.objects.filter(user=user).delete()


def export(actor: Actor) -> dict[str, Any]:
    user, volunteers = actor.user, [actor.volunteer] if actor.volunteer else []
    theirs = own_photos_anywhere(actor).filter(volunteer__in=volunteers)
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
        # Their own words, also those for a team that they have left.
        "findings": list(Finding.objects.filter(volunteer__in=volunteers).values(*FINDING_FIELDS)),
        "notes": list(PhotoNote.objects.filter(volunteer__in=volunteers).values(*NOTE_FIELDS)),
        "proposals": [
            row for each in volunteers for row in each.proposals.values(*PROPOSAL_FIELDS)
        ],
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
                "attributes": task.attributes,
                "questions": task.questions,
                "export": f"/api/v1/tasks/{task.pk}/export/zip/?photos=all",
            }
            for task in team_tasks(actor).filter(owner=user)
        ]
    return data
