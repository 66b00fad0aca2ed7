"""Writes one side's frames as a video, or as a ZIP of JPEG files with a list of them."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple
from zipfile import ZipFile

from django.core.files.storage import default_storage

from selection.task import Period
from tasks_app.models import Photo, Task
from tasks_app.services.base import files
from tasks_app.services.photos import blurring, removal
from tasks_app.services.series.views import View
from tasks_app.spreadsheet_text import as_text

if TYPE_CHECKING:
    from PIL.Image import Image

SIZE = files.Rendition.LARGE


class Facts(NamedTuple):
    period: str
    taken_at: str
    credit: str
    licence: str


@dataclass(frozen=True)
class Reel:
    task: Task
    view: View
    is_blurred: bool
    names_files: bool  # A file's name may say more than its picture, so only the team gets it.

    @property
    def size(self) -> tuple[int, int]:
        return self.view.layout.size(SIZE)

    def frames(self) -> Iterator[tuple[Photo, "Image"]]:
        from selection.alignment.frames import draw_frame

        for photo, homography in zip(self.view.aligned, self.view.layout.homographies, strict=True):
            with self._open(photo) as file:
                yield photo, draw_frame(file, homography, self.size)

    def _open(self, photo: Photo) -> IO[bytes]:
        if self.is_blurred:
            return blurring.open_blurred(photo, SIZE)
        name = files.ensure_rendition(photo, SIZE)
        removal.erase_if_deleted([photo])
        return default_storage.open(name)


def facts(photo: Photo, task: Task) -> Facts:
    """All that a download says of a photo."""
    taken_at = (photo.taken_at or photo.created_at).astimezone(task.zone)
    moment = taken_at.isoformat(timespec="minutes")
    return Facts(photo.period, moment, photo.credited_as, photo.get_licence_display())


def write_video(path: Path, reel: Reel) -> None:
    from selection.alignment import video

    def caption(photo: Photo) -> str:
        taken_at = datetime.fromisoformat(facts(photo, reel.task).taken_at)
        return video.caption_of(taken_at, with_time=reel.task.period == Period.HOUR)

    told = [facts(each, reel.task) for each in reel.view.aligned]
    credits = sorted({f"{each.credit or 'Anonymous'} ({each.licence})" for each in told})
    frames = ((image, caption(photo)) for photo, image in reel.frames())
    video.write_video(path, frames, reel.size, len(told), f"Photos: {', '.join(credits)}")


def write_frames(path: Path, reel: Reel) -> None:
    from selection.alignment.frames import encode_frame

    listing = io.StringIO()
    table = csv.writer(listing)
    table.writerow(["frame", *Facts._fields, "file"])

    def note(name: str, photo: Photo) -> None:
        told = facts(photo, reel.task)
        file = as_text(photo.file) if reel.names_files else ""
        table.writerow([name, *told._replace(credit=as_text(told.credit)), file])

    with ZipFile(path, "w") as archive:
        for number, (photo, image) in enumerate(reel.frames(), 1):
            name = f"{number:04}-{photo.period[:13]}.jpg"
            archive.writestr(name, encode_frame(image))
            note(name, photo)
        for photo in reel.view.left_out:
            note("left out", photo)
        archive.writestr("frames.csv", listing.getvalue().encode("utf-8-sig"))
