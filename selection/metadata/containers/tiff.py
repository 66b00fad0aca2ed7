"""TIFF directories: a file format of their own, and the form of every other format's EXIF."""

import struct
from contextlib import suppress
from enum import IntEnum
from io import BytesIO
from math import nan
from operator import add
from typing import Any

from PIL import ExifTags

from selection.metadata.containers.base import MAX_TAG_BYTES, Bytes, Container, OutOfBytes, Tags
from selection.metadata.refusals import DAMAGED, OTHER_FORMAT, RAW, UnreadablePhoto

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def _by_number(numbers: type[IntEnum], names: str) -> dict[int, str]:
    return {numbers[name].value: name for name in names.split()}


_CAMERA_TAGS = _by_number(
    ExifTags.Base,
    """Orientation ExifOffset GPSInfo DateTime DateTimeOriginal DateTimeDigitized OffsetTime
    OffsetTimeOriginal OffsetTimeDigitized FocalLength FocalLengthIn35mmFilm ExifImageWidth
    ExifImageHeight FocalPlaneXResolution FocalPlaneResolutionUnit""",
)
_GPS_TAGS = _by_number(
    ExifTags.GPS,
    """GPSLatitude GPSLatitudeRef GPSLongitude GPSLongitudeRef GPSAltitude GPSAltitudeRef
    GPSDateStamp GPSTimeStamp GPSImgDirection GPSImgDirectionRef GPSHPositioningError""",
)
_IMAGE_TAGS = _by_number(
    ExifTags.Base,
    """ImageWidth ImageLength StripOffsets StripByteCounts TileOffsets TileByteCounts XMLPacket
    NewSubfileType SubIFDs DNGVersion PhotometricInterpretation""",
)
_LONG_TAGS = ("StripOffsets", "StripByteCounts", "TileOffsets", "TileByteCounts", "XMLPacket")
# struct codes by TIFF type. "s" is kept as bytes, and a pair is a fraction.
_LAYOUTS = {
    **dict.fromkeys((1, 2, 7, 129), "s"),
    3: "H",
    4: "I",
    5: "II",
    6: "b",
    8: "h",
    9: "i",
    10: "ii",
    11: "f",
    12: "d",
    13: "I",
    16: "Q",
    17: "q",
    18: "Q",
}
_SENSOR_DATA = ((32803,), (34892,))  # A colour filter array, and linear raw.


class _Directories:
    """Decodes only the tags named above, so maker notes and thumbnails cost nothing."""

    def __init__(self, data: Bytes) -> None:
        self._data = data
        self._order = "<" if data.read(0, 2) == b"II" else ">"
        is_big = self._unpack("H", 2) == 43
        self._count, self._pointer, self._slot = ("Q", "Q", 8) if is_big else ("H", "I", 4)
        self._first = self._unpack(self._pointer, self._slot)

    def tags(self, names: dict[int, str]) -> Tags:
        tags = self._directory(self._first, names)
        for pointer, inner in (("ExifOffset", _CAMERA_TAGS), ("GPSInfo", _GPS_TAGS)):
            if offset := _integer(tags, pointer):
                with suppress(OutOfBytes):
                    tags |= self._directory(offset, inner) | _only(tags, "Orientation")
        return tags

    def _directory(self, offset: int, names: dict[int, str]) -> Tags:
        entry = struct.Struct(f"{self._order}HH{self._pointer}{self._slot}s")
        length = min(self._unpack(self._count, offset), 1000) * entry.size
        start = offset + struct.calcsize(self._count)
        entries = self._data.peek(start, length)
        entries = entries[: len(entries) - len(entries) % entry.size]
        wanted = {names[tag]: rest for tag, *rest in entry.iter_unpack(entries) if tag in names}
        tags = {}
        for name, (kind, count, slot) in wanted.items():
            if kind in _LAYOUTS and count:
                try:
                    tags[name] = self._value(_LAYOUTS[kind], count, slot, name in _LONG_TAGS)
                except OutOfBytes:
                    if name in _LONG_TAGS:  # Any other is only a broken tag.
                        raise
        return tags

    def _value(self, layout: str, count: int, slot: bytes, is_long: bool) -> Any:
        each = struct.calcsize(layout)
        length = min(count, MAX_TAG_BYTES // each if is_long else 64) * each
        if count * each <= self._slot:
            raw = slot[:length]
        else:
            raw = self._data.read(struct.unpack(self._order + self._pointer, slot)[0], length)
        if layout == "s":
            return raw
        items = struct.iter_unpack(self._order + layout, raw)
        if len(layout) == 2:
            return tuple(top / bottom if bottom else nan for top, bottom in items)
        return tuple(item for (item,) in items)

    def _unpack(self, layout: str, offset: int) -> int:
        return int(self._data.unpack(self._order + layout, offset)[0])


def _only(tags: Tags, name: str) -> Tags:
    return {name: tags[name]} if name in tags else {}


def _integer(tags: Tags, name: str) -> int:
    first = tags.get(name, (0,))[0]
    return first if isinstance(first, int) and first > 0 else 0


def read_exif(block: bytes) -> Tags:
    """The tags of an EXIF block. Broken tags do not spoil a photo: they are left out."""
    for _ in range(2):  # Some converters write the prefix twice.
        block = block[6:] if block.startswith(b"Exif\0") else block
    if block.startswith(SIGNATURES):
        with suppress(UnreadablePhoto):
            return _Directories(Bytes(BytesIO(block))).tags(_CAMERA_TAGS)
    return {}


def scan(data: Bytes) -> Container:
    if data.read(8, 2) == b"CR":
        raise UnreadablePhoto(RAW)
    if data.read(0, 4) == b"MM\0+":  # Pillow decodes BigTIFF only in the other byte order.
        raise UnreadablePhoto(OTHER_FORMAT)
    tags = _Directories(data).tags(_CAMERA_TAGS | _IMAGE_TAGS)
    # NEF, ARW and their kin are TIFF files whose first image is only a thumbnail.
    is_thumbnail = _integer(tags, "NewSubfileType") & 1 and "SubIFDs" in tags
    if (
        is_thumbnail
        or "DNGVersion" in tags
        or tags.get("PhotometricInterpretation") in _SENSOR_DATA
    ):
        raise UnreadablePhoto(RAW)
    if not data.is_whole:  # Its tags may lie anywhere.
        raise OutOfBytes
    piece = "Tile" if "TileOffsets" in tags else "Strip"
    if f"{piece}Offsets" not in tags:
        raise UnreadablePhoto(DAMAGED)
    data.must_reach(max(map(add, tags[f"{piece}Offsets"], tags.get(f"{piece}ByteCounts", (1,)))))
    xmp = tags.get("XMLPacket")
    size = _integer(tags, "ImageWidth"), _integer(tags, "ImageLength")
    return Container("tiff", *size, tags, xmp if isinstance(xmp, bytes) else b"")
