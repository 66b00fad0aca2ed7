"""The job table. The database is the truth; a Celery message only wakes a worker."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from tasks_app.models import Job

logger = logging.getLogger(__name__)

# A task's jobs queue this far apart, so a small task slips in between those of a huge one.
TURN_SPACING = timedelta(milliseconds=200)


def enqueue(kind: Job.Kind, **fields: Any) -> None:
    turn = timezone.now()
    if kind == Job.Kind.PREPARE:
        queued = Job.objects.filter(task=fields["task"])
        last = queued.aggregate(last=Max("turn"))["last"]
        turn = max(turn, last + TURN_SPACING) if last else turn
    Job.objects.create(kind=kind, turn=turn, **fields)
    transaction.on_commit(partial(wake, kind))


def wake(kind: str) -> None:
    try:
        current_app.send_task(f"tasks_app.jobs.{kind}", retry=False)
    except Exception as error:  # Each transport has its own errors, and the sweep covers them all.
        logger.warning("No worker was woken for a %s job: %s", kind, error)
