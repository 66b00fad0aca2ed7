"""The ZIP of untouched originals, streamed. It takes about 1 kB of memory for each photo."""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.utils import timezone

from selection.imaging import UnreadablePhoto
from tasks_app.exports import copies, names, odm, tables
from tasks_app.exports.contents import COLUMNS, Export
from tasks_app.exports.rows import Original, Row

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 18
READABLE_FILE = 0o100644 << 16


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


def stream(export: Export) -> Iterator[bytes]:
    """The lists come last, so that they tell of a photo withdrawn during the download."""
    outflow, now = _Outflow(), timezone.now()
    uncopied: list[str] = []
    with ZipFile(outflow, "w") as archive:

        def add(info: ZipInfo, chunks: Iterable[bytes]) -> Iterator[bytes]:
            with archive.open(info, "w") as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield outflow.drain()

        for photo in _arrived(export):
            try:
                original = default_storage.open(photo.stored_as)
            except FileNotFoundError:
                logger.warning("The original of photo %s is gone", photo.id)
                export.lost.add(photo.id)
                continue
            with original:
                info = _info(str(photo.path), now)
                info.file_size = photo.size_bytes or 0
                yield from add(info, original.chunks(CHUNK_BYTES))
                if photo.format in names.COPIED_FORMATS:
                    try:
                        copy = copies.jpeg_copy(original)
                    except UnreadablePhoto:
                        uncopied.append(info.filename)
                    else:
                        path = names.image_path(photo.folder, photo.name)
                        yield from add(_info(path, now), [copy])
        for name, chunks in _lists(export, now, uncopied):
            info = _info(name, now)
            info.compress_type = ZIP_DEFLATED
            yield from add(info, chunks)
    yield outflow.drain()


def _arrived(export: Export) -> Iterator[Row]:
    return (photo for photo in export.rows() if photo.original == Original.ARRIVED)


def _info(name: str, moment: datetime) -> ZipInfo:
    info = ZipInfo(name, moment.timetuple()[:6])
    info.external_attr = READABLE_FILE
    return info


def _lists(
    export: Export, now: datetime, uncopied: list[str]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    originals = Counter(photo.original for photo in export.rows())
    for folder, own in groupby(export.rows(), attrgetter("folder")):
        yield f"{folder}geo.txt", odm.geo_txt(own)
    head = _head(export, now, originals)
    yield "manifest.json", tables.json_with_list(head, "photos", export.public_rows())
    yield "photos.csv", tables.as_csv(COLUMNS, export.public_rows())
    yield "photos.geojson", tables.as_geojson(export.public_rows())
    yield "SHA256SUMS", (f"{each.sha256}  {each.path}\n".encode() for each in _arrived(export))
    yield "README.txt", [_readme(export, now, originals, uncopied).encode()]


def _head(export: Export, now: datetime, originals: Counter[Original]) -> tables.Record:
    scope = export.scope
    return {
        "kind": scope._meta.model_name,
        "id": str(scope.pk),
        "title": scope.title,
        "licence": scope.licence,
        "exported_at": now.isoformat(timespec="seconds"),
        "includes": export.which.value,
        "originals": originals,
        "tasks": [
            tables.task_row(each)
            | {
                "folder": export.folders[each.task.pk],
                "status": each.status,
                "simulated": each.task.is_simulated,
                "settings": each.coverage.spec.to_json(),
            }
            for each in export.tasks
        ],
    }


def _readme(
    export: Export, now: datetime, originals: Counter[Original], uncopied: list[str]
) -> str:
    credits = Counter((each.credit or "Anonymous", each.licence) for each in _arrived(export))
    context = {
        "export": export,
        "now": now,
        "arrived": credits.total(),
        "absent": [each for each in originals.items() if each[0] != Original.ARRIVED],
        "uncopied": uncopied,
        "credits": sorted(credits.items()),
        "is_stale": any(each.status != "current" for each in export.tasks),
    }
    return render_to_string("report/readme.txt", context)
