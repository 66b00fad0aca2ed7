"""Files' SHA-256 hashes, remembered so that a second run need not read gigabytes again."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from selection.photos import Cache

_KEY = "file-hashes"
# A card's clock ticks every 2 s, so a file this fresh could change again and keep its times.
_SETTLED_SECONDS = 3


def hash_files(paths: Iterable[Path], cache: Cache | None = None) -> dict[Path, str]:
    """Leaves out the files that cannot be read."""
    remembered = _remembered(cache) if cache else {}
    stamps = {path: _stamp(path) if cache else "" for path in paths}
    hashes = {path: remembered.get(stamp) for path, stamp in stamps.items()}
    unknown = [path for path, sha256 in hashes.items() if not sha256]
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        hashes.update(zip(unknown, pool.map(_hash_if_readable, unknown), strict=True))
    found = {path: sha256 for path, sha256 in hashes.items() if sha256}
    kept = {stamps[path]: sha256 for path, sha256 in found.items() if stamps[path]}
    if cache and kept != remembered:
        cache.put(_KEY, json.dumps(kept).encode())
    return found


def _remembered(cache: Cache) -> dict[str, str]:
    try:
        return dict(json.loads(cache.get(_KEY) or b"{}"))
    except (TypeError, ValueError):
        return {}


def _stamp(path: Path) -> str:
    """Changes whenever the file's bytes do. Empty when that is not yet sure."""
    try:
        status = path.stat()
    except OSError:
        return ""
    if any(abs(time.time() - at) < _SETTLED_SECONDS for at in (status.st_mtime, status.st_ctime)):
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path.name}"


def hash_file(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash_if_readable(path: Path) -> str | None:
    try:
        return hash_file(path)
    except OSError:
        return None
