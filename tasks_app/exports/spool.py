"""A list in a scratch file, so that an export's memory does not grow with its photos."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

BATCH = 200
IN_MEMORY_BYTES = 1_000_000

T = TypeVar("T")


class Spool(Generic[T]):
    """Read it any number of times, one pass at a time."""

    def __init__(self, items: Iterable[T]) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        remaining = iter(items)
        while batch := list(islice(remaining, BATCH)):
            pickle.dump(batch, self._file)
        pickle.dump([], self._file)

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        while batch := pickle.load(self._file):
            yield from batch
