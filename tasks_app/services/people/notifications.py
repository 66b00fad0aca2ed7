"""Tells requesters when a task reaches full coverage or closes.

A notice is saved with the change that it reports, and the sweep sends it from a thread of its own.
So no request, run or worker thread ever waits for the mail server.
"""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from selection.sectors import SectorState
from tasks_app.access import Scope
from tasks_app.models import Campaign, Membership, Run, Task
from tasks_app.models.notice import Notice
from tasks_app.services.results import coverage

logger = logging.getLogger(__name__)

# Also the claim on a notice, so it outlasts a slow delivery. It doubles with each attempt.
FIRST_RETRY = timedelta(minutes=4)
MAX_ATTEMPTS = 10

_sending = threading.Lock()


@transaction.atomic
def after_run(run: Run) -> None:
    covered = run.coverage and all(each["state"] == SectorState.COVERED for each in run.coverage)
    first_time = Task.objects.filter(pk=run.task_id, covered_at=None)
    if covered and first_time.update(covered_at=timezone.now()):
        _notify(run.task, "Every side is covered", f"Photos selected: {len(run.picks)}.")


def after_close(scope: Scope) -> None:
    if isinstance(scope, Campaign):
        covered = scope.tasks.exclude(covered_at=None).count()
        news = f"Tasks that reached full coverage: {covered} of {scope.tasks.count()}."
    else:
        news = f"{coverage.summary(coverage.sector_states(scope))}."
    _notify(scope, "Closed", news)


def recipients(scope: Scope) -> set[str]:
    """A task's owner; in a campaign, its owners and editors, whoever made the task."""
    campaign = scope if isinstance(scope, Campaign) else scope.campaign
    people = Q(pk=(campaign or scope).owner_id)
    if campaign:
        people |= Q(pk__in=campaign.memberships.exclude(role=Membership.Role.VIEWER).values("user"))
    users = User.objects.filter(people, is_active=True).exclude(email="")
    return set(users.values_list("email", flat=True))


def send_in_background() -> None:
    if not _sending.locked() and _due().exists():
        threading.Thread(target=_send_and_disconnect, daemon=True).start()


def send_due() -> None:
    with _sending:
        while notice := _due().order_by("pk").first():
            retry_at = timezone.now() + FIRST_RETRY * 2**notice.attempts
            unclaimed = _due().filter(pk=notice.pk, attempts=notice.attempts)
            if unclaimed.update(attempts=notice.attempts + 1, due_at=retry_at):
                _send(notice)


def _notify(scope: Scope, headline: str, news: str) -> None:
    name, within = scope.title, ""
    if isinstance(scope, Task) and scope.campaign:
        name, within = f"{scope.reference} {scope.title}", f"Campaign: {scope.campaign.title}\n"
    subject = " ".join(f"{headline}: {name}".split())
    body = f"{subject}\n{within}{news}\n\n{settings.SITE_URL}{scope.get_absolute_url()}\n"
    Notice.objects.bulk_create(
        Notice(recipient=each, subject=subject, body=body) for each in sorted(recipients(scope))
    )


def _due() -> QuerySet[Notice]:
    return Notice.objects.filter(due_at__lte=timezone.now())


def _send(notice: Notice) -> None:
    try:
        send_mail(notice.subject, notice.body, None, [notice.recipient])
    except Exception as error:  # Each mail backend has errors of its own.
        logger.warning("E-mail %s failed on attempt %s: %s", notice.pk, notice.attempts + 1, error)
        if notice.attempts + 1 < MAX_ATTEMPTS:
            return
    notice.delete()


def _send_and_disconnect() -> None:
    try:
        send_due()
    finally:
        connection.close()
