"""The engine runs its own threads, on many small jobs that BLAS's threads only slow down."""

from functools import cache

import numpy  # noqa: F401  BLAS must be loaded before it can be limited.
from threadpoolctl import ThreadpoolController


@cache
def keep_blas_to_one_thread() -> None:
    """For the whole process, and for good: restoring the old limit would race with other runs."""
    ThreadpoolController().limit(limits=1, user_api="blas")
