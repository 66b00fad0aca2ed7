"""Places that volunteers find and the list lacks. An editor makes a task of one, or declines it."""

from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from uuid import UUID

import numpy as np
from django.contrib.auth.models import User
from django.db.models import QuerySet

from selection.geo import east_north
from selection.wording import metres
from tasks_app.errors import Refusal
from tasks_app.models import Campaign, Finding, Proposal, Task
from tasks_app.services import tasks
from tasks_app.services.base import locks
from tasks_app.services.findings import recording, statements, urgency
from tasks_app.services.findings.recording import Content
from tasks_app.services.findings.statements import Envelope
from tasks_app.services.photos import tray

MAX_PER_VOLUNTEER = 500
UNNAMED = "Unnamed place"


@dataclass(frozen=True)
class Place:
    title: str
    lat: float | None
    lon: float | None


@dataclass(frozen=True)
class Report:
    """`finding` is blank if it was removed after the place was accepted."""

    proposal: Proposal
    finding: Finding
    nearest: str


def waiting(campaign: Campaign) -> QuerySet[Proposal]:
    return campaign.proposals.filter(state=Proposal.State.WAITING)


def propose(
    campaign: Campaign, envelope: Envelope, place: Place, content: Content
) -> tuple[Proposal, bool]:
    """Also says whether it is new. A repeat adds the photos that it names."""
    with locks.alone_in(campaign):
        if earlier := statements.sent_before(campaign.proposals.all(), envelope):
            _add_photos(earlier, content.photos)
            return earlier, False
        statements.sent_before(Finding.objects.none(), envelope)  # Its finding takes the id too.
        statements.check_welcome(campaign, envelope, campaign.proposals.all(), MAX_PER_VOLUNTEER)
        finding = recording.draft(campaign, envelope, content)
        finding.proposal = proposal = campaign.proposals.create(
            id=envelope.id,
            volunteer=envelope.volunteer,
            title=place.title or UNNAMED,
            lat=place.lat,
            lon=place.lon,
        )
        urgency.alert(finding, campaign)
        finding.save(force_insert=True)
    return proposal, True


def accept(proposal: Proposal, editor: User | None, changes: dict[str, Any]) -> Proposal:
    """Publishes a task, with the editor's `changes`, and gives it the finding and its photos."""
    with locks.alone_in(proposal.campaign):
        proposal = _current(proposal)
        if proposal.state == Proposal.State.ACCEPTED:
            return proposal
        values = {"title": proposal.title, "lat": proposal.lat, "lon": proposal.lon} | changes
        task = tasks.publish(owner=editor, campaign=proposal.campaign, **values)
        finding = proposal.finding
        finding.task, finding.proposal = task, None
        finding.save(update_fields=["task", "proposal"])
        proposal.state, proposal.task = Proposal.State.ACCEPTED, task
        proposal.save(update_fields=["state", "task"])
        _hand_over_photos(finding, task)
        recording.add_up(finding, task)
    return proposal


def decline(proposal: Proposal) -> Proposal:
    """It is kept, and can still be accepted. Its photos stay where they are."""
    with locks.alone_in(proposal.campaign):
        proposal = _current(proposal)
        if proposal.state == Proposal.State.ACCEPTED:
            message = "Someone has accepted this place. To take it back, delete its task."
            raise Refusal(message, "accepted", HTTPStatus.CONFLICT)
        proposal.state = Proposal.State.DECLINED
        proposal.save(update_fields=["state"])
    return proposal


def reports(proposals: Sequence[Proposal], beside: Campaign | None = None) -> list[Report]:
    """With `beside`, each names that campaign's nearest task, which may be the same place."""
    said = Finding.objects.select_related("volunteer__user").in_bulk(
        [each.pk for each in proposals]
    )
    listed = list(beside.tasks.values_list("title", "lat", "lon")) if beside and proposals else []
    places = np.array([place for _, *place in listed])

    def nearest(proposal: Proposal) -> str:
        if not listed or proposal.lat is None or proposal.lon is None:
            return ""
        distances_m = np.hypot(*east_north((proposal.lat, proposal.lon), places).T)
        return (
            f"{metres(distances_m.min())} from the nearest task, {listed[distances_m.argmin()][0]}"
        )

    return [
        Report(each, said.get(each.pk) or Finding(volunteer=each.volunteer), nearest(each))
        for each in proposals
    ]


def _current(proposal: Proposal) -> Proposal:
    if found := Proposal.objects.filter(pk=proposal.pk).first():
        return found
    raise Refusal("Its volunteer has withdrawn this place.", "deleted", HTTPStatus.NOT_FOUND)


def _add_photos(proposal: Proposal, photo_ids: Sequence[UUID]) -> None:
    if finding := Finding.objects.filter(pk=proposal.pk).first():
        named = dict.fromkeys([*finding.photos, *map(str, photo_ids)])
        finding.photos = list(named)[: recording.MAX_PHOTOS]
        finding.save(update_fields=["photos"])
        if finding.task:
            _hand_over_photos(finding, finding.task)


def _hand_over_photos(finding: Finding, task: Task) -> None:
    """Only the volunteer's own, and none that an editor has put somewhere."""
    if task.campaign:
        theirs = task.campaign.photos.filter(volunteer=finding.volunteer_id, is_assigned=False)
        tray.assign(theirs.filter(pk__in=finding.photos), task)
