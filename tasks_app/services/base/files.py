"""Where a photo's files live in the storage, and the pictures made from them for pages."""

import hashlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from typing import IO
from uuid import UUID

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from selection.imaging import decode, encode_preview
from tasks_app.models import Photo

# All that is needed to name a photo's files.
FIELDS = ("original", "sha256", "preview", "preview_sha256", "blur_regions")


class Rendition(IntEnum):
    """An upright JPEG with no metadata, by its long side in pixels."""

    THUMBNAIL = 400
    REFERENCE = 1024
    LARGE = 1600


def sha256_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in File(file).chunks(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()


def new_name(folder: str, photo_id: UUID, extension: str) -> str:
    """New each time, so cleaning up after one attempt cannot hit another's file."""
    return f"{folder}/{photo_id.hex[:2]}/{photo_id.hex}-{secrets.token_hex(6)}.{extension}"


def marker_of(name: str) -> str:
    """An empty file that stands beside one which is being stored."""
    return f"pending/{name.rpartition('/')[2]}"


def photo_id_in(name: str) -> UUID:
    return UUID(name.rpartition("/")[2].partition("-")[0])


def working_copy(photo: Photo) -> tuple[str, str]:
    """The name and hash of the file that selection reads.

    A preview stays in use once its original arrives, so that the picks do not move.
    """
    if photo.preview:
        return str(photo.preview), photo.preview_sha256
    return str(photo.original), photo.sha256


def rendition_name(photo: Photo, size: Rendition) -> str:
    return _rendition_name(photo, size, _rendition_source(photo, size)[1])


def ensure_rendition(
    photo: Photo, size: Rendition, open_source: Callable[[str], IO[bytes]] | None = None
) -> str:
    name = rendition_name(photo, size)
    if not default_storage.exists(name):
        with (open_source or default_storage.open)(_rendition_source(photo, size)[0]) as source:
            default_storage.save(name, ContentFile(encode_preview(decode(source, size))))
    return name


def blurred_version(photo: Photo) -> str:
    """Changes whenever the pixels of the blurred copy would."""
    outlines = [region.outline for region in photo.regions if not region.is_lifted]
    return hashlib.sha256(repr((working_copy(photo)[1], outlines)).encode()).hexdigest()[:16]


def blurred_name(photo: Photo, size: Rendition) -> str:
    return _rendition_name(photo, size, blurred_version(photo))


def stored_names(photo: Photo) -> list[str]:
    hashes = [each for each in (photo.sha256, photo.preview_sha256) if each]
    sharp = (Rendition.THUMBNAIL, Rendition.LARGE)
    renditions = [_rendition_name(photo, size, each) for size in sharp for each in hashes]
    if hashes:
        renditions += [blurred_name(photo, size) for size in Rendition]
    return [str(each) for each in (photo.original, photo.preview) if each] + renditions


def _rendition_source(photo: Photo, size: Rendition) -> tuple[str, str]:
    if size is Rendition.LARGE and photo.original:
        return str(photo.original), photo.sha256
    return working_copy(photo)


def _rendition_name(photo: Photo, size: Rendition, sha256: str) -> str:
    return f"renditions/{photo.pk.hex[:2]}/{photo.pk.hex}-{sha256[:16]}-{size.value}.jpg"


def walk(folder: str) -> Iterator[str]:
    folders, names = listed(folder)
    yield from (f"{folder}/{name}" for name in names)
    for name in folders:
        yield from walk(f"{folder}/{name}")


def listed(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []
