"""TIFF directories: a file format of their own, and the form of every other format's EXIF."""

import struct
from contextlib import suppress
from io import BytesIO
from math import nan
from operator import add
from typing import Any

from selection.metadata.containers.base import MAX_TAG_BYTES, Bytes, Container, OutOfBytes, Tags
from selection.metadata.refusals import DAMAGED, RAW, UnreadablePhoto

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_CAMERA_TAGS = {
    0x0112: "Orientation",
    0x0132: "DateTime",
    0x8769: "ExifDirectory",
    0x8825: "GPSDirectory",
    0x9003: "DateTimeOriginal",
    0x9004: "DateTimeDigitized",
    0x9010: "OffsetTime",
    0x9011: "OffsetTimeOriginal",
    0x9012: "OffsetTimeDigitized",
    0x920A: "FocalLength",
    0xA002: "PixelXDimension",
    0xA003: "PixelYDimension",
    0xA20E: "FocalPlaneXResolution",
    0xA210: "FocalPlaneResolutionUnit",
    0xA405: "FocalLengthIn35mmFilm",
}
_IMAGE_TAGS = {
    0x00FE: "NewSubfileType",
    0x0100: "ImageWidth",
    0x0101: "ImageLength",
    0x0106: "PhotometricInterpretation",
    0x0111: "DataOffsets",
    0x0117: "DataByteCounts",
    0x0144: "DataOffsets",
    0x0145: "DataByteCounts",
    0x014A: "SubIFDs",
    0x02BC: "XMP",
    0xC612: "DNGVersion",
}
_GPS_TAGS = {
    1: "GPSLatitudeRef",
    2: "GPSLatitude",
    3: "GPSLongitudeRef",
    4: "GPSLongitude",
    5: "GPSAltitudeRef",
    6: "GPSAltitude",
    7: "GPSTimeStamp",
    16: "GPSImgDirectionRef",
    17: "GPSImgDirection",
    29: "GPSDateStamp",
    31: "GPSHPositioningError",
}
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
_LONG_TAGS = ("DataOffsets", "DataByteCounts", "XMP")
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
        for pointer, inner in (("ExifDirectory", _CAMERA_TAGS), ("GPSDirectory", _GPS_TAGS)):
            if offset := _integer(tags, pointer):
                try:
                    tags |= self._directory(offset, inner) | _only(tags, "Orientation")
                except OutOfBytes:
                    self._pass_over_bad_pointer()
        return tags

    def _directory(self, offset: int, names: dict[int, str]) -> Tags:
        entry = struct.Struct(f"{self._order}HH{self._pointer}{self._slot}s")
        length = min(self._unpack(self._count, offset), 1000) * entry.size
        start = offset + struct.calcsize(self._count)
        entries = (self._data.peek if self._data.is_whole else self._data.read)(start, length)
        entries = entries[: len(entries) - len(entries) % entry.size]
        wanted = {names[tag]: rest for tag, *rest in entry.iter_unpack(entries) if tag in names}
        tags = {}
        for name, (kind, count, slot) in wanted.items():
            if kind in _LAYOUTS and count:
                try:
                    tags[name] = self._value(_LAYOUTS[kind], count, slot, name in _LONG_TAGS)
                except OutOfBytes:
                    if name in _LONG_TAGS:
                        raise
                    self._pass_over_bad_pointer()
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

    def _pass_over_bad_pointer(self) -> None:
        if not self._data.is_whole:
            raise OutOfBytes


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
    tags = _Directories(data).tags(_CAMERA_TAGS | _IMAGE_TAGS)
    # NEF, ARW and their kin are TIFF files whose first image is only a thumbnail.
    is_thumbnail = _integer(tags, "NewSubfileType") & 1 and "SubIFDs" in tags
    if (
        is_thumbnail
        or "DNGVersion" in tags
        or tags.get("PhotometricInterpretation") in _SENSOR_DATA
    ):
        raise UnreadablePhoto(RAW)
    if "DataOffsets" not in tags:
        raise UnreadablePhoto(DAMAGED)
    data.must_reach(max(map(add, tags["DataOffsets"], tags.get("DataByteCounts", (1,)))))
    xmp = tags.get("XMP")
    size = _integer(tags, "ImageWidth"), _integer(tags, "ImageLength")
    return Container("tiff", *size, tags, xmp if isinstance(xmp, bytes) else b"")
