"""A folder in which a file is either whole or absent, even after a crash."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage

# Losing these costs no photo, so they are not worth a wait for the disk.
EXPENDABLE = ("cache/", "renditions/", "pending/")
# Photos stop short of a full disk, so that the database can still record a run or a deletion.
RESERVE_BYTES = 200_000_000
RESERVE_SHARE = 0.05


class DurableFolder(FileSystemStorage):
    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: File[bytes]) -> str:
        path, must_last = Path(self.path(name)), not name.startswith(EXPENDABLE)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if must_last:
            _require_room(path.parent, content.size)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
        try:
            with os.fdopen(handle, "wb") as file:
                file.writelines(content.chunks(1 << 20))
                if must_last:
                    file.flush()
                    os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        if must_last:
            _sync_folder(path.parent)
        return name


def _require_room(folder: Path, size: int) -> None:
    disk = shutil.disk_usage(folder)
    if disk.free - size < min(RESERVE_BYTES, disk.total * RESERVE_SHARE):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def _sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
