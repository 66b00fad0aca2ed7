"""The periodic work. It runs outside the queue, so that it goes on when every worker is busy."""

import threading

from tasks_app.services.upkeep.housekeeping import TIDY_EVERY, tidy
from tasks_app.services.upkeep.scrubbing import empty_log
from tasks_app.services.upkeep.sweep import sweep
from triselect.background.worker import repeat

SWEEP_SECONDS = 1
SCRUB_SECONDS = 60


def start() -> threading.Thread:
    """Every step is safe to repeat, so a second scheduler does no harm."""
    repeat(tidy, TIDY_EVERY.total_seconds())
    repeat(empty_log, SCRUB_SECONDS)
    return repeat(sweep, SWEEP_SECONDS)
