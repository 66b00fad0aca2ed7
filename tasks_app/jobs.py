"""Celery's tasks. A message names only a kind of job; the database says which one is next."""

import time

from celery import shared_task

from tasks_app.models import Job
from tasks_app.services import leases, outcomes, preparation, removal, stages
from tasks_app.services.leases import Handler
from tasks_app.services.sweep import sweep as sweep_once

HANDLERS = {
    Job.Kind.PREPARE: Handler(preparation.prepare, preparation.set_aside),
    Job.Kind.PREFILTER: Handler(stages.prefilter, outcomes.fail_run),
    Job.Kind.VIEWPOINTS: Handler(stages.viewpoints, outcomes.fail_run),
    Job.Kind.VISUAL: Handler(stages.visual, outcomes.fail_run),
    Job.Kind.ERASE: Handler(removal.erase),
}
# A thread goes back to the broker after this long, so that a stage never waits behind a backlog.
SLICE_SECONDS = 0.4


def work(kind: Job.Kind) -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    while leases.work_once(kind, HANDLERS[kind]) and time.monotonic() < deadline:
        pass


@shared_task
def prepare() -> None:
    work(Job.Kind.PREPARE)


@shared_task
def prefilter() -> None:
    work(Job.Kind.PREFILTER)


@shared_task
def viewpoints() -> None:
    work(Job.Kind.VIEWPOINTS)


@shared_task
def visual() -> None:
    work(Job.Kind.VISUAL)


@shared_task
def erase() -> None:
    work(Job.Kind.ERASE)


@shared_task
def sweep() -> None:
    sweep_once()
