"""What every container reader is given, and what it gives back."""

import os
import struct
from dataclasses import dataclass, field
from typing import IO, Any

from selection.metadata.refusals import CUT_SHORT, DAMAGED, UnreadablePhoto

# Both lie far above what cameras write, and keep a hostile file from costing time or memory.
MAX_READS = 200_000
MAX_TAG_BYTES = 4 * 2**20

Tags = dict[str, Any]


class OutOfBytes(UnreadablePhoto):
    def __init__(self, reason: str = CUT_SHORT) -> None:
        super().__init__(reason)


class Bytes:
    """Bounds-checked reads from a whole file, or from only its leading bytes."""

    def __init__(self, file: IO[bytes], *, is_whole: bool = True) -> None:
        self._file = file
        self._reads = 0
        file.seek(0, os.SEEK_END)
        self.size = file.tell()
        self.is_whole = is_whole

    def peek(self, offset: int, length: int) -> bytes:
        """Up to `length` bytes."""
        self._reads += 1
        if self._reads > MAX_READS or offset < 0 or length < 0:
            raise UnreadablePhoto(DAMAGED)
        self._file.seek(min(offset, self.size))
        return self._file.read(min(length, self.size))

    def read(self, offset: int, length: int) -> bytes:
        if offset + length > self.size:
            raise OutOfBytes
        return self.peek(offset, length)

    def read_tags(self, offset: int, length: int) -> bytes:
        return self.read(offset, min(length, MAX_TAG_BYTES))

    def unpack(self, layout: str, offset: int) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout)))

    def must_reach(self, end: int) -> None:
        """Pixels are said to run up to `end`. Leading bytes are not expected to hold them."""
        if self.is_whole and end > self.size:
            raise OutOfBytes


@dataclass(slots=True)
class Container:
    """A file's headers. Width and height are as stored, before any EXIF orientation."""

    format: str
    width_px: int = 0
    height_px: int = 0
    exif: Tags = field(default_factory=dict)
    xmp: bytes = b""
