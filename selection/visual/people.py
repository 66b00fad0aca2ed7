"""Finds the people in a picture, with a small classifier on the image model's patch tokens.

The model takes only small squares, so the picture is cut into overlapping tiles at several sizes:
distant people show at the largest size, and close faces at the smallest.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image
from scipy.special import expit

from selection.arrays import Flags, Floats, Pixels
from selection.blur import Region
from selection.visual import model
from selection.visual.look import PATCHES, tokens_of

CLASSIFIER_PATH = Path(__file__).with_name("people.npz")
PATCH_PX = model.SIDE_PX // PATCHES
OVERLAP_PATCHES = 2
SMALLEST_SIDE_PX = 200
USUAL_SIDE_PX = 896
MOST_ENLARGED = 1.4
LEAST_SCALE = 0.7  # A person 100 px tall still spans five patches.
CELLS_PER_PATCH = 4  # Outlines are traced on a finer grid than the patches.
LONE_LEVEL_WEIGHT = 0.7
SURE_CHANCE = 0.6  # A region needs one spot this sure...
EDGE_CHANCE = 0.33  # ...and reaches as far as the chance stays above this,
MARGIN_CELLS = 2  # and a little further.
HEADROOM_CELLS = 2  # Further still upwards, as a head is often narrower than a patch.
NOTCH_WIDTH = 2  # Hollows up to this many times a region's own thickness are filled.


def find_people(image: Image.Image) -> list[Region]:
    """Needs the model. The time grows with the pixels, from about a second."""
    return regions_in(chances_in(image))


def chances_in(image: Image.Image) -> Floats:
    """For each cell of a grid over the picture, the chance that it shows a person."""
    levels = [_chances_at(image, side_px) for side_px in _sides_px(max(image.size))]
    rows, columns = np.multiply(levels[0].shape, CELLS_PER_PATCH)
    fine = np.array([cv2.resize(each, (columns, rows)) for each in levels], np.float32)
    # The mean keeps outlines tight, but a distant person shows at the largest size alone.
    return np.asarray(np.maximum(fine.mean(0), LONE_LEVEL_WEIGHT * fine[0]))


def regions_in(chances: Floats) -> list[Region]:
    parts = cv2.connectedComponents((chances > EDGE_CHANCE).astype(np.uint8))[1]
    mask = np.isin(parts, parts[chances > SURE_CHANCE]).astype(np.uint8)
    width = 2 * MARGIN_CELLS + 1
    reach = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width + HEADROOM_CELLS))
    grown = cv2.dilate(mask, reach, anchor=(MARGIN_CELLS, MARGIN_CELLS))
    contours = cv2.findContours(_without_notches(grown), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[
        0
    ]
    last_cell = np.subtract(chances.shape[::-1], 1)
    outlines = (cv2.approxPolyDP(each, 0.7, closed=True)[:, 0] / last_cell for each in contours)
    return [Region(tuple((x, y) for x, y in each.round(4).tolist())) for each in outlines]


def _without_notches(mask: MatLike) -> MatLike:
    """Fills each part's hollows, such as above a shoulder, where a head may be half hidden."""

    def distances(flags: Flags) -> MatLike:
        return cv2.distanceTransform(flags.astype(np.uint8), cv2.DIST_L2, 5)

    filled, depths = mask.copy(), distances(np.pad(mask > 0, 1))[1:-1, 1:-1]
    count, parts, boxes, _ = cv2.connectedComponentsWithStats(mask)
    for part in range(1, count):
        left, top, width, height, _ = boxes[part]
        place = np.s_[top : top + height, left : left + width]
        inside = parts[place] == part
        radius = int(NOTCH_WIDTH * depths[place][inside].max()) + 1
        # A closing by a disc: grow by the radius, then shrink by it.
        closed = distances(distances(~np.pad(inside, radius + 1)) <= radius) > radius
        filled[place][closed[radius + 1 : -radius - 1, radius + 1 : -radius - 1]] = 1
    return filled


def _sides_px(long_side_px: int) -> Iterator[float]:
    side_px = max(min(USUAL_SIDE_PX, MOST_ENLARGED * long_side_px), LEAST_SCALE * long_side_px)
    yield side_px
    while (side_px := side_px / 2) >= SMALLEST_SIDE_PX:
        yield side_px


def _chances_at(image: Image.Image, long_side_px: float) -> Floats:
    """(rows, columns) of patches, with the picture scaled to that size."""
    scale = long_side_px / max(image.size) / PATCH_PX
    columns, rows = (max(1, round(side * scale)) for side in image.size)
    pixels = np.asarray(image.resize((columns * PATCH_PX, rows * PATCH_PX)))
    lacking = [(0, max(0, model.SIDE_PX - side)) for side in pixels.shape[:2]]
    pixels = np.pad(pixels, [*lacking, (0, 0)], "symmetric")
    total, weights = np.zeros((2, max(rows, PATCHES), max(columns, PATCHES)))
    # A patch in the middle of a tile is judged with more around it, so it counts for more.
    weight = np.outer(*[np.hanning(PATCHES + 2)[1:-1]] * 2)
    for top, left in product(_tile_starts(rows), _tile_starts(columns)):
        tile = pixels[top * PATCH_PX :, left * PATCH_PX :][: model.SIDE_PX, : model.SIDE_PX]
        place = np.s_[top : top + PATCHES, left : left + PATCHES]
        total[place] += weight * _chances_in_tile(tile)
        weights[place] += weight
    return np.asarray(total / weights)[:rows, :columns]


def _tile_starts(patches: int) -> list[int]:
    last = max(0, patches - PATCHES)
    steps = math.ceil(last / (PATCHES - OVERLAP_PATCHES))
    return [round(start) for start in np.linspace(0, last, steps + 1)]


def _chances_in_tile(tile: Pixels) -> Floats:
    layers = _classifier()
    hidden = np.maximum(tokens_of(tile)[1:] @ layers["hidden"] + layers["hidden_biases"], 0)
    return np.asarray(expit(hidden @ layers["output"] + layers["output_bias"])).reshape(PATCHES, -1)


@cache
def _classifier() -> dict[str, Floats]:
    with np.load(CLASSIFIER_PATH) as arrays:
        return dict(arrays)
