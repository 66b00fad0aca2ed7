"""Arrays in a cache: raw bytes under a checksum, so that a damaged entry reads as absent."""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from selection.arrays import Flags, Rows
from selection.photos import Cache

SHARDS = 16


def seal(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(4) + payload


def unseal(entry: bytes | None) -> bytes | None:
    if entry is None or len(entry) <= 4 or zlib.crc32(entry[4:]).to_bytes(4) != entry[:4]:
        return None
    return entry[4:]


class Ledger:
    """Many small rows in a few entries, so that a cold start takes a few reads.

    When two processes append at once, one's rows may be lost, and are then worked out again.
    """

    def __init__(self, cache: Cache | None, name: str, dtype: np.dtype[Any]) -> None:
        self._cache, self._dtype = cache, dtype
        self._keys = [f"{name}/{shard}" for shard in range(SHARDS)]

    def read(self) -> Rows:
        return np.concatenate([self._read(key) for key in self._keys])

    def append(self, rows: Rows, rows_per_write: int = 2000) -> None:
        for start in range(0, len(rows) if self._cache is not None else 0, rows_per_write):
            batch = rows[start : start + rows_per_write]
            key = self._keys[zlib.crc32(batch.tobytes()) % SHARDS]
            self._write(key, np.concatenate([self._read(key), batch]))

    def drop(self, is_doomed: Callable[[Rows], Flags]) -> None:
        for key in self._keys:
            rows = self._read(key)
            # An entry that reads as empty may be a damaged one that still holds the rows.
            if (doomed := is_doomed(rows)).any() or not len(rows):
                self._write(key, rows[~doomed])

    def _read(self, key: str) -> Rows:
        payload = unseal(self._cache.get(key)) if self._cache is not None else None
        return np.frombuffer(payload or b"", self._dtype)

    def _write(self, key: str, rows: Rows) -> None:
        if self._cache is not None and len(rows):
            self._cache.put(key, seal(rows.tobytes()))
        elif self._cache is not None:
            self._cache.delete(key)
