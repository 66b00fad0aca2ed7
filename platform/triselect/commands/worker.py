import os
import sys
import warnings

import click

from triselect import startup
from triselect.commands.serving import supervisor


@click.command("worker")
@startup.data_option
@click.option("--threads", type=click.IntRange(1), help="[default: one for each core, up to 8]")
@click.option("--with-scheduler", is_flag=True, help="Run the scheduler in this process too.")
def command(threads: int | None, with_scheduler: bool) -> None:
    """Run a Celery worker. Start as many as you like, on any machines."""
    supervisor.leave_with_supervisor()
    os.nice(5)  # On a shared machine, pages and uploads go first.
    if threads:
        os.environ["WORKER_THREADS"] = str(threads)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They would load every page's code.
    with startup.plain_errors():
        startup.load_django()

    from celery.exceptions import SecurityWarning

    from tasks_app.models import Job
    from triselect.background import scheduler
    from triselect.celery import app

    # The warning is about pickled messages run as root, and only JSON is accepted.
    warnings.simplefilter("ignore", SecurityWarning)
    vars(sys)["__stdout__"] = None  # Celery writes its farewells there, past the log.
    if with_scheduler:
        scheduler.start()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--queues", ",".join(Job.Kind.values), *alone])


if __name__ == "__main__":
    command()
