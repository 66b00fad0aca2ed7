"""RootSIFT descriptors at Hessian points, for all of a photo's points at once.

OpenCV's SIFT doubles the image and blurs it six times an octave, which is most of a selection's
time. Two levels an octave and one fixed-size patch for each point find the same views.
"""

import cv2
import numpy as np

from selection.arrays import Floats, Indices, Pixels, Rows

POINT = np.dtype([("xy", "<f4", 2), ("angle", "<f4"), ("descriptor", "u1", 128)])
DESCRIPTOR_LENGTH = 512

MAX_POINTS = 450
LEVELS = 5
LEVEL_STEP = 2**0.5
LEVEL_SIGMA_PX = 1.3
MIN_RESPONSE = 0.6  # Above sensor and JPEG noise, in grey levels squared.
BORDER_PX = 6
CROWDING_CELLS = 6  # Points are shared out over a grid, so that one tree cannot take them all.
PATCH = 16
PATCH_STEP_PX = 1.4
ANGLE_BINS = 24


def find_keypoints(gray: Pixels, most: int = MAX_POINTS, angle: float | None = None) -> Rows:
    """Rows of `POINT`, in the pixels of `gray`.

    With an `angle`, in radians, all are described at that turn and not each at its own. They then
    match better in other light, but only between photos that are held alike.
    """
    atlas, spots, xy, response = _detect(gray.astype(np.float32))
    kept = _share_out(xy / gray.shape[::-1], response)[:most]
    points = np.zeros(len(kept), POINT)
    if len(kept):
        points["xy"] = xy[kept]
        points["angle"] = _dominant_angles(atlas, spots[kept]) if angle is None else angle
        points["descriptor"] = _describe(atlas, spots[kept], points["angle"])
    return points


def _detect(image: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """All levels stacked in one image; each peak's place in it, in the photo, and its response."""
    size = np.array(image.shape[::-1])
    sizes = [np.maximum(size / LEVEL_STEP**level, 1).round().astype(int) for level in range(LEVELS)]
    atlas = np.zeros((sum(height for _, height in sizes), size[0]), np.float32)
    level = cv2.GaussianBlur(image, (7, 7), LEVEL_SIGMA_PX)
    top, found = 0, []
    for number, (width, height) in enumerate(sizes):
        if number:
            level = cv2.GaussianBlur(cv2.resize(level, (width, height)), (5, 5), 0.9)
        atlas[top : top + height, :width] = level
        atlas[top : top + height, width : width + 2 * BORDER_PX] = level[:, -1:]
        peaks, response = _peaks(np.asarray(level))
        found.append(
            (np.add(peaks, (0, top)), (peaks + 0.5) * size / (width, height) - 0.5, response)
        )
        top += height
    spots, xy, response = (
        np.concatenate(part, dtype=np.float32) for part in zip(*found, strict=True)
    )
    return atlas, spots, xy, response


def _peaks(level: Floats) -> tuple[Floats, Floats]:
    """Blobs and saddles: local maxima of the Hessian's determinant, in magnitude."""
    xx, yy = (cv2.Sobel(level, -1, *order, scale=1 / 4) for order in ((2, 0), (0, 2)))
    xy = cv2.Sobel(level, -1, 1, 1, scale=1 / 4)
    response = np.asarray(cv2.absdiff(xx * yy, xy * xy), np.float32)
    is_peak = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (
        response > MIN_RESPONSE
    )
    is_peak[:BORDER_PX] = is_peak[-BORDER_PX:] = False
    is_peak[:, :BORDER_PX] = is_peak[:, -BORDER_PX:] = False
    at, width, flat = np.flatnonzero(is_peak), level.shape[1], response.ravel()
    before, after = flat[at[:, None] - (1, width)], flat[at[:, None] + (1, width)]
    shift = (after - before) / (2 * (2 * flat[at, None] - before - after) + 1e-3)
    return np.column_stack([at % width, at // width]) + shift, flat[at]


def _share_out(fractions: Floats, response: Floats) -> Indices:
    """The points, strongest first, each discounted by how many stronger ones share its cell."""
    cells = (fractions * CROWDING_CELLS).astype(np.intp) @ (1, CROWDING_CELLS)
    order = np.lexsort((-response, cells))
    rank = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
    return order[np.argsort(-response[order] / (rank + 2) ** 2, kind="stable")]


def _grid(side: int) -> Floats:
    """(3, side²): x, y and 1 for each sample of a square around the origin."""
    y, x = np.mgrid[:side, :side].reshape(2, -1) - (side - 1) / 2
    return np.array([x, y, np.ones_like(x)], np.float32)


def _gradients(
    atlas: Floats, spots: Floats, angles: Floats, side: int, step_px: float
) -> tuple[Floats, Floats]:
    """The magnitude and direction, each (n, side²), on a turned square around each spot."""
    cos, sin = np.cos(angles) * step_px, np.sin(angles) * step_px
    grid = _grid(side + 1)
    x = np.column_stack([cos, -sin, spots[:, 0]]) @ grid
    y = np.column_stack([sin, cos, spots[:, 1]]) @ grid
    patches = cv2.remap(atlas, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    patches = patches.reshape(-1, side + 1, side + 1)
    falling = (patches[:, 1:, 1:] - patches[:, :-1, :-1]).reshape(len(spots), -1)
    rising = (patches[:, :-1, 1:] - patches[:, 1:, :-1]).reshape(len(spots), -1)
    magnitudes, directions = cv2.cartToPolar(falling + rising, falling - rising)
    return np.asarray(magnitudes), np.asarray(directions)


def _dominant_angles(atlas: Floats, spots: Floats) -> Floats:
    count, side = len(spots), 9
    magnitude, direction = _gradients(atlas, spots, np.zeros(count, np.float32), side, 1.6)
    magnitude *= np.exp(-np.square(_grid(side)[:2]).sum(0) / 14)
    bins = (direction * (ANGLE_BINS / (2 * np.pi))).astype(np.intp) % ANGLE_BINS
    rows = np.arange(count)
    votes = np.bincount(
        (bins + rows[:, None] * ANGLE_BINS).ravel(), magnitude.ravel(), count * ANGLE_BINS
    )
    votes = votes.reshape(count, ANGLE_BINS) @ _ANGLE_SMOOTHING
    best = votes.argmax(1)
    before, peak, after = (votes[rows, (best + step) % ANGLE_BINS] for step in (-1, 0, 1))
    shift = (after - before) / (2 * (2 * peak - before - after) + 1e-6)
    return np.asarray((best + 0.5 + shift) * (2 * np.pi / ANGLE_BINS), np.float32)


def _describe(atlas: Floats, spots: Floats, angles: Floats) -> Floats:
    """SIFT's 4 × 4 cells of 8 directions, clipped as Lowe does, then square-rooted."""
    magnitude, direction = _gradients(atlas, spots, angles, PATCH, PATCH_STEP_PX)
    direction *= 8 / (2 * np.pi)
    cells = np.empty((9, len(spots), 16), np.float32)
    for heading in range(9):
        share = cv2.threshold(1 - np.abs(direction - heading), 0, 0, cv2.THRESH_TOZERO)[1]
        np.matmul(share * magnitude, _POOLING, out=cells[heading])
    cells[0] += cells[8]
    sift = cells[:8].transpose(1, 2, 0).reshape(len(spots), 128)
    sift = np.minimum(sift, 0.2 * np.linalg.norm(sift, axis=1, keepdims=True))
    root = np.sqrt(sift / (sift.sum(1, keepdims=True) + 1e-6))
    return np.asarray(np.minimum(root * DESCRIPTOR_LENGTH + 0.5, 255))


def _pooling() -> Floats:
    """(PATCH², 16): each sample's bilinear share in each cell, fading towards the rim."""
    samples, cells = _grid(PATCH)[:2, :, None] * 4 / PATCH, _grid(4)[:2, None, :]
    shares = np.maximum(1 - np.abs(samples - cells), 0).prod(0)
    pooling: Floats = shares * np.exp(-np.square(samples).sum(0) / 8)
    return pooling


_POOLING = _pooling()
_BIN_GAPS = np.abs(np.arange(ANGLE_BINS)[:, None] - np.arange(ANGLE_BINS))
_ANGLE_SMOOTHING = np.exp(-(np.minimum(_BIN_GAPS, ANGLE_BINS - _BIN_GAPS) ** 2) / 3)
