"""The outbox. A message is saved with the change that it reports, and sent in the background.

So no request, run or worker thread ever waits for the mail server, or fails with it.
"""

import logging
import threading
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.models import Notice

logger = logging.getLogger(__name__)

# No other sender takes a notice for this long, so it must outlast a slow delivery. It then doubles.
FIRST_RETRY = timedelta(minutes=4)
MAX_ATTEMPTS = 10

_sending = threading.Lock()


def reaches_people() -> bool:
    """With no mail server, messages only go to files."""
    return "filebased" not in settings.EMAIL_BACKEND


def post(recipients: Iterable[str], subject: str, body: str) -> None:
    Notice.objects.bulk_create(
        Notice(recipient=each, subject=subject, body=body) for each in recipients
    )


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
