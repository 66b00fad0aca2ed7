"""An urgent finding mails the team at once. Past the limits it is still kept, and flagged."""

from datetime import UTC, timedelta

from django.db.models import Q
from django.utils import timezone

from tasks_app.access import Scope
from tasks_app.models import Campaign, Finding, Proposal, Task
from tasks_app.services.base import locks, mail
from tasks_app.services.results import notifications

WINDOW = timedelta(hours=1)
MAILS_PER_VOLUNTEER_AND_TASK = 3
MAILS_PER_VOLUNTEER = 10
MAILS_PER_TEAM = 60
NO_EMERGENCY_CALL = (
    "This is not an emergency call: nobody but your team has been told. "
    "Repeated reports may not be mailed, but the page below has them all."
)


def alert(finding: Finding, scope: Scope) -> None:
    """Call before the finding is saved, which then records that it was mailed."""
    if not finding.is_urgent or not _has_room(finding, scope):
        return
    place = finding.task or finding.proposal
    assert place is not None
    page = "assess" if finding.task else "places"
    news = "\n".join(filter(None, [*_what_was_said(finding), _where(place)]))
    finding.is_mailed = notifications.notify(
        scope, "Urgent", f"{news}\n\n{NO_EMERGENCY_CALL}", f"{scope.get_absolute_url()}{page}/"
    )


def has_alerted(finding: Finding) -> bool:
    return finding.is_mailed and mail.reaches_people()


def _has_room(finding: Finding, scope: Scope) -> bool:
    team = locks.key_of(scope)
    recent = Finding.objects.filter(
        Q(task=team) | Q(task__campaign=team) | Q(proposal__campaign=team),
        is_mailed=True,
        created_at__gt=timezone.now() - WINDOW,
    )
    mailed = list(recent.values_list("volunteer", "task"))
    theirs = [task for volunteer, task in mailed if volunteer == finding.volunteer_id]
    return (
        len(mailed) < MAILS_PER_TEAM
        and len(theirs) < MAILS_PER_VOLUNTEER
        and (isinstance(scope, Campaign) or theirs.count(scope.pk) < MAILS_PER_VOLUNTEER_AND_TASK)
    )


def _what_was_said(finding: Finding) -> list[str]:
    """A volunteer's words are quoted line by line, so that none can pass for the site's own."""
    said = finding.note.splitlines()
    for label, answer in finding.lines:
        said += f"{label}: {answer}".splitlines()
    if finding.proposal:
        said = [*f"Not on the list: {finding.proposal.title}".splitlines(), *said]
    author, moment = " ".join(finding.author.split()), finding.made_at.astimezone(UTC)
    return [
        f"From {author}, at {moment:%H:%M} UTC on {moment:%Y-%m-%d}.",
        *(f"> {each}" for each in said),
    ]


def _where(place: Task | Proposal) -> str:
    return "" if place.lat is None else f"Position: {place.lat:.5f}, {place.lon:.5f}"
