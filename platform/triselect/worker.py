"""The embedded install's Celery worker, with the scheduler on a thread beside it."""

from typing import Any

from celery import beat, signals

from triselect.celery import app


@signals.worker_ready.connect
def start_scheduler(**kwargs: Any) -> None:
    app.send_task("tasks_app.jobs.sweep")
    scheduler: Any = beat.EmbeddedService(app, thread=True, scheduler_cls=beat.Scheduler)
    scheduler.start()


if __name__ == "__main__":
    app.start(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
