"""Sends deliveries in the background, and again after a failure. No request waits for one."""

import logging
import threading
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tasks_app.models import Delivery, Webhook
from tasks_app.services.base import mail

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


@transaction.atomic
def send_again(webhook: Webhook) -> int:
    """Switches it on, and tries afresh all that is not delivered. Returns how many."""
    Webhook.objects.filter(pk=webhook.pk).update(is_off=False)
    undelivered = webhook.deliveries.exclude(state=Delivery.State.DELIVERED)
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
    if attempt.is_unwanted or (state == Delivery.State.FAILED and _is_dead(delivery.webhook)):
        _switch_off(delivery.webhook, attempt.outcome)


def _is_dead(webhook: Webhook) -> bool:
    """An address that refuses one message and takes the others is not dead."""
    delivered = webhook.deliveries.filter(state=Delivery.State.DELIVERED)
    return not delivered.filter(due_at__gt=timezone.now() - sum(PAUSES, timedelta())).exists()


@transaction.atomic
def _switch_off(webhook: Webhook, outcome: str) -> None:
    """Its messages are kept as failed, so that switching it on again loses none."""
    webhook.deliveries.filter(state=Delivery.State.WAITING).update(state=Delivery.State.FAILED)
    holder = webhook.campaign or webhook.task
    was_on = Webhook.objects.filter(pk=webhook.pk, is_off=False).update(is_off=True)
    if was_on and holder and holder.owner and holder.owner.email:
        subject = " ".join(f"A webhook is switched off: {holder.title}".split())
        page = f"{settings.SITE_URL}{holder.get_absolute_url()}webhooks/"
        news = f"{outcome} Switch it on again to send what it has missed."
        mail.post([holder.owner.email], subject, f"{subject}\n{news}\n\n{page}\n")


def _take_turn(webhook_id: UUID) -> None:
    try:
        with _senders:
            send_due(webhook_id)
    except DatabaseError as error:
        logger.warning("Sending to the webhook %s failed, and will go on: %r", webhook_id, error)
    finally:
        _in_hand.discard(webhook_id)
        connection.close()
