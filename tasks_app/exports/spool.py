"""A list in a scratch file, so that an export's memory does not grow with its photos."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

BATCH = 200

T = TypeVar("T")


class Spool(Generic[T]):
    """Fill it first; then read it any number of times, one pass at a time."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._batches_stored = 0
        self._latest: list[T] = []

    def append(self, item: T) -> None:
        self._latest.append(item)
        if len(self._latest) == BATCH:
            pickle.dump(self._latest, self._file)
            self._batches_stored += 1
            self._latest = []

    def __len__(self) -> int:
        return self._batches_stored * BATCH + len(self._latest)

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        for _ in range(self._batches_stored):
            yield from pickle.load(self._file)
        yield from self._latest
