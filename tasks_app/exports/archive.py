"""The ZIP of untouched originals, streamed. It takes about 1 kB of memory for each photo."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.utils import timezone

from selection.imaging import UnreadablePhoto
from tasks_app.exports import copies, names, odm, photogrammetry, tables
from tasks_app.exports.contents import Export
from tasks_app.exports.finding_table import findings_layer
from tasks_app.exports.layers import Record
from tasks_app.exports.rows import Original, Row
from tasks_app.exports.task_table import own_values
from tasks_app.exports.zipping import Member, zipped

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 18


def stream(export: Export) -> Iterator[bytes]:
    return zipped(_members(export))


def _members(export: Export) -> Iterator[Member]:
    """The lists come last, so that they tell of a photo withdrawn during the download."""
    now = timezone.now()
    uncopied: list[str] = []
    for photo in _arrived(export):
        try:
            original = default_storage.open(photo.stored_as)
        except FileNotFoundError:
            logger.warning("The original of photo %s is gone", photo.id)
            export.lost.add(photo.id)
            continue
        with original:
            chunks = original.chunks(CHUNK_BYTES)
            yield Member(str(photo.path), chunks, size_bytes=photo.size_bytes or 0)
            if photo.is_copied:
                try:
                    copy = copies.jpeg_copy(original, keeps_position=not photo.is_position_removed)
                except UnreadablePhoto:
                    uncopied.append(str(photo.path))
                else:
                    yield Member(names.image_path(photo.folder, photo.name), [copy])
    for name, content in photogrammetry.files(export):
        yield Member(name, [content])
    for name, lines in _lists(export, now, uncopied):
        yield Member(name, lines, is_text=True)


def _arrived(export: Export) -> Iterator[Row]:
    return (photo for photo in export.rows() if photo.original == Original.ARRIVED)


def _lists(
    export: Export, now: datetime, uncopied: list[str]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    originals = Counter(photo.original for photo in export.rows())
    for folder, own in groupby(export.rows(), attrgetter("folder")):
        yield f"{folder}geo.txt", odm.geo_txt(own)
    listed = (each.values for each in export.photos_layer().features)
    yield "manifest.json", tables.json_with_list(_head(export, now, originals), "photos", listed)
    yield "photos.csv", tables.as_csv(export.photos_layer())
    yield "photos.geojson", tables.as_geojson(export.photos_layer())
    if any(each.assessment.findings for each in export.targets):
        yield "findings.csv", tables.as_csv(findings_layer(export.task_rows()))
    yield "SHA256SUMS", (f"{each.sha256}  {each.path}\n".encode() for each in _arrived(export))
    yield "README.txt", [_readme(export, now, originals, uncopied).encode()]


def _head(export: Export, now: datetime, originals: Counter[Original]) -> Record:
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
            own_values(each)
            | {
                "folder": export.folders[each.task.pk],
                "status": each.progress.status,
                "simulated": each.task.is_simulated,
                "settings": each.progress.coverage.spec.to_json(),
                "attributes": each.task.attributes,
                "questions": each.task.questions,
                "answers": each.assessment.answers,
            }
            for each in export.targets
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
