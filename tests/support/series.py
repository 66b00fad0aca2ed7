"""Photos of one simulated view, each moved by a known amount."""

import cv2
import numpy as np
from PIL import Image

from selection.alignment import geometry
from tests.support.engine_photos import SIZE, building

BEARING_DEG = 160
PROBES = geometry.CORNERS * 0.6 + 0.2


def shift(seed):
    """From fractions of the view to fractions of a hand-held retake."""
    rng = np.random.default_rng(seed)
    corners = (
        geometry.CORNERS * 1.2
        - 0.1
        + rng.uniform(-0.05, 0.05, 2)
        + rng.uniform(-0.02, 0.02, (4, 2))
    )
    return cv2.getPerspectiveTransform(np.float32(geometry.CORNERS), np.float32(corners))


def moved_view(homography, light=1.0, image=None):
    pixels = np.asarray(image or building(BEARING_DEG)) * light
    warp = geometry.in_pixels(homography, SIZE, SIZE)
    return Image.fromarray(cv2.warpPerspective(pixels.clip(0, 255).astype(np.uint8), warp, SIZE))


def miss(found, true):
    """How far two homographies put the middle of a photo apart, at most, in their own units."""
    return np.abs(geometry.moved(np.array(found), PROBES) - geometry.moved(true, PROBES)).max()


def collapsed(box=(190, 130, 320, 240)):
    """The view, with rubble in a box of its pixels."""
    image, (left, top, right, bottom) = building(BEARING_DEG).copy(), box
    size = np.array([right - left, bottom - top])
    stones = Image.fromarray(np.random.default_rng(0).integers(40, 200, size[::-1] // 5, np.uint8))
    image.paste(stones.resize(size.tolist(), Image.Resampling.BICUBIC), (left, top))
    return image
