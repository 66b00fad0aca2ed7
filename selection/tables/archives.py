"""Zip files, which workbooks, KMZ files and packed shapefiles all are."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from selection.tables.files import TableError

MAX_UNPACKED_BYTES = 100 * 2**20


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


@contextmanager
def opened(content: bytes, if_damaged: str) -> Iterator[ZipFile]:
    """Raises `TableError`. No member unpacks past its stated size, so their sum is a true limit."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES >> 20} MB"
                raise TableError(f"The file is too large: the limit is {limit} once unpacked")
            yield archive
    except TableError:
        raise
    # A password is a RuntimeError, and so is an unknown way of packing.
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise TableError(if_damaged) from error
