"""Re-encoded pictures of an export's photos, and the ZIP of copies with people blurred."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.core.exceptions import ObjectDoesNotExist

from selection.imaging import UnreadablePhoto
from tasks_app.errors import Refusal
from tasks_app.exports import names, tables
from tasks_app.exports.contents import Export
from tasks_app.exports.layers import Feature, Layer, Record
from tasks_app.exports.rows import Row
from tasks_app.exports.spool import BATCH
from tasks_app.exports.zipping import Member, zipped
from tasks_app.models import Photo
from tasks_app.services.base.files import Rendition
from tasks_app.services.photos import blurring, pictures

CREDITED = ("id", "task_reference", "task_title", "side", "credit", "licence")


@dataclass(frozen=True)
class Picture:
    """A JPEG with no metadata, or the `problem` that there is none."""

    row: Row
    jpeg: bytes = b""
    problem: str | None = None


def pictures_of(export: Export, size: Rendition) -> Iterator[Picture]:
    rows = export.rows()
    while batch := list(islice(rows, BATCH)):
        found = Photo.objects.filter(pk__in=[row.id for row in batch], is_hidden=False)
        photos = {str(each.pk): each for each in found}
        for row in batch:
            yield _picture(row, photos.get(row.id), size, export.blurs_people)


def _picture(row: Row, photo: Photo | None, size: Rendition, blurs_people: bool) -> Picture:
    if photo is None or not photo.is_ready or photo.error:
        return Picture(row, problem="It has no picture that can be read.")
    try:
        with (blurring.open_blurred if blurs_people else pictures.open_picture)(
            photo, size
        ) as file:
            return Picture(row, file.read())
    except (blurring.CannotBlur, Refusal) as error:
        return Picture(row, problem=str(error))
    except (UnreadablePhoto, FileNotFoundError, ObjectDoesNotExist):
        return Picture(row, problem="It was withdrawn, or its file is damaged.")


def blurred_zip(export: Export) -> Iterator[bytes]:
    return zipped(_blurred_members(export))


def _blurred_members(export: Export) -> Iterator[Member]:
    """These copies are for passing on, so their list has credits, and no positions or notes."""
    listed = []
    for each in pictures_of(export, Rendition.LARGE):
        row = each.row
        path = None if each.problem else names.jpeg_path(row.folder, row.name)
        if path:
            yield Member(path, [each.jpeg])
        facts: Record = {name: getattr(row, name) for name in CREDITED}
        listed.append(Feature({"path": path, **facts, "left_out": each.problem}))
    columns = dict.fromkeys(("path", *CREDITED, "left_out"), str)
    yield Member("photos.csv", tables.as_csv(Layer("photos", {**columns}, listed)), is_text=True)
