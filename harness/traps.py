"""Loaded into a test's workers. A file in TRAPS, named for a step, kills the next to do it."""

import os
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from selection import pipeline
from tasks_app.models import Photo
from tasks_app.services.results import notifications
from tasks_app.services.runs import preparation

STEPS = {
    "prepare": (preparation, "_mark_ready"),
    "prefilter": (pipeline, "run_prefilter"),
    "viewpoints": (pipeline, "run_viewpoints"),
    "visual": (pipeline, "run_visual"),
    "saving": (notifications, "after_run"),
}


def trapped(step: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        with suppress(FileNotFoundError):
            Path(os.environ["TRAPS"], step).unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    return call


def decode(photo: Photo, decode: Callable[[Photo], object] = preparation._decode) -> None:
    if photo.file == "crashes.jpg":
        time.sleep(0.3)  # So that other photos are in hand too.
        os.kill(os.getpid(), signal.SIGSEGV)
    decode(photo)


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for step, (module, name) in STEPS.items():
    setattr(module, name, trapped(step, getattr(module, name)))
preparation._decode = decode
