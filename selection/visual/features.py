"""What is kept of one photo's pixels."""

import math
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from selection.visual.keypoints import POINT, find_keypoints
from selection.visual.signature import SIGNATURE_SIZE, signature

LONG_SIDE_PX = 400  # Larger matched no better, and a 1600 px preview decodes straight to this.
ENLARGE_TO_PX = 256
NOISE_LEVELS = 1.5  # With less contrast than this, a direction has no edge to call blurred.

# The part that every run needs for every photo. Keypoints are needed only for new pairs.
SUMMARY = np.dtype(
    [
        ("key", "<u8"),
        ("size", "<u2", 2),
        ("decoded_px", "<u2"),
        ("contrast", "<f4"),
        ("clipped", "<f4"),
        ("sharpness", "<f4"),
        ("signature", "i1", SIGNATURE_SIZE),
        ("thumbnail", "u1", (16, 16, 3)),
    ]
)


@dataclass(frozen=True, slots=True)
class Features:
    summary: np.void
    keypoints: NDArray[np.void]

    @property
    def points(self) -> NDArray[np.float32]:
        """(n, 2) pixels in an upright image of `size`."""
        return self.keypoints["xy"]

    @property
    def descriptors(self) -> NDArray[np.uint8]:
        """(n, 128) RootSIFT, scaled to a length of 512."""
        return self.keypoints["descriptor"]

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.summary["size"]
        return int(width), int(height)

    @property
    def thumbnail(self) -> NDArray[np.uint8]:
        return np.asarray(self.summary["thumbnail"])

    def to_bytes(self) -> bytes:
        return self.summary.tobytes() + self.keypoints.tobytes()

    @classmethod
    def from_bytes(cls, payload: bytes) -> Self:
        summary = np.frombuffer(payload, SUMMARY, 1).copy()[0]
        return cls(summary, np.frombuffer(payload, POINT, offset=SUMMARY.itemsize))


def extract(image: Image.Image, key: int) -> Features:
    """From an RGB image of at most `LONG_SIDE_PX`."""
    pixels = np.asarray(image)
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    summary = np.zeros(1, SUMMARY)[0]
    summary["key"] = key
    summary["decoded_px"] = max(image.size)
    summary["contrast"] = cv2.meanStdDev(pixels)[1].max()
    summary["clipped"] = np.count_nonzero((gray < 6) | (gray > 249)) / gray.size
    summary["sharpness"] = sharpness(gray)
    summary["thumbnail"] = cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_AREA)
    if (zoom := ENLARGE_TO_PX / max(image.size)) > 1:
        gray = cv2.resize(gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    keypoints = find_keypoints(gray)
    summary["size"] = gray.shape[::-1]
    summary["signature"] = signature(keypoints["descriptor"], summary["thumbnail"])
    return Features(summary, keypoints)


def sharpness(gray: NDArray[Any]) -> float:
    """Fine over coarse contrast in the worst direction: about 0.7 when sharp, 0.2 when shaken.

    Fourth powers let the strongest edges speak, so calm water or sky does not count as blur.
    """
    padded = np.pad(gray, 2, "edge").astype(np.float32)
    height, width = gray.shape

    def strength(values: NDArray[np.float32]) -> float:
        values *= values
        return float((np.vdot(values, values) / values.size) ** 0.25 + NOISE_LEVELS)

    ratios = []
    for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)):
        far_back, back, here, ahead, far_ahead = (
            padded[2 + step * y :, 2 + step * x :][:height, :width] for step in range(-2, 3)
        )
        ratio = strength(back + ahead - here - here) / strength(far_ahead - far_back)
        ratios.append(ratio / math.hypot(x, y) ** 0.6)
    return float(min(ratios))
