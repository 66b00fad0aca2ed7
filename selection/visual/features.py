"""What is kept of one photo's pixels."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

LONG_SIDE_PX = 400
MAX_POINTS = 400

# The part that every run needs for every photo. Points are needed only for new pairs.
SUMMARY = np.dtype(
    [
        ("key", "<u8"),
        ("size", "<u2", 2),
        ("points", "<u2"),
        ("sharpness", "<f4"),
        ("thumbnail", "u1", (16, 16, 3)),
    ]
)
POINT = np.dtype([("xy", "<f4", 2), ("descriptor", "u1", 128)])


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
        return self.summary["thumbnail"]

    @property
    def sharpness(self) -> float:
        return float(self.summary["sharpness"])

    def to_bytes(self) -> bytes:
        return self.summary.tobytes() + self.keypoints.tobytes()

    @classmethod
    def from_bytes(cls, payload: bytes) -> Self:
        summary = np.frombuffer(payload, SUMMARY, 1).copy()[0]
        return cls(summary, np.frombuffer(payload, POINT, offset=SUMMARY.itemsize))


def extract(image: Image.Image, key: int) -> Features:
    pixels = np.asarray(image)
    gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    found, descriptors = cv2.SIFT.create(MAX_POINTS, contrastThreshold=0.02).detectAndCompute(
        gray, None
    )
    keypoints = np.zeros(len(found), POINT)
    if found:
        keypoints["xy"] = [each.pt for each in found]
        keypoints["descriptor"] = (
            np.sqrt(descriptors / descriptors.sum(1, keepdims=True)) * 512
        ).clip(0, 255)
    thumbnail = cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_AREA)
    sharpness = cv2.Laplacian(gray, cv2.CV_32F).var() / (gray.var() + 1)
    return Features(
        np.array([(key, image.size, len(found), sharpness, thumbnail)], SUMMARY)[0], keypoints
    )
