"""Celery's tasks. A message names only a kind of job; the database says which one is next."""

from celery import shared_task

from tasks_app.models import Job
from tasks_app.services.base.jobs import leases, queue
from tasks_app.services.base.jobs.leases import Handler
from tasks_app.services.photos import blurring, purging, removal
from tasks_app.services.runs import outcomes, preparation, stages
from tasks_app.services.series import aligning, downloads

HANDLERS: dict[str, Handler] = {
    # The largest photo takes seconds to decode, so one that takes minutes has hung its decoder.
    Job.Kind.PREPARE: Handler(preparation.prepare, preparation.set_aside, max_seconds=180),
    Job.Kind.PREFILTER: Handler(stages.prefilter, outcomes.fail_run),
    Job.Kind.VIEWPOINTS: Handler(stages.viewpoints, outcomes.fail_run),
    Job.Kind.VISUAL: Handler(stages.visual, outcomes.fail_run),
    Job.Kind.ALIGN: Handler(aligning.align),
    Job.Kind.FILM: Handler(downloads.make, downloads.give_up),
    Job.Kind.ERASE: Handler(removal.erase),
    Job.Kind.PURGE: Handler(purging.purge),
    Job.Kind.BLUR: Handler(blurring.search_some),
}


def work(kind: str) -> None:
    if queue.due_jobs().filter(kind=kind)[1:].exists():
        queue.wake(kind)  # There is enough for another thread or worker.
    # A backlog can hold every thread for hours, so each takes whatever is next, of any kind.
    while leases.work_once(kind, HANDLERS[kind]):
        kind = leases.next_jobs().values_list("kind", flat=True).first() or kind


def _register(kind: str) -> None:
    @shared_task(name=f"{__name__}.{kind}")
    def take_jobs() -> None:
        work(kind)


for each in HANDLERS:
    _register(each)
