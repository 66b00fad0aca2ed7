"""Celery's tasks. A message names only a kind of job; the database says which one is next."""

import threading

from celery import shared_task
from django.db import connection

from tasks_app.models import Job
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.base.jobs.leases import Handler
from tasks_app.services.photos import blurring, purging, removal, resorting
from tasks_app.services.reconstruction import building
from tasks_app.services.runs import outcomes, preparation, stages
from tasks_app.services.series import aligning, downloads

HANDLERS: dict[str, Handler] = {
    # The largest photo takes seconds to decode, so one that takes minutes has hung its decoder.
    Job.Kind.PREPARE: Handler(preparation.prepare, preparation.set_aside, max_seconds=180),
    Job.Kind.PREFILTER: Handler(stages.prefilter, outcomes.fail_run),
    Job.Kind.VIEWPOINTS: Handler(stages.viewpoints, outcomes.fail_run),
    Job.Kind.VISUAL: Handler(stages.visual, outcomes.fail_run),
    Job.Kind.ALIGN: Handler(aligning.align, runs_apart=True),
    Job.Kind.FILM: Handler(downloads.make, downloads.give_up, runs_apart=True),
    Job.Kind.ERASE: Handler(removal.erase),
    Job.Kind.PURGE: Handler(purging.purge),
    Job.Kind.SORT: Handler(resorting.sort_some),
    Job.Kind.BLUR: Handler(blurring.search_some),
    Job.Kind.MODEL: Handler(building.build, building.give_up, runs_apart=True),
}
_working_apart = {kind: threading.Lock() for kind, each in HANDLERS.items() if each.runs_apart}


def work(kind: str) -> None:
    if kind in _working_apart:
        if _working_apart[kind].acquire(blocking=False):
            threading.Thread(target=_work_apart, args=[kind], name=kind, daemon=True).start()
        return
    if queue.due_jobs().filter(kind=kind)[1:].exists():
        queue.wake(kind)  # There is enough for another thread or worker.
    # A backlog can hold every thread for hours, so each takes whatever is next, of any kind.
    while leases.work_once(kind, HANDLERS[kind]):
        others = leases.next_jobs().exclude(kind__in=_working_apart)
        kind = others.values_list("kind", flat=True).first() or kind


def _work_apart(kind: str) -> None:
    try:
        while leases.work_once(kind, HANDLERS[kind]):
            pass
    finally:
        _working_apart[kind].release()
        connection.close()


def _register(kind: str) -> None:
    @shared_task(name=f"{__name__}.{kind}")
    def take_jobs() -> None:
        work(kind)


for each in HANDLERS:
    _register(each)
