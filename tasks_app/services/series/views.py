"""A series as one audience may see it: for each side, a frame for each period."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.db.models import F
from django.utils.text import capfirst

from selection.alignment.pace import frames_per_second
from tasks_app.models import Change, Job, Photo
from tasks_app.services.results.audiences import Audience
from tasks_app.services.results.sides import sides_of
from tasks_app.services.series.after_runs import IN_A_SERIES, frames_of, side_of

if TYPE_CHECKING:
    from selection.alignment.cropping import Layout

Matrix = list[list[float]]


@dataclass(frozen=True)
class ShownFrame:
    photo: Photo
    homography: Matrix  # From fractions of the photo to fractions of the frame.


@dataclass(frozen=True)
class View:
    """Both lists are oldest first."""

    side: str
    name: str
    aligned: list[Photo]
    left_out: list[Photo]
    planes: list[Matrix]  # Where each aligned photo lies in the side's plane.

    @cached_property
    def reference(self) -> Photo | None:
        """The one that frames look like: the requester's reference, or the most typical."""
        import numpy as np

        from selection.alignment.geometry import most_central

        if not self.aligned:
            return None
        chosen = next((each for each in self.aligned if each.is_reference), None)
        return chosen or self.aligned[most_central(list(np.array(self.planes)))]

    @cached_property
    def layout(self) -> "Layout":
        """Needs an aligned photo."""
        import numpy as np

        from selection.alignment.cropping import lay_out

        assert self.reference
        sizes = list(map(size_of, self.aligned))
        return lay_out(list(np.array(self.planes)), sizes, self.aligned.index(self.reference))

    @property
    def frames(self) -> list[ShownFrame]:
        homographies = self.layout.homographies if self.aligned else []
        pairs = zip(self.aligned, homographies, strict=True)
        return [ShownFrame(photo, each.round(6).tolist()) for photo, each in pairs]

    @property
    def shape(self) -> float | None:
        """The frame's width over its height."""
        return float(self.layout.sides_px[0] / self.layout.sides_px[1]) if self.aligned else None

    @property
    def frames_per_second(self) -> int:
        return frames_per_second(len(self.aligned))


def views_of(audience: Audience) -> list[View]:
    """The longest first. Where the audience may not see a period's pick, or the budget left it
    none, another of its aligned photos stands in."""
    task = audience.task
    planes: dict[str, Matrix] = {
        str(pk): plane or [] for pk, plane in frames_of(task).values_list("pk", "homography")
    }
    photos = audience.photos.filter(IN_A_SERIES).defer("from_file", "from_sidecars", "from_browser")
    best: dict[str, dict[str, Photo]] = defaultdict(dict)
    for photo in photos.order_by(F("rank").asc(nulls_last=True), "unverified", "taken_at", "pk"):
        if planes.get(str(photo.pk)) or (photo.rank is not None and str(photo.pk) in planes):
            best[side_of(photo)].setdefault(photo.period, photo)
    names = {f"{each.band}-{each.sector}": each.full_name for each in sides_of(task.spec())}
    views = [
        _view(side, capfirst(names.get(side, "no one side")), list(by_period.values()), planes)
        for side, by_period in best.items()
    ]
    return sorted(views, key=lambda each: (-len(each.aligned), each.side))


def is_aligning(audience: Audience) -> bool:
    return audience.task.jobs.filter(kind=Job.Kind.ALIGN, has_failed=False).exists()


def changes_for(audience: Audience) -> list[Change]:
    """The surest and latest first. The audience may see both photos of each."""
    shown = audience.photos.filter(is_hidden=False)
    changes = audience.task.changes.filter(photo__in=shown, since__in=shown).select_related("photo")
    return list(changes.order_by("-is_confirmed", "-photo__taken_at"))


def size_of(photo: Photo) -> tuple[int, int]:
    return photo.width_px or 1, photo.height_px or 1


def _view(side: str, name: str, photos: Sequence[Photo], planes: Mapping[str, Matrix]) -> View:
    photos = sorted(photos, key=lambda each: each.taken_at or each.created_at)
    aligned = [each for each in photos if planes[str(each.pk)]]
    left_out = [each for each in photos if not planes[str(each.pk)]]
    return View(side, name, aligned, left_out, [planes[str(each.pk)] for each in aligned])
