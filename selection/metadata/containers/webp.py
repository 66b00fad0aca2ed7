"""WebP: lossy, lossless, and the extended form that carries tags."""

from selection.metadata.containers.base import Bytes, Container
from selection.metadata.containers.tiff import read_exif


def scan(data: Bytes) -> Container:
    end = data.unpack("<I", 4)[0] + 8
    data.must_reach(end)
    kind = data.read(12, 4)
    if kind == b"VP8 ":
        width, height = data.unpack("<HH", 26)
        return Container("webp", width & 0x3FFF, height & 0x3FFF)
    if kind == b"VP8L":
        (bits,) = data.unpack("<I", 21)
        return Container("webp", (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1)
    found = Container("webp")
    if kind != b"VP8X":
        return found
    sides = data.unpack("3s3s", 24)
    found.width_px, found.height_px = (int.from_bytes(side, "little") + 1 for side in sides)
    chunks: dict[bytes, tuple[int, int]] = {}
    offset = 12
    while offset + 8 <= end:
        kind, length = data.unpack("<4sI", offset)
        chunks.setdefault(kind, (offset + 8, min(length, end - offset - 8)))
        offset += 8 + length + length % 2
    if b"EXIF" in chunks:
        found.exif = read_exif(data.read_tags(*chunks[b"EXIF"]))
    if b"XMP " in chunks:
        found.xmp = data.read_tags(*chunks[b"XMP "])
    return found
