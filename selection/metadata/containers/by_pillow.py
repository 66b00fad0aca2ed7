"""HEIC, AVIF and WebP, whose Pillow plugins give the size and the tags without decoding."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageFile

from selection.metadata import refusals
from selection.metadata.containers.base import MAX_TAG_BYTES, Bytes, Container, OutOfBytes
from selection.metadata.containers.tiff import read_exif
from selection.metadata.refusals import MAX_FILE_BYTES, MAX_PIXELS, UnreadablePhoto

# Pillow's own limit would refuse a 200-megapixel phone photo.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

_AVIF_BRANDS = {b"avif", b"avis"}
_HEIC_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"mif2", b"msf1"}
_XMP_PADDING_BYTES = 8192


def open_image(file: IO[bytes], format: str) -> ImageFile.ImageFile:
    if format == "heic":
        from pillow_heif import HeifImageFile

        return HeifImageFile(file)  # type: ignore[no-untyped-call]
    if format == "tiff":
        from PIL import TiffImagePlugin

        TiffImagePlugin.READ_LIBTIFF = True  # Pillow's own reader garbles 16-bit colour planes.
    return Image.open(file, formats=[format.upper()])


def scan_webp(data: Bytes) -> Container:
    data.must_reach(data.unpack("<I", 4)[0] + 8)
    return _scan(data, "webp")


def scan_heif(data: Bytes) -> Container:
    """HEIC and AVIF share their boxes (ISO 14496-12) with videos and Canon's RAW files."""
    listed = data.read(8, min(max(data.unpack(">I", 0)[0] - 8, 4), 256))
    brands = {listed[start : start + 4] for start in range(0, len(listed), 4)}
    if not brands & (_AVIF_BRANDS | _HEIC_BRANDS):
        raise UnreadablePhoto(refusals.RAW if b"crx " in brands else refusals.VIDEO)
    if data.is_whole:
        data.must_reach(_end_of_pixels(data))
    found = _scan(data, "avif" if brands & _AVIF_BRANDS else "heic")
    if not (data.is_whole or _has_its_tags(found, data.read(0, data.size))):
        raise OutOfBytes
    # Only the container's turn counts. libheif has applied it, and Pillow puts AVIF's in this tag.
    if found.format == "heic" or "Orientation" not in found.exif:
        found.exif["Orientation"] = (1,)
    return found


def _end_of_pixels(data: Bytes) -> int:
    """libheif opens a file whose pixels are cut short."""
    end, kind = 0, b""
    while kind != b"mdat":
        length, kind = data.unpack(">I4s", end)
        end += data.unpack(">Q", end + 8)[0] if length == 1 else length or data.size - end
    return end


def _has_its_tags(found: Container, head: bytes) -> bool:
    """libheif passes over tags that lie beyond the leading bytes, though the header lists them."""
    # A depth map's XMP is listed too, so with none for the photo, every listed one must be here.
    xmp_here = head[:-_XMP_PADDING_BYTES].count(b"</rdf:RDF>")
    return bool(found.exif and (found.xmp or xmp_here >= head.count(b"application/rdf+xml")))


def _scan(data: Bytes, format: str) -> Container:
    if data.size > MAX_FILE_BYTES:
        raise UnreadablePhoto(refusals.TOO_MANY_BYTES)
    content = BytesIO(data.read(0, data.size))
    try:
        with open_image(content, format) as image:
            exif, xmp = (image.info.get(name) or b"" for name in ("exif", "xmp"))
            return Container(format, *image.size, read_exif(exif), xmp[:MAX_TAG_BYTES])
    except Image.DecompressionBombError as error:
        raise UnreadablePhoto(refusals.TOO_MANY_PIXELS) from error
    except Exception as error:  # The plugins raise many kinds of error on damaged files.
        raise (UnreadablePhoto(refusals.DAMAGED) if data.is_whole else OutOfBytes()) from error
