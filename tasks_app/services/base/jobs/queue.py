"""The job table. The database is the truth; a Celery message only wakes a worker."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tasks_app.models import Job, Photo, Task

logger = logging.getLogger(__name__)

HEAVY_PIXELS = 50_000_000

_sender = ThreadPoolExecutor(1, "wake")
_unsent: set[str] = set()


def enqueue(kind: Job.Kind, **fields: Any) -> None:
    turn = 0
    if kind == Job.Kind.PREPARE:
        turn = _next_turn(fields["task"])
    elif kind in (Job.Kind.PURGE, Job.Kind.SORT, Job.Kind.BLUR, Job.Kind.ALIGN, Job.Kind.FILM):
        turn = _current_turn()  # One step in each round of photos.
    heavy = "photo" in fields and is_heavy(fields["photo"])
    Job.objects.create(kind=kind, turn=turn, is_heavy=heavy, **fields)
    transaction.on_commit(partial(wake, kind))


def enqueue_once(kind: Job.Kind, **fields: Any) -> None:
    """Unless the same job is waiting or running. One that has failed makes way for it.

    The caller holds a lock, so that two cannot pass the check together.
    """
    same = Job.objects.filter(kind=kind, **fields)
    if not same.filter(has_failed=False).exists():
        same.delete()
        enqueue(kind, **fields)


def is_heavy(photo: Photo) -> bool:
    """Decoding its original may take seconds, and a gigabyte."""
    return bool(photo.original) and (photo.width_px or 0) * (photo.height_px or 0) > HEAVY_PIXELS


def due_jobs() -> QuerySet[Job]:
    """In the order in which workers take them."""
    return Job.objects.filter(has_failed=False, free_at__lte=timezone.now()).order_by("turn", "pk")


def wake(kind: str) -> None:
    """Returns at once, so that a dead or hung broker never holds up a request."""
    if kind not in _unsent:
        _unsent.add(kind)
        _sender.submit(_send_or_leave_to_sweep, kind)


def send(kind: str) -> None:
    """One waiting message is as good as many, so they never pile up while workers are away."""
    with current_app.producer_or_acquire() as producer:
        if not producer.channel.queue_declare(kind).message_count:
            name = f"tasks_app.jobs.{kind}"
            current_app.send_task(name, queue=kind, producer=producer, retry=False)


def check_broker() -> None:
    with current_app.producer_or_acquire() as producer:
        producer.channel.queue_declare(Job.Kind.PREPARE.value)


def _send_or_leave_to_sweep(kind: str) -> None:
    _unsent.discard(kind)
    try:
        send(str(kind))
    except Exception as error:  # Each transport has its own errors. The sweep reports an outage.
        logger.debug("No worker was woken for a %s job: %s", kind, error)


def _next_turn(task: Task | None) -> int:
    """Tasks take turns, one photo each. A task with none waiting joins the current round."""
    theirs = Job.objects.filter(task=task, kind=Job.Kind.PREPARE, has_failed=False)
    last = theirs.order_by("-turn").values_list("turn", flat=True).first()
    return last + 1 if last else _current_turn()


def _current_turn() -> int:
    return due_jobs().filter(turn__gt=0).values_list("turn", flat=True).first() or 1
