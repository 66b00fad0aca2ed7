"""A batch of photos, such as a folder, lined up from first to last."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from PIL.Image import Image

from selection.alignment import geometry
from selection.alignment.aligning import align
from selection.alignment.cropping import Layout, lay_out
from selection.alignment.frames import draw_frame
from selection.alignment.geometry import Size
from selection.alignment.sketches import sketch_all
from selection.arrays import Floats
from selection.photos import Photo
from selection.progress import Progress, no_progress
from selection.threads import Threads

NO_MATCH = "It shares too little with the other photos"


class BadReference(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class TimeLapse:
    reference: Photo
    photos: list[Photo]  # The aligned ones, in order of time and then of name.
    homographies: dict[str, Floats]  # By id, from a photo's upright pixels to the reference's.
    left_out: dict[str, str]  # By id, why.
    layout: Layout

    def frame(self, at: int, size: Size) -> Image:
        with self.photos[at].open() as file:
            return draw_frame(file, self.layout.homographies[at], size)


def time_lapse(
    photos: Sequence[Photo],
    threads: Threads,
    reference: Photo | None = None,
    progress: Progress = no_progress,
) -> TimeLapse:
    """With no `reference`, it is the photo that is framed most like the rest."""
    photos = sorted(photos, key=_time_order)
    sketches, faults = sketch_all(photos, threads, progress)
    if reference and reference.id in faults:
        raise BadReference(f"{reference.id} cannot be the reference. {faults[reference.id]}")
    if not sketches:
        raise BadReference("None of the photos can be read")
    readable = [each for each in photos if each.id in sketches]
    progress("Aligning photos", 0, 1)
    wanted = readable.index(reference) if reference else None
    placed = dict(sorted(align(list(sketches.values()), threads, wanted).items()))
    aligned, planes = [readable[at] for at in placed], list(placed.values())
    sizes = [_upright_size(each) for each in aligned]
    first = aligned.index(reference) if reference else geometry.most_central(planes)
    homographies = {
        photo.id: geometry.in_pixels(geometry.relative_to(planes[first], plane), size, sizes[first])
        for photo, plane, size in zip(aligned, planes, sizes, strict=True)
    }
    left_out = {
        each.id: faults.get(each.id, NO_MATCH) for each in photos if each.id not in homographies
    }
    return TimeLapse(aligned[first], aligned, homographies, left_out, lay_out(planes, sizes, first))


def _time_order(photo: Photo) -> tuple[float, str]:
    return (at.timestamp() if (at := photo.record.taken_at) else inf), photo.id


def _upright_size(photo: Photo) -> Size:
    width, height = photo.record.width_px, photo.record.height_px
    assert width and height
    return width, height
