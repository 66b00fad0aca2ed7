"""Runs child processes, restarts one that dies, and stops them all together."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence

logger = logging.getLogger(__name__)

LIFELINE = "TRISELECT_LIFELINE"
RESTART_PAUSE_SECONDS = 1
STOP_GRACE_SECONDS = 4

Children = Mapping[str, subprocess.Popen[bytes]]


def supervise(commands: Mapping[str, Sequence[str]], tick: Callable[[Children], None]) -> None:
    """Returns after Ctrl-C or SIGTERM. Children stay in this process group.

    `tick` sees a child that has stopped before it is restarted, and may raise to stop them all.
    """
    received: list[int] = []  # Not an Event: a handler that takes a lock can deadlock its thread.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, frame: received.append(number))

    def lasts(seconds: float) -> bool:
        time.sleep(seconds)
        return not received

    children = {name: _start(command) for name, command in commands.items()}
    try:
        while lasts(0.1):
            stopped = {name: child for name, child in children.items() if child.poll() is not None}
            if stopped and not lasts(RESTART_PAUSE_SECONDS):
                break
            tick(children)
            for name, child in stopped.items():
                logger.warning("The %s stopped with %s; restarting it", name, child.returncode)
                children[name] = _start(commands[name])
    finally:
        _stop(list(children.values()))


def leave_with_supervisor() -> None:
    """For a child. Its input is a pipe that closes when the supervisor ends, even by kill -9."""

    def wait_and_leave() -> None:
        os.read(0, 1)
        os._exit(1)

    if os.environ.pop(LIFELINE, None):
        threading.Thread(target=wait_and_leave, daemon=True).start()


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {LIFELINE: "1"})


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()  # Nothing is lost: an unfinished job's lease runs out.
            child.wait()
