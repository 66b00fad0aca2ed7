"""Claiming a job under a short, renewed lease, with a cap on attempts."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tasks_app.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=9)
RETRY_PAUSE = timedelta(seconds=2)
MAX_ATTEMPTS = 3


class LeaseLost(Exception):
    """Another worker has the job, or the job was cancelled."""


@dataclass(frozen=True)
class Handler:
    """`run` ends by entering `finishing(job)`. `give_up` records that the job failed for good."""

    run: Callable[[Job], None]
    give_up: Callable[[Job], None] = lambda job: None


class _Turnstile:
    """Jobs run side by side, but a retried one runs alone: a crash then names its culprit."""

    def __init__(self) -> None:
        self._entry = threading.Lock()
        self._idle = threading.Condition()
        self._running = 0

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


def due_jobs() -> QuerySet[Job]:
    return Job.objects.filter(has_failed=False, free_at__lte=timezone.now())


def work_once(kind: str, handler: Handler) -> bool:
    """Does the next job of this kind. False when none is due."""
    while job := due_jobs().filter(kind=kind).order_by("turn").first():
        with _turnstile.alone() if job.attempts else _turnstile.shared():
            if _claim(job):
                _attempt(job, handler)
                return True
    return False


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """One transaction that removes the job and saves its result, or does neither."""
    with transaction.atomic():
        if not _held(job).delete()[0]:
            raise LeaseLost
        yield


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def _claim(job: Job) -> bool:
    job.lease = uuid4()
    unclaimed = due_jobs().filter(pk=job.pk, attempts=job.attempts)
    job.attempts += 1
    free_at = timezone.now() + LEASE
    return bool(unclaimed.update(lease=job.lease, attempts=job.attempts, free_at=free_at))


def _attempt(job: Job, handler: Handler) -> None:
    if job.attempts > MAX_ATTEMPTS:
        job.error = job.error or "The worker stopped each time it tried this."
        with transaction.atomic():
            if _held(job).update(has_failed=True, attempts=MAX_ATTEMPTS, error=job.error):
                handler.give_up(job)
        return
    try:
        with _renewed(job):
            handler.run(job)
    except LeaseLost:
        pass
    except Exception as error:
        logger.exception("%s failed", job)
        _held(job).update(
            lease=None,
            free_at=timezone.now() + RETRY_PAUSE,
            attempts=F("attempts") - _is_outage(error),
            error=f"{type(error).__name__}: {error}",
        )


def _is_outage(error: Exception) -> bool:
    """A full disk or an absent database is not the job's fault, so it costs no attempt."""
    if isinstance(error, OSError):
        return error.errno is not None and not isinstance(error, FileNotFoundError)
    return isinstance(error, OperationalError | InterfaceError)


@contextmanager
def _renewed(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError):
                _held(job).update(free_at=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
