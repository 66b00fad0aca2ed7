"""The engine runs its own threads, on many small jobs that libraries' threads only slow down."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8  # More only queue for the interpreter.


class Threads:
    def __init__(self, count: int | None = None) -> None:
        """By default, one for each core that this process may use."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._count = count or min(cores or 1, MOST_THREADS)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        suit_libraries_to_small_jobs()
        if min(self._count, len(items)) <= 1:
            yield from map(work, items)
            return
        with ThreadPoolExecutor(self._count) as executor:
            yield from executor.map(work, items)


@cache
def suit_libraries_to_small_jobs() -> None:
    """For the whole process, and for good: restoring the old limits would race with other runs."""
    cv2.setNumThreads(1)
    ThreadpoolController().limit(limits=1, user_api="blas")
    # glibc keeps freed memory up to twice the largest block that was ever freed (mallopt(3)).
    # Without this, it hands back each photo's scratch arrays, only to fault them in again.
    np.empty(16 * 2**20, np.uint8)
