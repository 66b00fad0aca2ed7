"""A folder as it comes off a card or a phone, as photos that the engine can use."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import IO

from selection.metadata import read_record, refusals
from selection.metadata.reader import RAW_SUFFIXES, VIDEO_SUFFIXES
from selection.photos import Photo
from selection.records import PhotoRecord

_PHOTO_SUFFIXES = (
    RAW_SUFFIXES
    | VIDEO_SUFFIXES
    | frozenset(
        [
            ".avif",
            ".bmp",
            ".gif",
            ".heic",
            ".heif",
            ".hif",
            ".jfif",
            ".jpe",
            ".jpeg",
            ".jpg",
            ".jxl",
            ".mpo",
            ".png",
            ".tif",
            ".tiff",
            ".webp",
        ]
    )
)
# Cameras' and viewers' own small copies: pictures by content, yet no one's photos.
_COMPANION_SUFFIXES = (".thm", ".scr", ".lrv", ".lrf")
_SYSTEM_FOLDERS = ("__macosx", "@eadir", "$recycle.bin", "system volume information", "#recycle")


def find_photos(folder: Path) -> list[Path]:
    """Every file that is a photo by content or was meant as one by name, in a fixed order."""
    found = []
    visited = {folder.resolve(), *folder.resolve().parents}  # Links may lead back up.
    for parent, folders, names in os.walk(folder, followlinks=True):
        # Real folders first, so that a link to one is the copy that is passed over.
        candidates = sorted(folders, key=lambda name: (Path(parent, name).is_symlink(), name))
        folders.clear()
        for name in candidates:
            real = Path(parent, name).resolve()
            if not (name.startswith(".") or name.lower() in _SYSTEM_FOLDERS or real in visited):
                visited.add(real)
                folders.append(name)
        found += [path for name in names if _is_meant_as_photo(path := Path(parent, name))]
    return sorted(found, key=Path.as_posix)


def _is_meant_as_photo(path: Path) -> bool:
    suffix = path.suffix.lower()
    if path.name.startswith(".") or suffix in _COMPANION_SUFFIXES or not path.is_file():
        return False
    if suffix in _PHOTO_SUFFIXES:
        return True
    error = read_path(path, path.name).error
    return error in (None, refusals.CUT_SHORT, refusals.TOO_MANY_PIXELS, refusals.RAW)


def read_path(path: Path, name: str, *, zone: tzinfo | None = None) -> PhotoRecord:
    try:
        with path.open("rb") as file:
            return read_record(file, name, zone=zone)
    except OSError:
        return PhotoRecord(file=name, error=refusals.CANNOT_OPEN)


def printable_name(path: Path) -> str:
    """Bytes that are not UTF-8, as old archives leave in names, become escapes such as \\xe9."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def load_folder(
    folder: Path, *, zone: tzinfo | None = None, table: Path | None = None
) -> list[Photo]:
    """A photo's id is its path within the folder. A refused file has `record.error`.

    `table` is a CSV or Excel file of values by photo; a fault in it raises `TableError`.
    """
    paths = find_photos(folder)
    records = [
        read_path(each, printable_name(each.relative_to(folder)), zone=zone) for each in paths
    ]
    if table:
        from selection.metadata.photo_table import apply_table

        with table.open("rb") as file:
            records = apply_table(records, file, zone=zone)
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        return list(pool.map(_hashed, paths, records))


def _hashed(path: Path, record: PhotoRecord) -> Photo:
    # A refused file may be a video of many gigabytes, and is never opened again: its name will do.
    digest = hashlib.sha256(record.file.encode())
    if not record.error:
        try:
            with path.open("rb", buffering=0) as file:
                digest = hashlib.file_digest(file, "sha256")
        except OSError:
            record = PhotoRecord(file=record.file, error=refusals.CANNOT_OPEN)
    return Photo(record.file, digest.hexdigest(), record, partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
