"""Who is looking at a task's results, and so which photos those results are made of."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from tasks_app import access
from tasks_app.access import Actor, Role
from tasks_app.models import Photo, Task
from tasks_app.models.joinable import new_token


@dataclass(frozen=True)
class Audience:
    """Outside the team, `photos` holds only the approved ones."""

    task: Task
    photos: QuerySet[Photo]
    is_team: bool


def audience_of(actor: Actor, task: Task) -> Audience | None:
    """None for someone who may see the sector coverage and no more."""
    if access.require(actor, task, Role.ONLOOKER) >= Role.VIEWER:
        return Audience(task, access.visible_photos(actor, task), is_team=True)
    return _outsiders(task) if access.publishes_photos(task) else None


def audience_of_link(token: str) -> Audience:
    """The link shows the same to everyone, so a requester can check it while signed in."""
    return _outsiders(get_object_or_404(Task, share_token=token))


def share(task: Task) -> None:
    Task.objects.filter(pk=task.pk, share_token=None).update(share_token=new_token())
    task.refresh_from_db(fields=["share_token"])


def stop_sharing(task: Task) -> None:
    Task.objects.filter(pk=task.pk).update(share_token=None)


def _outsiders(task: Task) -> Audience:
    return Audience(task, access.approved_photos(task), is_team=False)
