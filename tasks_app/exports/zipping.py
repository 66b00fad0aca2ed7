"""A ZIP that is sent as it is written."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.utils import timezone

READABLE_FILE = 0o100644 << 16


@dataclass(frozen=True)
class Member:
    """A file of 2 GB or more needs its `size_bytes`. Only text is worth compressing."""

    name: str
    chunks: Iterable[bytes]
    is_text: bool = False
    size_bytes: int = 0


class _Outflow(io.RawIOBase):
    """Holds what `zipfile` wrote until it is sent. It cannot seek, so `zipfile` never goes back."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: Any) -> int:
        self._unsent += data
        return len(data)

    def drain(self) -> bytes:
        unsent, self._unsent = self._unsent, bytearray()
        return bytes(unsent)


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """Each member is written whole before the next is asked for."""
    outflow, now = _Outflow(), timezone.now()
    with ZipFile(outflow, "w") as archive:
        for member in members:
            info = ZipInfo(member.name, now.timetuple()[:6])
            info.external_attr, info.file_size = READABLE_FILE, member.size_bytes
            if member.is_text:
                info.compress_type = ZIP_DEFLATED
            with archive.open(info, "w") as file:
                for chunk in member.chunks:
                    file.write(chunk)
                    yield outflow.drain()
    yield outflow.drain()
