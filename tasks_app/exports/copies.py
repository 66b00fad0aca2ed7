"""A JPEG copy with its original's tags, for when a program cannot use the original."""

import re
from contextlib import suppress
from io import BytesIO
from typing import IO, Any

from PIL import ExifTags

from selection.imaging import decode
from selection.metadata.containers import Bytes, scan
from selection.metadata.containers.by_pillow import open_image

LONG_SIDE_PX = 8192  # Holds 48 megapixels whole, and bounds the memory that a copy takes.
_QUALITY = 95
_SEGMENT_BYTES = 65_500
_XMP_ORIENTATION = re.compile(rb"(tiff:Orientation(?:=[\"']|>))\d")


def jpeg_copy(file: IO[bytes], *, keeps_position: bool) -> bytes:
    """Upright and in sRGB. Raises `UnreadablePhoto`."""
    image, copy = decode(file, LONG_SIDE_PX), BytesIO()
    found = scan(Bytes(file))
    tags = {"exif": _exif(file, found.format, keeps_position=keeps_position)}
    if keeps_position:  # Makers repeat it in XMP, each under names of their own.
        tags["xmp"] = _XMP_ORIENTATION.sub(rb"\g<1>1", found.xmp)
    fitting: dict[str, Any] = {name: v for name, v in tags.items() if len(v) <= _SEGMENT_BYTES}
    image.save(copy, "JPEG", quality=_QUALITY, **fitting)
    return copy.getvalue()


def _exif(file: IO[bytes], format: str, *, keeps_position: bool) -> bytes:
    """Without the orientation, which is applied now, or the maker's note, which may not fit."""
    file.seek(0)
    with suppress(Exception):  # Pillow raises many kinds of error on broken tags.
        exif = open_image(file, format).getexif()
        exif.pop(ExifTags.Base.Orientation, None)
        if not keeps_position:
            exif.pop(ExifTags.IFD.GPSInfo, None)
        if ExifTags.IFD.Exif in exif:
            exif.get_ifd(ExifTags.IFD.Exif).pop(ExifTags.Base.MakerNote, None)
        return exif.tobytes()
    return b""
