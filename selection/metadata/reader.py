"""A file, or its leading bytes, to a `PhotoRecord`."""

from datetime import tzinfo
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO, Any

from selection.metadata import clock, place, refusals, sensors, view
from selection.metadata.containers import Bytes, OutOfBytes, scan
from selection.metadata.refusals import UnreadablePhoto
from selection.metadata.tags import PhotoTags
from selection.records import PhotoRecord, Source

RAW_SUFFIXES = {
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".gpr", ".iiq", ".kdc", ".mef",
    ".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf",
    ".srw", ".x3f",
}  # fmt: skip
VIDEO_SUFFIXES = {
    ".3gp", ".avi", ".insv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts",
    ".webm", ".wmv",
}  # fmt: skip


def read_record(file: IO[bytes], name: str, *, zone: tzinfo | None = None) -> PhotoRecord:
    """Never raises: a refusal is `record.error`.

    `zone` is for a clock whose zone the file gives no way to work out; the default is UTC.
    """
    try:
        return _read(Bytes(file), name, zone)
    except UnreadablePhoto as refusal:
        return _refused(name, str(refusal))
    except OSError:
        return _refused(name, refusals.CANNOT_OPEN)


def read_head(head: bytes, name: str, *, zone: tzinfo | None = None) -> PhotoRecord | None:
    """The record of a sound file that starts with `head`, or None when more bytes are needed."""
    try:
        return _read(Bytes(BytesIO(head), is_whole=False), name, zone)
    except OutOfBytes:
        return None
    except UnreadablePhoto as refusal:
        return _refused(name, str(refusal))


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _refused(name: str, reason: str) -> PhotoRecord:
    """Where the content gives no better reason, the name may."""
    if reason in (refusals.NOT_A_PHOTO, refusals.DAMAGED, refusals.TOO_MANY_BYTES):
        if _suffix(name) in RAW_SUFFIXES:
            reason = refusals.RAW
        elif _suffix(name) in VIDEO_SUFFIXES:
            reason = refusals.VIDEO
    return PhotoRecord(file=name, error=reason)


def _read(data: Bytes, name: str, zone: tzinfo | None) -> PhotoRecord:
    found = scan(data)
    if found.format == "tiff" and _suffix(name) in RAW_SUFFIXES:
        raise UnreadablePhoto(refusals.RAW)
    tags = PhotoTags(found)
    width_px, height_px = found.width_px, found.height_px
    if tags.orientation > 4:
        width_px, height_px = height_px, width_px
    position = place.position(tags)
    taken_at, time_source, other_taken_at = clock.taken_at(tags, position, zone)
    heading_deg, pitch_deg, is_magnetic = view.direction(tags)
    if is_magnetic and position and heading_deg is not None:
        heading_deg, is_magnetic = view.true_heading(heading_deg, position, taken_at), False
    values: dict[str, Any] = {
        "taken_at": taken_at,
        **place.values(tags),
        "heading_deg": heading_deg,
        "pitch_deg": pitch_deg,
        "fov_deg": view.fov_deg(tags, width_px, height_px),
    }
    # With no position, magnetic north stands in for true north until `merge` is given one.
    doubts = {"taken_at": time_source} | ({"heading_deg": Source.ASSUMED} if is_magnetic else {})
    sources = {key: doubts.get(key, Source.FILE) for key in values if values[key] is not None}
    return PhotoRecord(
        name,
        found.format,
        width_px,
        height_px,
        **values,
        other_taken_at=other_taken_at,
        is_aerial=sensors.is_aerial(tags),
        is_thermal=sensors.is_thermal(tags, name),
        sources=sources,
    )
