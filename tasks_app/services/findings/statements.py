"""What findings, notes and proposed places share: a sender, a client's id and a time."""

from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tasks_app.access import Scope
from tasks_app.errors import Refusal
from tasks_app.models import Volunteer

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Envelope:
    volunteer: Volunteer
    by_team: bool = False
    id: UUID = field(default_factory=uuid4)
    made_at: datetime | None = None
    device_id: UUID | None = None  # Whom this browser sent as, before its user signed in.

    def columns(self) -> dict[str, Any]:
        """A clock that runs ahead would make this the latest word for a long time to come."""
        now = timezone.now()
        return {
            "id": self.id,
            "volunteer": self.volunteer,
            "by_team": self.by_team,
            "made_at": min(self.made_at or now, now),
            "created_at": now,
        }


def sent_before(rows: QuerySet[Row], envelope: Envelope) -> Row | None:
    """The row with this id, which must be among `rows` and the sender's own."""
    if not rows.model._default_manager.filter(pk=envelope.id).exists():
        return None
    senders = {envelope.volunteer.pk, envelope.device_id} - {None}
    if row := rows.filter(pk=envelope.id, volunteer__in=senders).first():
        return row
    raise Refusal(_("That id is taken."), "id_taken", HTTPStatus.CONFLICT)


def lock_sender(envelope: Envelope) -> None:
    """A repeat that races with the first waits here, and then finds it."""
    Volunteer.objects.select_for_update(no_key=True).values("pk").get(pk=envelope.volunteer.pk)


def check_welcome(scope: Scope, envelope: Envelope, theirs: QuerySet[Any], limit: int) -> None:
    """What a volunteer said before closing has as long to arrive as a photo. The team goes on."""
    if envelope.by_team:
        return
    if scope.is_closed_to(envelope.made_at):
        raise Refusal(_("This task is closed."), "closed", HTTPStatus.CONFLICT)
    if theirs.filter(volunteer=envelope.volunteer).count() >= limit:
        message = _("One volunteer can send at most %(count)s of these.") % {"count": limit}
        raise Refusal(message, "too_many", HTTPStatus.CONFLICT)
