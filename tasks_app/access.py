"""Every permission question is answered here."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from tasks_app.models import (
    Campaign,
    Finding,
    Membership,
    Participation,
    Photo,
    PhotoNote,
    Proposal,
    Task,
    Upload,
    Volunteer,
)
from tasks_app.models.photo import IS_PUBLIC

Scope = Task | Campaign

# For photos and uploads, whose rows outlast a deleted task or campaign until a job removes them.
NOT_DELETED = Q(task__deleted_at=None, campaign__deleted_at=None)


class Role(IntEnum):
    NONE = 0
    ONLOOKER = 1  # Anyone, at a public task: its terms and sector coverage.
    VOLUNTEER = 2  # Also contributes, and sees their own photos.
    VIEWER = 3  # Sees every photo and the selection.
    EDITOR = 4  # Also changes settings and decides on photos.
    OWNER = 5  # Also deletes, and manages the team.


class Blocked(PermissionDenied):
    pass


@dataclass(frozen=True)
class Actor:
    """Lives for one request, and remembers what it has looked up."""

    user: User | None = None
    volunteer: Volunteer | None = None
    device: Volunteer | None = None  # The browser's own volunteer, while a user is signed in.
    team_roles: dict[UUID, Role] = field(default_factory=dict, init=False, compare=False)
    blocks: dict[UUID, list[bool]] = field(default_factory=dict, init=False, compare=False)

    @property
    def is_admin(self) -> bool:
        return self.user is not None and self.user.is_superuser

    @property
    def senders(self) -> list[Volunteer]:
        """Whose photos are theirs: signing in loses none that this browser sent before."""
        return [each for each in (self.volunteer, self.device) if each]


def role_in(actor: Actor, scope: Scope) -> Role:
    if team_role := _team_role(actor, scope):
        return team_role
    if _blocks(actor, scope):
        return Role.VOLUNTEER
    return Role.ONLOOKER if isinstance(scope, Task) and scope.is_public else Role.NONE


def require(actor: Actor, scope: Scope, needed: Role) -> Role:
    return _at_least(needed, role_in(actor, scope))


def get_task(actor: Actor, task_id: UUID | str, needed: Role) -> Task:
    task = get_object_or_404(Task, pk=task_id)
    require(actor, task, needed)
    return task


def get_campaign(actor: Actor, campaign_id: UUID | str, needed: Role) -> Campaign:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    require(actor, campaign, needed)
    return campaign


def get_task_to_join(actor: Actor, task_id: UUID | str) -> Task:
    """Without the link, only a public task can be joined, or one that they are in."""
    task = get_task(actor, task_id, Role.ONLOOKER)
    if not task.is_public:
        _require_already_in(actor, task)
    return task


def get_campaign_to_join(actor: Actor, campaign_id: UUID | str) -> Campaign:
    campaign = get_campaign(actor, campaign_id, Role.VOLUNTEER)
    _require_already_in(actor, campaign)
    return campaign


def require_contributor(actor: Actor, scope: Scope) -> None:
    if require(actor, scope, Role.ONLOOKER) >= Role.EDITOR:
        return
    blocks = _blocks(actor, scope)
    if not blocks:
        raise PermissionDenied(_("Open the join link first."))
    _require_unblocked(actor, scope)


def is_blocked(actor: Actor, scope: Scope) -> bool:
    """They may still see, download and withdraw what they sent, and do nothing else."""
    if _team_role(actor, scope) >= Role.EDITOR:
        return False
    if isinstance(scope, Task):
        return any(_blocks(actor, scope))
    # What is sent to a campaign may be sorted into any of its tasks.
    anywhere = Q(campaign=scope) | Q(task__campaign=scope)
    return volunteering(actor).filter(anywhere, is_blocked=True).exists()


def volunteering(actor: Actor) -> QuerySet[Participation]:
    """What they have joined in their own right. An editor's place ends with the role."""
    theirs = Participation.objects.filter(volunteer__in=actor.senders)
    return theirs.filter(Q(by_team=False) | Q(is_blocked=True))


def participations(volunteer: Volunteer | None, scope: Scope) -> QuerySet[Participation]:
    return joined(scope).filter(volunteer=volunteer) if volunteer else Participation.objects.none()


def joined(scope: Scope) -> QuerySet[Participation]:
    """A campaign's link lets a volunteer into each of its tasks."""
    if isinstance(scope, Campaign):
        return Participation.objects.filter(campaign=scope)
    through_campaign = Q(campaign=scope.campaign_id) if scope.campaign_id else Q()
    return Participation.objects.filter(Q(task=scope) | through_campaign)


def team_campaigns(actor: Actor, needed: Role = Role.VIEWER) -> QuerySet[Campaign]:
    if actor.user is None:
        return Campaign.objects.none()
    if actor.is_admin:
        return Campaign.objects.all()
    roles = [name for name in Membership.Role.values if Role[name.upper()] >= needed]
    memberships = Membership.objects.filter(user=actor.user, role__in=roles)
    return Campaign.objects.filter(Q(owner=actor.user) | Q(pk__in=memberships.values("campaign")))


def team_tasks(actor: Actor, needed: Role = Role.VIEWER) -> QuerySet[Task]:
    if actor.user is None:
        return Task.objects.none()
    if actor.is_admin:
        return Task.objects.all()
    own = Q(owner=actor.user, campaign=None)
    return Task.objects.filter(own | Q(campaign__in=team_campaigns(actor, needed)))


def public_tasks() -> QuerySet[Task]:
    return Task.objects.filter(is_public=True, closed_at=None, campaign__closed_at=None)


def is_own_photo(actor: Actor, photo: Photo) -> bool:
    """What an editor adds is the team's, and theirs only while they are an editor."""
    is_sender = any(photo.volunteer_id == each.pk for each in actor.senders)
    return is_sender and (not photo.by_team or _team_role(actor, scope_of(photo)) >= Role.EDITOR)


def holder_of(scope: Scope) -> Scope:
    """A task in a campaign belongs to the campaign's team, whoever made it."""
    return (scope.campaign if isinstance(scope, Task) else None) or scope


def scope_field(scope: Scope) -> dict[str, Any]:
    """`scope` as a keyword argument, for models that point at a task or a campaign."""
    return {"task" if isinstance(scope, Task) else "campaign": scope}


def scope_of(sent: Photo | Upload) -> Scope:
    scope = sent.task or sent.campaign
    assert scope is not None
    return scope


def photo_role(actor: Actor, photo: Photo) -> Role:
    """VOLUNTEER here means that the photo is theirs; ONLOOKER, that it is published."""
    team_role = _team_role(actor, scope_of(photo))
    if team_role >= (Role.EDITOR if photo.is_hidden else Role.VIEWER):
        return team_role
    if is_own_photo(actor, photo):
        return Role.VOLUNTEER
    published = photo.task and publishes_photos(photo.task) and photo.is_approved
    return Role.ONLOOKER if published and not photo.is_hidden else Role.NONE


def get_photo(actor: Actor, photo_id: UUID | str, needed: Role) -> Photo:
    photos = Photo.objects.filter(NOT_DELETED).select_related("task", "campaign", "volunteer")
    photo = get_object_or_404(photos, pk=photo_id)
    _at_least(needed, photo_role(actor, photo))
    return photo


def get_upload(actor: Actor, upload_id: UUID | str) -> Upload:
    live = Upload.objects.filter(volunteer__in=actor.senders, expires_at__gt=timezone.now())
    upload = get_object_or_404(live, NOT_DELETED, pk=upload_id)
    if upload.metadata.get("by_team") and _team_role(actor, scope_of(upload)) < Role.EDITOR:
        raise Http404
    return upload


def require_photo_editor(actor: Actor, photo: Photo) -> None:
    """A photo is removed by its volunteer, or by an editor."""
    if not is_own_photo(actor, photo) and photo_role(actor, photo) < Role.EDITOR:
        raise PermissionDenied


def require_photo_corrector(actor: Actor, photo: Photo) -> None:
    require_photo_editor(actor, photo)
    _require_unblocked(actor, scope_of(photo))


def visible_photos(actor: Actor, scope: Scope) -> QuerySet[Photo]:
    """The photos whose records `actor` may read in full."""
    role = require(actor, scope, Role.VOLUNTEER)
    photos = photos_in(scope)
    if role >= Role.EDITOR:
        return photos
    if role is Role.VIEWER:
        return photos.filter(is_hidden=False)
    return own_photos(actor, scope)


def editable_photos(actor: Actor, scope: Scope) -> QuerySet[Photo]:
    if require(actor, scope, Role.VOLUNTEER) >= Role.EDITOR:
        return photos_in(scope)
    _require_unblocked(actor, scope)
    return own_photos(actor, scope)


def own_photos(actor: Actor, scope: Scope) -> QuerySet[Photo]:
    sent = photos_in(scope).filter(volunteer__in=actor.senders)
    return sent if _team_role(actor, scope) >= Role.EDITOR else sent.filter(by_team=False)


def own_photos_anywhere(actor: Actor) -> QuerySet[Photo]:
    sent = Photo.objects.filter(NOT_DELETED, volunteer__in=actor.senders)
    return sent.filter(Q(by_team=False) | _edited_by(actor))


def creditable_photos(actor: Actor) -> QuerySet[Photo]:
    """Those on which a new nickname of theirs shows."""
    blocks = volunteering(actor).filter(is_blocked=True)
    tasks = blocks.exclude(task=None).values("task")
    campaigns = blocks.exclude(campaign=None).values("campaign")
    blocked = Q(task__in=tasks) | Q(task__campaign__in=campaigns) | Q(campaign__in=campaigns)
    return own_photos_anywhere(actor).exclude(blocked, by_team=False)


def tasks_in(scope: Scope) -> QuerySet[Task]:
    return scope.tasks.all() if isinstance(scope, Campaign) else Task.objects.filter(pk=scope.pk)


def photos_in(scope: Scope) -> QuerySet[Photo]:
    if isinstance(scope, Task):
        return scope.photos.all()
    return Photo.objects.filter(Q(task__in=scope.tasks.all()) | Q(campaign=scope, task=None))


def publishes_photos(task: Task) -> bool:
    return task.is_public and task.publish_photos


def approved_photos(task: Task) -> QuerySet[Photo]:
    """All that a shared or public page may show."""
    return task.photos.filter(IS_PUBLIC)


def own_findings(actor: Actor) -> QuerySet[Finding]:
    """As with photos, what an editor says is theirs only while they are an editor."""
    theirs = Finding.objects.filter(volunteer__in=actor.senders)
    edited = Q(task__in=team_tasks(actor, Role.EDITOR))
    edited |= Q(proposal__campaign__in=team_campaigns(actor, Role.EDITOR))
    return theirs.filter(Q(by_team=False) | edited)


def own_notes(actor: Actor) -> QuerySet[PhotoNote]:
    theirs = PhotoNote.objects.filter(volunteer__in=actor.senders)
    return theirs.filter(Q(by_team=False) | Q(photo__in=_edited_photos(actor)))


def visible_findings(actor: Actor, task: Task) -> QuerySet[Finding]:
    is_team = require(actor, task, Role.VOLUNTEER) >= Role.VIEWER
    return (Finding.objects.all() if is_team else own_findings(actor)).filter(task=task)


def visible_notes(actor: Actor, scope: Scope) -> QuerySet[PhotoNote]:
    is_team = require(actor, scope, Role.VOLUNTEER) >= Role.VIEWER
    notes = PhotoNote.objects.all() if is_team else own_notes(actor)
    return notes.filter(photo__in=visible_photos(actor, scope))


def visible_proposals(actor: Actor, campaign: Campaign) -> QuerySet[Proposal]:
    living = campaign.proposals.filter(task__deleted_at=None)
    is_team = require(actor, campaign, Role.VOLUNTEER) >= Role.VIEWER
    return living if is_team else living.filter(volunteer__in=actor.senders)


def removable_findings(actor: Actor) -> QuerySet[Finding]:
    """A finding or a note is removed by its author, or by an editor."""
    edited = Finding.objects.filter(task__in=team_tasks(actor, Role.EDITOR))
    return own_findings(actor) | edited


def removable_notes(actor: Actor) -> QuerySet[PhotoNote]:
    return own_notes(actor) | PhotoNote.objects.filter(photo__in=_edited_photos(actor))


def require_annotator(actor: Actor, scope: Scope, photo_id: UUID) -> None:
    """A note may arrive ahead of its photo, whose id only its sender knows until then."""
    if Photo.objects.filter(pk=photo_id).exists():
        get_object_or_404(editable_photos(actor, scope), pk=photo_id)


def _edited_photos(actor: Actor) -> QuerySet[Photo]:
    return Photo.objects.filter(_edited_by(actor))


def _edited_by(actor: Actor) -> Q:
    edited = Q(task__in=team_tasks(actor, Role.EDITOR))
    return edited | Q(campaign__in=team_campaigns(actor, Role.EDITOR))


def _at_least(needed: Role, role: Role) -> Role:
    """An outsider gets a 404, so that they cannot tell what exists."""
    if role is Role.NONE:
        raise Http404
    if role < needed:
        raise PermissionDenied
    return role


def _require_unblocked(actor: Actor, scope: Scope) -> None:
    if is_blocked(actor, scope):
        raise Blocked(_("The requester has stopped your uploads."))


def _require_already_in(actor: Actor, scope: Scope) -> None:
    """A blocked volunteer still opens their page, to withdraw what they sent."""
    if not _blocks(actor, scope):
        require_contributor(actor, scope)


def _team_role(actor: Actor, scope: Scope) -> Role:
    if actor.user is None:
        return Role.NONE
    scope = holder_of(scope)
    if actor.is_admin or scope.owner_id == actor.user.pk:
        return Role.OWNER
    if isinstance(scope, Task):
        return Role.NONE
    if scope.pk not in actor.team_roles:
        membership = scope.memberships.filter(user=actor.user).first()
        actor.team_roles[scope.pk] = Role[membership.role.upper()] if membership else Role.NONE
    return actor.team_roles[scope.pk]


def _blocks(actor: Actor, scope: Scope) -> list[bool]:
    """For each way in which they have joined, whether it is blocked."""
    if scope.pk not in actor.blocks:
        theirs = joined(scope) & volunteering(actor)
        actor.blocks[scope.pk] = list(theirs.values_list("is_blocked", flat=True))
    return actor.blocks[scope.pk]
