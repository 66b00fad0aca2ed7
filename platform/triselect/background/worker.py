"""A Celery worker, with a thread beside it that keeps its leases and says that it is alive."""

import logging
import os
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from celery import bootsteps, current_app, signals
from django.db import connection
from django.db.backends.signals import connection_created

from tasks_app.models import Heartbeat
from tasks_app.services.base.jobs import health, leases
from tasks_app.services.runs import without_model

logger = logging.getLogger(__name__)

KEEP_SECONDS = 2
TICK_SECONDS = 0.05


def repeat(action: Callable[[], None], pause_seconds: float) -> threading.Thread:
    """Carries on through any outage, and reports it once."""

    def loop() -> None:
        trouble = None
        while True:
            try:
                action()
                trouble = None
            except Exception as error:
                if trouble is not type(error):
                    logger.warning("%s failed, and will try again: %r", action.__name__, error)
                trouble = type(error)
                connection.close()
            time.sleep(pause_seconds)

    thread = threading.Thread(target=loop, name=action.__name__, daemon=True)
    thread.start()
    return thread


def keep_alive() -> None:
    if hung := leases.overdue():
        # A thread cannot be stopped, so the process goes, and this counts as a crash.
        logger.critical("The %s has hung; stopping the worker", hung[0])
        os._exit(1)
    leases.renew()
    health.beat(Heartbeat.Role.WORKER)


class NoticeFreeThreads(bootsteps.StartStopStep):
    """With no prefetching, Celery sees that a thread is free only at its timer's next tick."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:
        if parent.app.conf.worker_disable_prefetch:
            parent.timer.call_repeatedly(TICK_SECONDS, lambda: None)


current_app.steps["worker"].add(NoticeFreeThreads)


@signals.worker_init.connect
def before_start(**kwargs: Any) -> None:
    connection_created.connect(_commit_without_waiting)
    import_module("selection.methods.triselect")  # So that the first photo does not wait for it.


@signals.worker_ready.connect
def after_start(**kwargs: Any) -> None:
    repeat(keep_alive, KEEP_SECONDS)
    without_model.select_again()
    connection.close()


@signals.worker_shutting_down.connect
def before_stop(**kwargs: Any) -> None:
    leases.stopping.set()


def _commit_without_waiting(connection: Any, **kwargs: Any) -> None:
    """A power cut may undo a worker's last commits. That only puts their jobs back in the queue."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA synchronous=NORMAL")
