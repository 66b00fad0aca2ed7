"""A photo's pixels: upright, in sRGB, and no larger than asked for."""

from contextlib import nullcontext
from functools import lru_cache
from io import BytesIO
from threading import Lock
from typing import IO

from PIL import ExifTags, Image, ImageCms, ImageFile

from selection.metadata.containers import Bytes, scan
from selection.metadata.containers.by_pillow import open_image
from selection.metadata.containers.jpeg import JpegDecoder
from selection.metadata.refusals import CUT_SHORT, DAMAGED, NO_MEMORY, UnreadablePhoto
from selection.metadata.tags import PhotoTags

__all__ = ["UnreadablePhoto", "decode", "encode_preview", "fitted"]

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Only a baseline JPEG is scaled as it is decoded. Other huge photos take turns, to bound memory.
_HUGE_PIXELS = 50_000_000
_ONE_HUGE_PHOTO_AT_A_TIME = Lock()
_BAND_PIXELS = 16_000_000
_OPAQUE_MODES = ("RGB", "L", "CMYK")


def decode(file: IO[bytes], long_side_px: int) -> Image.Image:
    """An upright 8-bit sRGB image, never enlarged. Raises `UnreadablePhoto`."""
    found = scan(Bytes(file))
    file.seek(0)
    is_huge = found.width_px * found.height_px > _HUGE_PIXELS
    try:
        with _ONE_HUGE_PHOTO_AT_A_TIME if is_huge else nullcontext():
            source = JpegDecoder(file) if found.format == "jpeg" else open_image(file, found.format)
            image = _shrunk(source, long_side_px)
        image = _in_srgb(image, source.info.get("icc_profile"))
    except MemoryError as error:
        raise UnreadablePhoto(NO_MEMORY) from error
    except Exception as error:  # Decoders raise many kinds of error on damaged files.
        raise UnreadablePhoto(CUT_SHORT if "truncated" in str(error) else DAMAGED) from error
    # Pillow turns a TIFF as it decodes it.
    if found.format != "tiff" and (orientation := PhotoTags(found).orientation) in _TO_UPRIGHT:
        image = image.transpose(_TO_UPRIGHT[orientation])
    image.info = {}
    return image


def encode_preview(image: Image.Image, quality: int = 82) -> bytes:
    """A JPEG with no metadata."""
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=quality, optimize=True, comment=b"", xmp=b"")
    return buffer.getvalue()


def _shrunk(source: ImageFile.ImageFile, long_side_px: int) -> Image.Image:
    size = fitted(source.size, long_side_px)
    drafted = source.draft(None, size)
    source.load()
    if not drafted:  # Loading may have turned it.
        size = fitted(source.size, long_side_px)
    width, height = drafted[1][2:] if drafted else source.size
    factor = max(1, min(source.width // size[0], source.height // size[1]) // 2)
    image = _reduced(source, factor)
    box = (0, 0, min(image.width, width / factor), min(image.height, height / factor))
    return image.resize(size, Image.Resampling.BICUBIC, box)


def fitted(size: tuple[int, int], long_side_px: int) -> tuple[int, int]:
    scale = min(1, long_side_px / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _reduced(source: Image.Image, factor: int) -> Image.Image:
    """Averages blocks of pixels, a band at a time, so that no second full-size copy is made."""
    if source.mode in _OPAQUE_MODES and "transparency" not in source.info:
        return source.reduce(factor) if factor > 1 else source
    white = _white_level(source)
    rows = max(1, _BAND_PIXELS // source.width // factor) * factor
    bands = [
        _opaque(source.crop((0, top, source.width, min(top + rows, source.height))), white).reduce(
            factor
        )
        for top in range(0, source.height, rows)
    ]
    image = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for index, band in enumerate(bands):
        image.paste(band, (0, index * rows // factor))
    return image


def _white_level(source: Image.Image) -> float | None:
    """For deep greyscale, which Pillow would clip at 255 instead of scaling."""
    if source.mode == "F":
        brightest = source.getextrema()[1]
        return brightest if isinstance(brightest, float) and brightest > 1 else 1
    if source.mode.startswith("I"):
        bits = getattr(source, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (16,))[0]
        return float(2 ** min(bits, 16) - 1)
    return None


def _opaque(band: Image.Image, white: float | None) -> Image.Image:
    if white:
        return band.convert("F").point(lambda level: level * (255 / white) + 0.5).convert("L")
    if not band.has_transparency_data:
        return band.convert("RGB")
    band = band.convert("RGBA")
    paper = Image.new("RGB", band.size, "white")
    paper.paste(band, mask=band)
    return paper


def _in_srgb(image: Image.Image, profile: object) -> Image.Image:
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is broken or does not fit the pixels."""
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB IEC61966-2.1"):
            return None
        # Without its one-pixel cache, a transform can be shared between threads.
        flags = ImageCms.Flags.NOCACHE
        return ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=flags
        )
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None
