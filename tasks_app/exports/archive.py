"""The ZIP of untouched originals, streamed in constant memory."""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.utils import timezone

from tasks_app.exports import odm, tables
from tasks_app.exports.contents import COLUMNS, Entry, Export, Original

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 20
READABLE_FILE = 0o100644 << 16


class _Outflow(io.RawIOBase):
    """Holds what `zipfile` wrote until it is sent. It cannot seek, so `zipfile` never goes back."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def stream(export: Export) -> Iterator[bytes]:
    """The lists come last, so that they tell of a photo withdrawn during the download."""
    outflow, now = _Outflow(), timezone.now()
    with ZipFile(outflow, "w") as archive:

        def add(info: ZipInfo, chunks: Iterable[bytes]) -> Iterator[bytes]:
            with archive.open(info, "w") as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield outflow.drain()

        for entry in _arrived(export):
            try:
                original = default_storage.open(str(entry.photo.original))
            except FileNotFoundError:
                logger.warning("The original of photo %s is gone", entry.photo.pk)
                entry.original = Original.MISSING
                continue
            with original:
                info = _info(entry.path, entry.photo.created_at)
                info.file_size = entry.photo.size_bytes
                yield from add(info, original.chunks(CHUNK_BYTES))
        for name, chunks in _lists(export, now):
            info = _info(name, now)
            info.compress_type = ZIP_DEFLATED
            yield from add(info, chunks)
    yield outflow.drain()


def _arrived(export: Export) -> list[Entry]:
    return [entry for entry in export.entries if entry.original is Original.ARRIVED]


def _info(name: str, moment: datetime) -> ZipInfo:
    info = ZipInfo(name, moment.timetuple()[:6])
    info.external_attr = READABLE_FILE
    return info


def _lists(export: Export, now: datetime) -> Iterator[tuple[str, Iterable[bytes]]]:
    entries = export.entries
    for folder, own in groupby(entries, lambda entry: entry.folder):
        yield f"{folder}geo.txt", odm.geo_txt(own)
    yield (
        "manifest.json",
        tables.json_with_list(_head(export, now), "photos", map(Entry.row, entries)),
    )
    yield "photos.csv", tables.as_csv(COLUMNS, map(Entry.row, entries))
    yield "photos.geojson", tables.as_geojson(map(Entry.row, entries))
    yield (
        "SHA256SUMS",
        (f"{each.photo.sha256}  {each.path}\n".encode() for each in _arrived(export)),
    )
    yield "README.txt", [_readme(export, now).encode()]


def _head(export: Export, now: datetime) -> dict[str, Any]:
    scope = export.scope
    return {
        "kind": scope._meta.model_name,
        "id": str(scope.pk),
        "title": scope.title,
        "licence": scope.licence,
        "exported_at": now.isoformat(timespec="seconds"),
        "includes": export.which.value,
        "originals": Counter(entry.original.value for entry in export.entries),
        "tasks": [
            tables.task_row(each)
            | {
                "folder": export.folder_of(each.task),
                "status": each.status,
                "simulated": each.task.is_simulated,
                "settings": each.task.spec().to_json(),
            }
            for each in export.tasks
        ],
    }


def _readme(export: Export, now: datetime) -> str:
    credits = Counter(
        (str((each.photo.volunteer and each.photo.volunteer.nickname) or ""), each.photo.licence)
        for each in _arrived(export)
    )
    context = {
        "export": export,
        "now": now,
        "arrived": len(_arrived(export)),
        "absent": [each for each in export.entries if each.original is not Original.ARRIVED],
        "credits": sorted(credits.items()),
        "is_stale": any(each.status != "current" for each in export.tasks),
    }
    return render_to_string("report/readme.txt", context)
