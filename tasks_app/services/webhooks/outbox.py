"""Sends deliveries in the background, and again after a failure. No request waits for one."""

import logging
import threading
from datetime import timedelta
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from tasks_app.models import Delivery

logger = logging.getLogger(__name__)

# The pauses that Standard Webhooks suggests: ten attempts in about three days.
PAUSES = [timedelta(seconds=5), timedelta(minutes=5), timedelta(minutes=30)]
PAUSES += [timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)]
LEASE = timedelta(minutes=2)  # If its sender dies, a delivery is due again after this long.
TURN = timedelta(seconds=10)  # Then a webhook makes way for the next.
LOG_LIFE = timedelta(days=30)
LOGGED_ATTEMPTS = 20

_senders = threading.Semaphore(4)  # Each holds a connection to the database.
_in_hand: set[UUID] = set()


def send_in_background() -> None:
    """Each webhook has at most one thread, so one that hangs does not hold up the others."""
    for webhook_id in set(_due().values_list("webhook", flat=True).distinct()) - _in_hand:
        _in_hand.add(webhook_id)
        threading.Thread(target=_take_turn, args=[webhook_id], daemon=True).start()


def send_due(webhook_id: UUID) -> None:
    """The oldest first, for one turn."""
    until = timezone.now() + TURN
    theirs = Delivery.objects.filter(webhook=webhook_id).select_related("webhook")
    while timezone.now() < until and (delivery := (theirs & _due()).order_by("due_at").first()):
        unclaimed = _due().filter(pk=delivery.pk, attempts=delivery.attempts)
        if unclaimed.update(attempts=F("attempts") + 1, due_at=timezone.now() + LEASE):
            _send(delivery)


def send_again(deliveries: QuerySet[Delivery]) -> int:
    """Those that are not delivered start their attempts afresh. Returns how many."""
    undelivered = deliveries.exclude(state=Delivery.State.DELIVERED)
    return undelivered.update(state=Delivery.State.WAITING, attempts=0, due_at=timezone.now())


def forget_old() -> None:
    over = Delivery.objects.exclude(state=Delivery.State.WAITING)
    over.filter(due_at__lt=timezone.now() - LOG_LIFE).delete()


def _due() -> QuerySet[Delivery]:
    living = Delivery.objects.filter(
        task__deleted_at=None, webhook__task__deleted_at=None, webhook__campaign__deleted_at=None
    )
    return living.filter(state=Delivery.State.WAITING, due_at__lte=timezone.now())


def _send(delivery: Delivery) -> None:
    from tasks_app.services.webhooks import posting  # httpx is slow to import.

    attempt, due_at = posting.post(delivery), timezone.now()
    log = [*delivery.log, {"at": due_at.isoformat(), **vars(attempt)}][-LOGGED_ATTEMPTS:]
    if attempt.is_delivered:
        state = Delivery.State.DELIVERED
    elif attempt.is_unwanted or delivery.attempts >= len(PAUSES):
        state = Delivery.State.FAILED
    else:
        state, due_at = Delivery.State.WAITING, due_at + PAUSES[delivery.attempts]
    Delivery.objects.filter(pk=delivery.pk).update(state=state, log=log, due_at=due_at)


def _take_turn(webhook_id: UUID) -> None:
    try:
        with _senders:
            send_due(webhook_id)
    except DatabaseError as error:
        logger.warning("Sending to the webhook %s failed, and will go on: %r", webhook_id, error)
    finally:
        _in_hand.discard(webhook_id)
        connection.close()
