"""Tells a file's format by its content, and finds its size and tags without decoding pixels.

JPEG, PNG and TIFF are read here because Pillow would miss things: it decodes a whole PNG to reach
tags behind the pixels, notices a cut file only while decoding, and drops the position along with
every other tag that follows a broken one.
"""

from selection.metadata import refusals
from selection.metadata.containers import by_pillow, jpeg, png, tiff
from selection.metadata.containers.base import Bytes, Container, OutOfBytes, Tags
from selection.metadata.refusals import MAX_FILE_BYTES, MAX_PIXELS, UnreadablePhoto

__all__ = ["Bytes", "Container", "OutOfBytes", "Tags", "scan"]

_REFUSED_SIGNATURES = {
    refusals.RAW: (b"FUJIFILMCCD-RAW", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"FOVb", b"\0MRM"),
    refusals.VIDEO: (b"\x1aE\xdf\xa3", b"0&\xb2u", b"\0\0\x01\xba", b"\0\0\x01\xb3", b"FLV\x01"),
    refusals.OTHER_FORMAT: (b"GIF8", b"8BPS", b"\xff\x0a", b"\0\0\0\x0cJXL ", b"\0\0\0\x0cjP  "),
    refusals.ARCHIVE: (b"PK\x03\x04", b"%PDF", b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"),
}


def scan(data: Bytes) -> Container:
    """Raises `UnreadablePhoto`."""
    if not data.size:
        raise OutOfBytes(refusals.EMPTY)
    try:
        found = _scan_by_signature(data)
    except UnreadablePhoto as refusal:
        # A long video is refused as a video: a smaller copy of it would not help.
        if data.size <= MAX_FILE_BYTES or str(refusal) in _REFUSED_SIGNATURES:
            raise
    if data.size > MAX_FILE_BYTES:
        raise UnreadablePhoto(refusals.TOO_MANY_BYTES)
    if found.width_px * found.height_px > MAX_PIXELS:
        raise UnreadablePhoto(refusals.TOO_MANY_PIXELS)
    if not found.width_px * found.height_px:
        raise UnreadablePhoto(refusals.DAMAGED)
    return found


def _scan_by_signature(data: Bytes) -> Container:
    start = data.peek(0, 16) if data.is_whole else data.read(0, 16)
    if start.startswith(b"\xff\xd8\xff"):
        return jpeg.scan(data)
    if start.startswith(b"\x89PNG\r\n\x1a\n"):
        return png.scan(data)
    if start.startswith(tiff.SIGNATURES):
        return tiff.scan(data)
    if start[4:8] == b"ftyp":
        return by_pillow.scan_heif(data)
    if start[:4] == b"RIFF" and start[8:12] == b"WEBP":
        return by_pillow.scan_webp(data)
    if start[8:12] == b"AVI " or start[4:8] in (b"moov", b"mdat", b"wide"):
        raise UnreadablePhoto(refusals.VIDEO)
    if start[:2] == b"BM" and start[6:10] == bytes(4):
        raise UnreadablePhoto(refusals.OTHER_FORMAT)
    named = (why for why, signatures in _REFUSED_SIGNATURES.items() if start.startswith(signatures))
    raise UnreadablePhoto(next(named, refusals.NOT_A_PHOTO))
