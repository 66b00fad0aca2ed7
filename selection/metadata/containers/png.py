"""PNG. Its tags may follow the pixels, so every chunk's header is visited."""

import zlib
from contextlib import suppress

from selection.metadata.containers.base import MAX_TAG_BYTES, Bytes, Container
from selection.metadata.containers.tiff import read_exif
from selection.metadata.refusals import DAMAGED, UnreadablePhoto

_XMP = b"XML:com.adobe.xmp"
_HEX_EXIF = (b"Raw profile type exif", b"Raw profile type APP1")  # As ImageMagick and GIMP write.


def scan(data: Bytes) -> Container:
    first, width_px, height_px = data.unpack(">4sII", 12)
    if first != b"IHDR":
        raise UnreadablePhoto(DAMAGED)
    found = Container("png", width_px, height_px)
    chunks: dict[bytes, tuple[bytes, int, int]] = {}
    offset = 8
    while (header := data.unpack(">I4s", offset))[1] != b"IEND":
        length, kind = header
        is_text = kind in (b"tEXt", b"zTXt", b"iTXt")
        name = data.peek(offset + 8, 80).partition(b"\0")[0] if is_text else kind
        chunks.setdefault(name, (kind, offset + 8, length))
        offset += length + 12
    if b"IDAT" not in chunks:
        raise UnreadablePhoto(DAMAGED)
    if b"eXIf" in chunks:
        found.exif = read_exif(data.read_tags(*chunks[b"eXIf"][1:]))
    for name in _HEX_EXIF:
        if name in chunks and not found.exif:
            with suppress(ValueError):
                digits = _text(data, *chunks[name]).split(maxsplit=2)[2:]
                found.exif = read_exif(bytes.fromhex(b"".join(digits).decode()))
    if _XMP in chunks:
        found.xmp = _text(data, *chunks[_XMP])
    return found


def _text(data: Bytes, kind: bytes, offset: int, length: int) -> bytes:
    body = data.read_tags(offset, length).partition(b"\0")[2]
    if kind == b"tEXt":
        return body
    packed = body[1:] if kind == b"zTXt" else body[2:].split(b"\0", 2)[-1]
    if kind == b"iTXt" and body.startswith(b"\0"):
        return packed
    try:
        return zlib.decompressobj().decompress(packed, MAX_TAG_BYTES)
    except zlib.error:
        return b""
