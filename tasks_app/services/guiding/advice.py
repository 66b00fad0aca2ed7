"""What a volunteer is told about each of their photos, and what to do about it."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.utils.translation import gettext as _

from selection.prefilter import Status
from selection.results import USABLE_OUTCOMES, Outcome
from selection.side_names import side_direction, side_name
from tasks_app.models import Photo
from tasks_app.services.photos.verdicts import (
    WordedVerdict,
    awaits_requester,
    flaw_of,
    reason_for_volunteer,
)
from tasks_app.services.results.coverage import showing_a_side


@dataclass(frozen=True)
class Advice:
    tone: str
    badge: str
    text: str
    is_about_picture: bool = False  # So no correction of its record would help.


def firsts_of_their_sides(photos: Collection[Photo]) -> set[UUID]:
    """The earliest usable photo of each side, in the tasks that `photos` belong to."""
    tasks = {photo.task_id for photo in photos if photo.outcome in USABLE_OUTCOMES}
    side = [F(name) for name in ("task", "period", "band", "sector")]
    place = Window(RowNumber(), partition_by=side, order_by="created_at")
    usable = showing_a_side(Photo.objects.filter(task__in=tasks))
    return set(usable.annotate(place=place).filter(place=1).values_list("pk", flat=True))


def advice_on(photo: Photo, verdict: WordedVerdict, is_first: bool) -> Advice:
    outcome, reason = photo.outcome, reason_for_volunteer(photo, verdict)
    if outcome in USABLE_OUTCOMES and photo.task:
        badge = _("Selected") if outcome == Outcome.SELECTED else _("Received")
        if not photo.faces_target:
            return Advice("warn", badge, _("The camera pointed away. Face the target and retake"))
        if is_first and photo.sector is not None and photo.task.side_count:
            name = side_name(photo.sector, photo.band or 0, photo.task.spec(), _)
            return Advice("good", badge, _("First photo of the %(name)s") % {"name": name})
        if is_first and photo.sector is not None:
            side = _(side_direction(photo.sector, photo.task.spec()))
            return Advice("good", badge, _("First photo of the %(side)s side") % {"side": side})
        if outcome == Outcome.SELECTED:
            return Advice("good", badge, _("One of the photos that show the subject best"))
        return Advice("", badge, reason)
    if flaw := flaw_of(photo):
        text = _("%(fault)s. %(remedy)s") % {"fault": _(flaw.fault), "remedy": _(flaw.remedy)}
        return Advice("warn", _("Retake"), text, is_about_picture=True)
    if awaits_requester(photo):
        return Advice("", _("In review"), reason, is_about_picture=True)
    if verdict.status == Status.FAILED or outcome in (Outcome.REJECTED, Outcome.UNREADABLE):
        return Advice("bad", _("Not used"), reason)
    if photo.task is None and photo.lat is None:
        return Advice("warn", _("Needs details"), _("The photo does not say where it was taken"))
    if verdict.status == Status.UNKNOWN or outcome == Outcome.NEEDS_REVIEW:
        return Advice("warn", _("Needs details"), reason)
    return Advice("", _("Being checked"), verdict.message)
