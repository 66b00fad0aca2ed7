"""Arrays in a cache: raw bytes under a checksum, so that a damaged entry reads as absent."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from selection.arrays import Keys, Rows
from selection.photos import Cache

SHARDS = 16
ROWS_WORTH_A_READ = 200  # With this many to work out, first see whether another process has.


def seal(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(4) + payload


def unseal(entry: bytes | None) -> bytes | None:
    if entry is None or len(entry) <= 4 or zlib.crc32(entry[4:]).to_bytes(4) != entry[:4]:
        return None
    return entry[4:]


class Table:
    """Rows in memory, named by the photos in their `key` column, and backed by a cache.

    They share a few entries there, so that a cold start takes a few reads. When two processes add
    rows at once, one's may be lost, and are then worked out again.
    """

    def __init__(
        self, cache: Cache | None, name: str, dtype: np.dtype[Any], rows_per_write: int
    ) -> None:
        self._cache, self._dtype, self._rows_per_write = cache, dtype, rows_per_write
        self._entries = [f"{name}/{shard}" for shard in range(SHARDS)]
        self._held: dict[tuple[int, ...], bytes] = {}

    def __len__(self) -> int:
        return len(self._held)

    def missing(self, keys: Keys) -> list[int]:
        """A position in `keys` for each distinct key that has no row."""
        absent = {name: at for at, name in enumerate(_names(keys)) if name not in self._held}
        if not self._held or len(absent) > ROWS_WORTH_A_READ:
            self._hold_stored()
        return [at for name, at in absent.items() if name not in self._held]

    def get(self, keys: Keys) -> Rows:
        return np.frombuffer(b"".join(map(self._held.__getitem__, _names(keys))), self._dtype)

    def all(self) -> Rows:
        self._hold_stored()
        return np.frombuffer(b"".join(self._held.values()), self._dtype)

    def add(self, packed: Iterable[bytes]) -> None:
        rows = np.frombuffer(b"".join(packed), self._dtype)
        self._hold(rows)
        for start in range(0, len(rows) if self._cache is not None else 0, self._rows_per_write):
            batch = rows[start : start + self._rows_per_write]
            entry = self._entries[zlib.crc32(batch.tobytes()) % SHARDS]
            self._write(entry, np.concatenate([self._read(entry), batch]))

    def drop(self, key: int) -> None:
        """Deletes every row that has to do with one photo, here and in the cache."""
        self._held = {name: row for name, row in self._held.items() if key not in name}
        for entry in self._entries:
            rows = self._read(entry)
            kept = rows[[key not in name for name in _names(rows["key"])]]
            # An entry that reads as empty may be a damaged one that still holds the rows.
            if len(kept) < len(rows) or not len(rows):
                self._write(entry, kept)

    def _hold_stored(self) -> None:
        for entry in self._entries:
            self._hold(self._read(entry))

    def _hold(self, rows: Rows) -> None:
        packed = rows.view(f"V{rows.itemsize}").tolist()
        self._held.update(zip(_names(rows["key"]), packed, strict=True))

    def _read(self, entry: str) -> Rows:
        payload = unseal(self._cache.get(entry)) if self._cache is not None else None
        return np.frombuffer(payload or b"", self._dtype)

    def _write(self, entry: str, rows: Rows) -> None:
        if self._cache is not None and len(rows):
            self._cache.put(entry, seal(rows.tobytes()))
        elif self._cache is not None:
            self._cache.delete(entry)


def _names(keys: Keys) -> Iterator[tuple[int, ...]]:
    return zip(*np.atleast_2d(keys.T).tolist(), strict=True)
