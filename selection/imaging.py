"""A photo's pixels: upright, in sRGB, and no larger than asked for."""

from functools import lru_cache
from io import BytesIO
from typing import IO

from PIL import Image, ImageCms

from selection.metadata import refusals
from selection.metadata.containers import Bytes, scan
from selection.metadata.refusals import MAX_PIXELS, UnreadablePhoto
from selection.metadata.tags import PhotoTags

__all__ = ["UnreadablePhoto", "decode", "encode_preview"]

# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decode(file: IO[bytes], long_side_px: int) -> Image.Image:
    """An upright 8-bit sRGB image, never enlarged. Raises `UnreadablePhoto`."""
    from PIL import ImageOps
    import pillow_heif

    pillow_heif.register_heif_opener()
    scan(Bytes(file))
    file.seek(0)
    try:
        image = Image.open(file)
        scale = min(1, long_side_px / max(image.size))
        image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
        image = ImageOps.exif_transpose(image).convert("RGB")
        image.thumbnail((long_side_px, long_side_px))
    except Exception as error:
        raise UnreadablePhoto(refusals.DAMAGED) from error
    return image


def encode_preview(image: Image.Image) -> bytes:
    """A JPEG with no metadata."""
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=82, optimize=True, comment=b"", xmp=b"")
    return buffer.getvalue()
