"""What the ZIP adds for a 3D task: the pairs to match, masks for people, and the preview model."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath
from uuid import UUID
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from PIL import ExifTags, Image, ImageDraw, ImageOps

from selection.imaging import UnreadablePhoto, fitted
from selection.metadata.containers import Bytes, scan
from selection.metadata.tags import PhotoTags
from selection.reconstruction.building import pair_list, picture_for_model
from selection.task import Purpose
from tasks_app.errors import Refusal
from tasks_app.exports import copies
from tasks_app.exports.contents import Export
from tasks_app.exports.rows import Original, Row
from tasks_app.models import Photo
from tasks_app.services.base import indexes
from tasks_app.services.photos import blurring
from tasks_app.services.reconstruction import previews, sets

File = tuple[str, bytes]

# Every other turn or flip is undone by itself.
_OPPOSITE_TURNS = {6: 8, 8: 6}


def files(export: Export) -> Iterator[File]:
    """Each with its path in the ZIP."""
    wanted = {str(e.task.pk) for e in export.tasks if e.task.purpose == Purpose.MODEL_3D}
    picks = (
        row
        for row in (export.rows() if wanted else ())
        if row.task_id in wanted and row.rank and row.original == Original.ARRIVED
    )
    for task_id, rows in groupby(picks, attrgetter("task_id")):
        folder = export.folders[UUID(task_id)]
        for name, content in _files_of(UUID(task_id), {row.id: row for row in rows}):
            yield folder + name, content


def _files_of(task_id: UUID, picks: Mapping[str, Row]) -> Iterator[File]:
    structure, named = sets.structure_of(task_id), {key: row.name for key, row in picks.items()}
    yield "picks.txt", "".join(f"{name}\n" for name in named.values()).encode()
    yield "pairs.txt", pair_list(structure.pairs if structure else [], named)
    unsearched = []
    stems = [PurePosixPath(name).stem.casefold() for name in named.values()]
    for photo in Photo.objects.filter(pk__in=picks).select_related("task"):
        row = picks[str(photo.pk)]
        with suppress(FileNotFoundError, UnreadablePhoto, Photo.DoesNotExist):  # Just withdrawn.
            try:
                blurring.require_blurred(photo)
            except (blurring.CannotBlur, Refusal):
                unsearched.append(row.name)
            # Only COLMAP can tell apart the masks of two photos that differ in their suffix.
            stem = PurePosixPath(row.name).stem
            is_shared, mask = stems.count(stem.casefold()) > 1, _mask(photo, row)
            yield f"masks/{row.name if is_shared else stem}.png", mask
            if not is_shared and any(not each.is_lifted for each in photo.regions):
                yield f"odm-masks/{stem}_mask.png", mask
    has_model = False
    for name, content in _model(task_id):
        has_model = True
        yield f"model/{name}", content
    context = {"has_model": has_model, "unsearched": unsearched}
    yield "3D.txt", render_to_string("reconstruction/readme.txt", context).encode()


def _mask(photo: Photo, row: Row) -> bytes:
    """Black on people. These programs read a photo's pixels as stored, whatever its tag says."""
    size, orientation = (row.width_px or 1, row.height_px or 1), 1
    if row.is_copied:
        size = fitted(size, copies.LONG_SIDE_PX)
    else:
        with default_storage.open(row.stored_as) as file:
            orientation = PhotoTags(scan(Bytes(file))).orientation
    mask = Image.new("L", size, "white")
    for region in (each for each in photo.regions if not each.is_lifted):
        ImageDraw.Draw(mask).polygon(
            [(x * size[0], y * size[1]) for x, y in region.outline], "black"
        )
    mask.getexif()[ExifTags.Base.Orientation] = _OPPOSITE_TURNS.get(orientation, orientation)
    ImageOps.exif_transpose(mask).save(png := BytesIO(), "PNG", compress_level=3)
    return png.getvalue()


def _model(task_id: UUID) -> Iterator[File]:
    preview = previews.preview_of(task_id)
    if preview is None or not preview.solved:
        return
    with suppress(FileNotFoundError):  # It was removed meanwhile.
        with default_storage.open(previews.archive_name(task_id)) as file, ZipFile(file) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    yield member.filename, archive.read(member)
        for photo in indexes.engine_photos(previews.photos_of(preview)):
            with suppress(UnreadablePhoto):
                yield f"images/{preview.names[photo.id]}", picture_for_model(photo)[0]
