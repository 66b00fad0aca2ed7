"""What a photo's pixels say about how good a shot it is, with no model and no other photo."""

import math

import cv2
import numpy as np

from selection.arrays import Floats, Pixels
from selection.thresholds import THRESHOLDS

GRID = 16


def picture_within(pixels: Pixels) -> tuple[slice, slice]:
    """The photo's own rows and columns, without the page that a screenshot puts round it."""
    gray = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    rows = _between_bars(gray)
    has_page = rows != slice(0, len(gray))  # Else a box before a backdrop would pass for a picture.
    return rows, _between_bars(gray[rows].T) if has_page else slice(0, gray.shape[1])


def _between_bars(gray: Pixels) -> slice:
    """The longest run of rows that differ from the page, if it ends in a ruler-straight edge."""
    page = np.bincount(gray[:, [0, -1]].ravel()).argmax()
    ink = (np.abs(gray[:, ::3].astype(np.int16) - page) > THRESHOLDS.page_levels).mean(1)
    is_page = ink < THRESHOLDS.page_ink
    runs = np.flatnonzero(np.diff(~is_page, prepend=False, append=False)).reshape(-1, 2)
    if len(runs):
        start, end = runs[np.diff(runs).argmax()] + (2, -2)  # Resizing smears an edge.
        is_inset = start > 4 and end < len(ink) - 4 and end - start > len(ink) / 6
        if is_inset and max(ink[start - 1], ink[end]) > THRESHOLDS.edge_ink:
            return slice(start, end)
    return slice(0, len(gray))


def sharpness(gray: Pixels) -> tuple[float, float]:
    """Fine over coarse contrast in the worst direction: about 0.7 when sharp, 0.2 when shaken.

    The second value leaves out the top and bottom of the frame, where stamps are. Fourth powers let
    the strongest edges speak, so calm water or sky does not count as blur.
    """
    padded = np.pad(gray, 2, "edge").astype(np.float32)
    height, width = gray.shape
    margin = int(THRESHOLDS.stamp_band * height)

    def strength(values: Floats) -> Floats:
        values *= values
        parts = values, values[margin : height - margin]
        means = np.array([np.vdot(part, part) / part.size for part in parts])
        return np.asarray(means**0.25 + THRESHOLDS.noise_levels)

    ratios = []
    for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)):
        far_back, back, here, ahead, far_ahead = (
            padded[2 + step * y :, 2 + step * x :][:height, :width] for step in range(-2, 3)
        )
        ratio = strength(back + ahead - here - here) / strength(far_ahead - far_back)
        ratios.append(ratio / math.hypot(x, y) ** 0.6)
    whole, middle = np.min(ratios, axis=0).tolist()
    return whole, middle


def tonal_range(gray: Pixels) -> float:
    """Grey levels from the darkest to the brightest, leaving out specks and a stamp's letters."""
    coarse = cv2.resize(gray, (2 * GRID, 2 * GRID), interpolation=cv2.INTER_AREA)
    levels = np.sort(coarse, None)
    return float(levels[-len(levels) // 50]) - float(levels[len(levels) // 50])


def bare_share(gray: Pixels) -> float:
    """How much of the frame has no fine detail: sky, still water, darkness, or a finger."""
    fine = cv2.absdiff(gray, cv2.blur(gray, (5, 5)))
    cells = cv2.resize(fine.astype(np.float32), (GRID, GRID), interpolation=cv2.INTER_AREA)
    return float((cells < THRESHOLDS.noise_levels).mean())
