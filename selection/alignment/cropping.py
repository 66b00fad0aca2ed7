"""One crop for all the frames of a time-lapse."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from selection.alignment.geometry import Size, relative_to, tidied
from selection.arrays import Flags, Floats

STEPS = 40  # The crop's edges lie on a grid this fine.
MOST_FRAMES = 100  # An even sample of a longer series gives the same crop.
FILLED_POWER = 3
SLACK = 0.002  # A photo that falls short by this much of its side still fills the crop.
SMALLEST_AREA = 0.15  # Of the reference. Gaps at the edges are better than a peephole.


@dataclass(frozen=True, slots=True)
class Crop:
    """In fractions of the reference."""

    left: float
    top: float
    width: float
    height: float

    def frame_of(self, homography: Floats) -> Floats:
        """From a homography to the reference, the one to fractions of the frame."""
        placing = np.array([[self.width, 0, self.left], [0, self.height, self.top], [0, 0, 1]])
        return tidied(np.linalg.inv(placing) @ homography)


@dataclass(frozen=True, slots=True)
class Layout:
    homographies: list[Floats]  # For each photo, to fractions of the frame.
    sides_px: Floats  # The frame's width and height, at the photos' usual sharpness.

    def size(self, long_side_px: int) -> Size:
        """Never enlarged, and in even numbers, which video needs."""
        halves = self.sides_px * min(1, long_side_px / self.sides_px.max()) / 2
        return 2 * max(1, round(halves[0])), 2 * max(1, round(halves[1]))


def lay_out(homographies: Sequence[Floats], sizes: Sequence[Size], reference: int) -> Layout:
    """From where the photos lie in one plane, to frames that look as the reference does."""
    relative = [relative_to(homographies[reference], each) for each in homographies]
    crop, areas = even_crop(relative), np.prod(sizes, axis=1)
    whole_px = np.array(sizes[reference]) * np.sqrt(np.median(areas) / areas[reference])
    return Layout(list(map(crop.frame_of, relative)), whole_px * (crop.width, crop.height))


def even_crop(homographies: Sequence[Floats]) -> Crop:
    """The crop with the greatest area × (share of frames that fill it)³.

    So it gives up a little for each frame, but one odd frame cannot shrink the rest.
    `homographies` lead to the reference, whose own is among them.
    """
    sample = homographies[:: len(homographies) // MOST_FRAMES + 1]
    shows = np.array([_shown_points(each) for each in sample], np.float32)
    edges = np.linspace(0, 1, STEPS + 1)
    widths = edges - edges[:, None]
    best_score, best = 0.0, Crop(0, 0, 1, 1)
    for top in range(STEPS):
        # A photo's outline is convex, so it fills a crop if it shows the crop's four corners.
        columns = (shows[:, top, None] * shows[:, top + 1 :]).transpose(1, 0, 2)
        filled = columns.transpose(0, 2, 1) @ columns / len(sample)  # (bottoms, lefts, rights)
        areas = widths[top, top + 1 :, None, None] * widths
        scores = np.where(areas >= SMALLEST_AREA, areas * filled**FILLED_POWER, 0)
        if scores.max() > best_score:
            below, left, right = np.unravel_index(scores.argmax(), scores.shape)
            sides = edges[left], edges[top], widths[left, right], edges[below + 1]
            best_score, best = scores.max(), Crop(*map(float, sides))
    return best


def _shown_points(homography: Floats) -> Flags:
    """(rows, columns): which of the grid's points the photo shows."""
    y, x = np.mgrid[: STEPS + 1, : STEPS + 1] / STEPS
    across, down, depth = np.tensordot(np.linalg.inv(homography), [x, y, np.ones_like(x)], 1)
    reach = np.abs(depth) * (0.5 + SLACK)
    return np.asarray((abs(across - depth / 2) <= reach) & (abs(down - depth / 2) <= reach))
