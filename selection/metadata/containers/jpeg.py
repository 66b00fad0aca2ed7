"""JPEG, with MPO and motion photos, whose first picture is the photo."""

from io import BytesIO

from PIL import Image, JpegImagePlugin

from selection.metadata.containers.base import Bytes, Container, OutOfBytes
from selection.metadata.containers.tiff import read_exif
from selection.metadata.refusals import (
    DAMAGED,
    MAX_FILE_BYTES,
    MAX_PIXELS,
    OTHER_FORMAT,
    UnreadablePhoto,
)

_APP1, _START_OF_SCAN, _END_OF_IMAGE = 0xE1, 0xDA, 0xD9
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_WITHOUT_LENGTH = {0x00, 0x01, *range(0xD0, 0xD9)}
_XMP_PREFIX = b"http://ns.adobe.com/xap/1.0/\0"
# libjpeg reads 8 bytes past the last pixel, unless a marker stops it. These are all ones, no code.
_PADDING = b"\xff\0" * 8


class JpegDecoder(JpegImagePlugin.JpegImageFile):
    _has_padded = False

    def getexif(self) -> Image.Exif:
        """Pillow would parse the tags for a print resolution, and warn about broken ones."""
        return Image.Exif()

    def load_read(self, read_bytes: int) -> bytes:
        """Large reads, so that threads seldom wait for the interpreter between blocks."""
        block = super().load_read(max(read_bytes, 2**20))
        if block or self._has_padded:
            return block
        self._has_padded = True  # For a file that lacks only its end marker.
        return _PADDING


def scan(data: Bytes) -> Container:
    found = Container("jpeg")
    offset = 2
    while True:
        lead, marker, length = data.unpack(">BBH", offset)
        if lead != 0xFF or marker == 0xFF or marker in _WITHOUT_LENGTH:
            offset += 1  # Decoders pass over padding between segments.
            continue
        if marker == _START_OF_SCAN:
            break
        if marker == _END_OF_IMAGE:
            raise UnreadablePhoto(DAMAGED)
        if marker in _FRAMES:
            bits, found.height_px, found.width_px = data.unpack(">BHH", offset + 4)
            if bits != 8:
                raise UnreadablePhoto(OTHER_FORMAT)
        elif marker == _APP1:
            prefix = data.peek(offset + 4, len(_XMP_PREFIX))
            if prefix.startswith(b"Exif\0") and not found.exif:
                found.exif = read_exif(data.read(offset + 4, length - 2))
            elif prefix == _XMP_PREFIX and not found.xmp:
                found.xmp = data.read(offset + 4, length - 2)[len(_XMP_PREFIX) :]
        offset += 2 + length
    if data.is_whole and not (_has_end(data, offset) or _decodes(data, found)):
        raise OutOfBytes
    return found


def _decodes(data: Bytes, found: Container) -> bool:
    """Some cameras leave out the end marker, and then only decoding shows that nothing is lost."""
    if data.size > MAX_FILE_BYTES or found.width_px * found.height_px > MAX_PIXELS:
        return False
    try:
        with JpegDecoder(BytesIO(data.read(0, data.size))) as image:
            if image.info.get("progressive"):  # Nothing but the marker says that no scan follows.
                return False
            image.draft("L", (1, 1))
            image.load()
    except Exception:  # The decoder raises many kinds of error on damaged files.
        return False
    return True


def _has_end(data: Bytes, scan_start: int) -> bool:
    """Compressed pixels never hold the end marker, so one anywhere after them shows they are whole.

    Searching backwards finds it at once, even behind padding or a motion photo's video.
    """
    if data.peek(data.size - 4, 4) == b"SEFT":  # Samsung's panoramas have this trailer instead.
        return True
    end, block = data.size, 2**12
    while end > scan_start:
        start = max(scan_start, end - block)
        if b"\xff\xd9" in data.peek(start, end - start + 1):
            return True
        end, block = start, min(block * 4, 2**20)
    return False
