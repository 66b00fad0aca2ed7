"""Verified matches between two photos."""

import cv2
import numpy as np
from numpy.typing import NDArray

from selection.visual.features import Features

PAIR = np.dtype([("keys", "<u8", 2), ("inliers", "<u2"), ("strength", "<f4"), ("same_view", "?")])
MIN_INLIERS = 14


def correspond(first: Features, second: Features) -> NDArray[np.float32]:
    """(n, 4) pixels: x and y in the first photo, then in the second."""
    nothing = np.empty((0, 4), np.float32)
    if min(len(first.points), len(second.points)) < MIN_INLIERS:
        return nothing
    scores = first.descriptors.astype(np.float32) @ second.descriptors.astype(np.float32).T
    rows = np.arange(len(scores))
    best = scores.argmax(1)
    top = scores[rows, best]
    mutual = top >= scores.max(0)[best]
    scores[rows, best] = 0
    kept = mutual & (512**2 - top < 0.64 * (512**2 - scores.max(1)))
    pairs = np.hstack([first.points[kept], second.points[best[kept]]])
    if len(pairs) < MIN_INLIERS:
        return nothing
    try:
        _, mask = cv2.findFundamentalMat(
            pairs[:, :2], pairs[:, 2:], cv2.USAC_DEFAULT, 1.5, 0.99, 200
        )
    except cv2.error:
        return nothing
    return nothing if mask is None or mask.sum() < MIN_INLIERS else pairs[mask.ravel() > 0]


def measure(first: Features, second: Features) -> tuple[object, ...]:
    """One row of `PAIR`."""
    inliers = len(correspond(first, second))
    strength = inliers / max(1, min(len(first.points), len(second.points)))
    return (first.summary["key"], second.summary["key"]), inliers, strength, strength > 0.3
