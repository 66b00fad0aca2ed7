"""The engine runs its own threads, on many small jobs that BLAS's threads only slow down."""

from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController


@cache
def keep_blas_to_one_thread() -> None:
    """For the whole process, and for good: restoring the old limit would race with other runs."""
    ThreadpoolController().limit(limits=1, user_api="blas")


@cache
def keep_freed_memory() -> None:
    """Stops glibc from handing each photo's scratch arrays back, only to fault them in again.

    It keeps up to twice the largest block that was ever freed; see M_MMAP_THRESHOLD in mallopt(3).
    """
    np.empty(16 * 2**20, np.uint8)
