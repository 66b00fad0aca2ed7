"""A folder as it comes off a card or a phone, as photos that the engine can use."""

import hashlib
import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import IO, Any

from selection.file_hashes import hash_files
from selection.metadata import merge, read_record, refusals
from selection.metadata.reader import RAW_SUFFIXES, VIDEO_SUFFIXES
from selection.metadata.refusals import UnreadableSidecar
from selection.metadata.sidecars import SidecarNames, is_sidecar, read_sidecar
from selection.photos import Cache, Photo
from selection.records import PhotoRecord, Source

logger = logging.getLogger(__name__)

_MEDIA_SUFFIXES = {
    ".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg", ".jxl",
    ".mpo", ".png", ".tif", ".tiff", ".webp", *RAW_SUFFIXES, *VIDEO_SUFFIXES,
}  # fmt: skip
# Cameras' and viewers' own small copies: pictures by content, yet no one's photos.
_COMPANION_SUFFIXES = (".thm", ".scr", ".lrv", ".lrf")
_SYSTEM_FOLDERS = {
    "__macosx", "@eadir", "$recycle.bin", "#recycle", "lost+found", "system volume information",
}  # fmt: skip


def load_folder(
    folder: Path,
    *,
    zone: tzinfo | None = None,
    table: Path | None = None,
    cache: Cache | None = None,
) -> list[Photo]:
    """A photo's id is its path within the folder. A refused file has `record.error`.

    `table` is a GPX track, or a CSV or Excel file of values by photo; a fault in it raises
    `TableError`.
    With a `cache`, only the headers of unchanged files are read.
    """
    paths = find_photos(folder)
    names = [printable_name(each.relative_to(folder)) for each in paths]
    records = read_paths(paths, names, zone=zone, table=table)
    files = list(zip(paths, records, strict=True))
    hashes = hash_files((path for path, record in files if not record.error), cache)
    return [_photo(path, record, hashes.get(path)) for path, record in files]


def read_paths(
    paths: Sequence[Path],
    names: Sequence[str],
    *,
    zone: tzinfo | None = None,
    table: Path | None = None,
) -> list[PhotoRecord]:
    """Each photo's record, with the values of its sidecars and of `table`."""
    sidecars = find_sidecars(paths)
    records = []
    for path, name in zip(paths, names, strict=True):
        record = read_path(path, name, zone=zone)
        if not record.error and (values := _sidecar_values(sidecars[path])):
            record = merge(record, {}, {}, beside={Source.SIDECAR: values}, zone=zone)
        records.append(record)
    return _with_table(records, table, zone) if table else records


def find_sidecars(photos: Sequence[Path]) -> Mapping[Path, list[Path]]:
    """Each photo's, the most trusted last."""
    in_folder = {parent: _sidecars_in(parent) for parent in {each.parent for each in photos}}
    return {
        photo: [photo.parent / name for name in in_folder[photo.parent].of(photo.name)]
        for photo in photos
    }


def _sidecars_in(folder: Path) -> SidecarNames:
    try:
        return SidecarNames(
            each.name for each in folder.iterdir() if is_sidecar(each.name) and each.is_file()
        )
    except OSError:
        return SidecarNames([])


def _sidecar_values(sidecars: Sequence[Path]) -> dict[str, Any]:
    """A broken sidecar is reported, and leaves its photo with the file's own values."""
    values: dict[str, Any] = {}
    for path in sidecars:
        try:
            with path.open("rb") as file:
                values |= read_sidecar(file, path.name)
        except (OSError, UnreadableSidecar) as error:
            cause = refusals.CANNOT_OPEN if isinstance(error, OSError) else error
            logger.warning("%r is not used. %s.", printable_name(path), cause)
    return values


def _with_table(records: list[PhotoRecord], table: Path, zone: tzinfo | None) -> list[PhotoRecord]:
    from selection.metadata.photo_table import apply_table, apply_track
    from selection.metadata.tracks import is_track

    with table.open("rb") as file:
        if is_track(table.name):
            return apply_track(records, file)
        return apply_table(records, file, zone=zone)


def _photo(path: Path, record: PhotoRecord, sha256: str | None) -> Photo:
    if sha256 is None:
        record = PhotoRecord(file=record.file, error=record.error or refusals.CANNOT_OPEN)
        # It may be a video of many gigabytes, and is never opened again: its name will do.
        sha256 = hashlib.sha256(record.file.encode()).hexdigest()
    return Photo(record.file, sha256, record, partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def find_photos(folder: Path) -> list[Path]:
    """Every file that is a photo by content or was meant as one by name, in a fixed order.

    A subfolder that cannot be read is listed too, so that its photos are not missed in silence.
    Raises `OSError` when `folder` itself cannot be read.
    """
    found = []

    def unreadable(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise error
        found.append(Path(error.filename))

    visited = {folder.resolve(), *folder.resolve().parents}  # Links may lead back up.
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        # Real folders first, so that a link to one is the copy that is passed over.
        paths = sorted((Path(parent, name) for name in folders), key=_real_folders_first)
        folders.clear()
        for path in paths:
            is_litter = path.name.startswith(".") or path.name.lower() in _SYSTEM_FOLDERS
            if not is_litter and (real := path.resolve()) not in visited:
                visited.add(real)
                folders.append(path.name)
        found.extend(filter(_is_meant_as_photo, map(Path(parent).joinpath, names)))
    return sorted(found, key=Path.as_posix)


def _real_folders_first(path: Path) -> tuple[bool, str]:
    return os.path.islink(path), path.name  # noqa: PTH114  Path's own raises where it may not look.


def _is_meant_as_photo(path: Path) -> bool:
    suffix = path.suffix.lower()
    if path.name.startswith(".") or suffix in _COMPANION_SUFFIXES:
        return False
    if suffix in _MEDIA_SUFFIXES:
        return True
    error = read_path(path, path.name).error
    return error in (None, refusals.CUT_SHORT, refusals.TOO_MANY_PIXELS, refusals.RAW)


def read_path(path: Path, name: str, *, zone: tzinfo | None = None) -> PhotoRecord:
    with suppress(OSError):
        if path.is_file():  # Opening a named pipe would wait for ever.
            with path.open("rb") as file:
                return read_record(file, name, zone=zone)
    return PhotoRecord(file=name, error=refusals.CANNOT_OPEN)


def printable_name(path: Path) -> str:
    """Bytes that are not UTF-8, as old archives leave in names, become escapes such as \\xe9."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")
