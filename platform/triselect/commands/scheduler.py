import signal
import sys

import click

from triselect import startup


@click.command("scheduler")
@startup.data_option
def command() -> None:
    """Run the periodic work: wake workers for lost jobs, send mail, and tidy up."""
    with startup.plain_errors():
        startup.load_django()

    from triselect.background import scheduler

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    scheduler.start().join()
