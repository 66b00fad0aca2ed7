"""A cache in a folder, for the command line and for workers that share a disk."""

import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

VERSION = "v3"  # The first part of features' keys. Changes with anything that alters a stored row.


class FolderCache:
    """Several processes may share one. A full or read-only disk only means nothing is kept."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def get(self, key: str) -> bytes | None:
        try:
            return (self.path / key).read_bytes()
        except OSError:
            return None

    def put(self, key: str, value: bytes) -> None:
        target = self.path / key
        draft = target.with_name(f".{uuid4().hex}")
        try:
            # Entries hold thumbnails of private photos.
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(value)
            draft.replace(target)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def delete(self, key: str) -> None:
        (self.path / key).unlink(missing_ok=True)
