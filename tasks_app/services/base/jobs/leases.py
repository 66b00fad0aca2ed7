"""Claiming a job under a short, renewed lease, with a cap on attempts."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from tasks_app.models import Job
from tasks_app.services.base import locks
from tasks_app.services.base.jobs.outages import is_deleted_meanwhile, is_outage
from tasks_app.services.base.jobs.queue import due_jobs

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=7)
RETRY_PAUSE = timedelta(seconds=2)
MAX_ATTEMPTS = 3
CRASHED = "The worker stopped each time it tried this."
# Every worker tries the first job in the queue; those that lose it try the next few.
CANDIDATES = 4


class LeaseLost(Exception):
    """Another worker has the job, or the job was cancelled."""


@dataclass(frozen=True)
class Handler:
    """`run` ends by entering `finishing(job)`. `give_up` records that the job failed for good."""

    run: Callable[[Job], None]
    give_up: Callable[[Job], object] = lambda job: None
    max_seconds: float = math.inf
    # It may take minutes, so it has a thread that no other job needs.
    runs_apart: bool = False


class _Turnstile:
    """Jobs run side by side, but a retried one runs alone, so a second crash is its own."""

    def __init__(self) -> None:
        self._entry = threading.Lock()
        self._idle = threading.Condition()
        self._running = 0

    def admit(self, job: Job) -> AbstractContextManager[None]:
        return self.alone() if job.attempts else self.shared()

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._entry, self._idle:
            self._running += 1
        try:
            yield
        finally:
            with self._idle:
                self._running -= 1
                self._idle.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._entry:
            with self._idle:
                self._idle.wait_for(lambda: self._running == 0)
            yield


_turnstile = _Turnstile()
_heavy_job = threading.Lock()
_in_hand: dict[UUID | None, tuple[Job, float]] = {}  # By lease, with the time it must be done by.
stopping = threading.Event()


def work_once(kind: str, handler: Handler) -> bool:
    """Does the next job of this kind. False when none is due, or an outage calls for a rest."""
    while not stopping.is_set() and (jobs := list(next_jobs().filter(kind=kind)[:CANDIDATES])):
        for job in jobs:
            if job.is_heavy and not _heavy_job.acquire(blocking=False):
                continue
            try:
                with nullcontext() if handler.runs_apart else _turnstile.admit(job):
                    if _claim(job):
                        return _attempt(job, handler)
            finally:
                if job.is_heavy:
                    _heavy_job.release()
    return False


def next_jobs() -> QuerySet[Job]:
    """While one of this worker's threads has a heavy job, the others keep to light ones."""
    return due_jobs().filter(is_heavy=False) if _heavy_job.locked() else due_jobs()


def take_along(job: Job, others: list[int]) -> None:
    """Puts more jobs under this one's lease, to be finished with it. Only for first attempts."""
    fresh = due_jobs().filter(pk__in=others, attempts=0)
    fresh.update(lease=job.lease, attempts=1, free_at=timezone.now() + LEASE, error="")


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """One transaction that removes the lease's jobs and saves its result, or does neither."""
    with transaction.atomic(), connection.cursor() as cursor:
        key = Coalesce("task__campaign", "task", "photo__campaign")
        locks.take(held_with(job).values_list(key, flat=True), shared=True)
        if connection.vendor == "postgresql":
            # Times out before PostgreSQL looks for deadlocks, so the job fails and not a request.
            cursor.execute("SET LOCAL lock_timeout = '900ms'")
        if not held_with(job).delete()[0]:
            raise LeaseLost
        yield


def renew() -> None:
    """Extends the lease of every job that this process is working on."""
    if held := list(_in_hand):
        Job.objects.filter(lease__in=held).update(free_at=timezone.now() + LEASE)


def overdue() -> list[Job]:
    return [job for job, deadline in list(_in_hand.values()) if time.monotonic() > deadline]


def held_with(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(lease=job.lease)


def _claim(job: Job) -> bool:
    job.lease = uuid4()
    unclaimed = due_jobs().filter(pk=job.pk, attempts=job.attempts)
    job.attempts += 1
    free_at = timezone.now() + LEASE
    return bool(unclaimed.update(lease=job.lease, attempts=job.attempts, free_at=free_at, error=""))


def _attempt(job: Job, handler: Handler) -> bool:
    if job.attempts > MAX_ATTEMPTS:
        _give_up(job, handler)
        return True
    _in_hand[job.lease] = job, time.monotonic() + handler.max_seconds
    try:
        handler.run(job)
    except LeaseLost:
        pass
    except Exception as error:
        if is_deleted_meanwhile(error) and not held_with(job).exists():
            return True  # Cancelled, along with its task or photo.
        # A full disk or an absent database is not the job's fault, so it costs no attempt.
        outage = is_outage(error)
        logger.warning("The %s failed: %s", job, error, exc_info=not outage)
        _put_back(job, job.attempts - outage, f"{type(error).__name__}: {error}")
        return not outage
    finally:
        del _in_hand[job.lease]
    return True


def _put_back(job: Job, attempts: int, error: str) -> None:
    """Waits out a database outage, since a lease left to expire would count as a crash."""
    while not stopping.is_set():
        try:
            free_at = timezone.now() + RETRY_PAUSE
            held_with(job).update(lease=None, free_at=free_at, attempts=attempts, error=error)
        except DatabaseError as failure:
            if connection.in_atomic_block or not is_outage(failure):
                raise
            connection.close()
            time.sleep(0.5)
        else:
            return


@transaction.atomic
def _give_up(job: Job, handler: Handler) -> None:
    job.error = job.error or CRASHED
    if held_with(job).update(has_failed=True, lease=None, attempts=MAX_ATTEMPTS, error=job.error):
        logger.error("Gave up on the %s: %s", job, job.error)
        handler.give_up(job)
