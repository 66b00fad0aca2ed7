"""What is kept of one photo's pixels."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from selection.arrays import Floats, Pixels, Rows
from selection.visual import pixels as measures
from selection.visual.keypoints import POINT, find_keypoints
from selection.visual.look import small_copy
from selection.visual.signature import SIGNATURE_SIZE, signature

LONG_SIDE_PX = 400  # Larger matched no better, and a 1600 px preview decodes straight to this.
ENLARGE_TO_PX = 256

# The part that every run needs for every photo. Keypoints are needed only for new pairs.
SUMMARY = np.dtype(
    [
        ("key", "<u8"),
        ("size", "<u2", 2),
        ("decoded_px", "<u2"),
        ("contrast", "<f4"),
        ("blown_out", "<f4"),
        ("sharpness", "<f4", 2),  # Of the whole frame, and of its middle.
        ("tonal_range", "<f4"),
        ("bare_share", "<f4"),
        ("box", "<f4", 4),  # Within a screenshot, the picture's left, top, width and height.
        ("points", "<u2"),
        ("signature", "i1", SIGNATURE_SIZE),
        ("thumbnail", "u1", (16, 16, 3)),
    ]
)


@dataclass(frozen=True, slots=True)
class Features:
    summary: np.void
    keypoints: Rows
    small: bytes  # What the model is shown, if this photo comes to need a look.

    @property
    def points(self) -> Floats:
        """(n, 2) pixels in the upright picture, which has `size`."""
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
    def thumbnail(self) -> Pixels:
        return np.asarray(self.summary["thumbnail"])

    def to_bytes(self) -> bytes:
        return self.summary.tobytes() + self.keypoints.tobytes() + self.small

    @classmethod
    def from_bytes(cls, payload: bytes) -> Self:
        summary = np.frombuffer(payload, SUMMARY, 1).copy()[0]
        keypoints = np.frombuffer(payload, POINT, summary["points"], SUMMARY.itemsize)
        return cls(summary, keypoints, payload[SUMMARY.itemsize + keypoints.nbytes :])


def extract(image: Image.Image, key: int) -> Features:
    """From an RGB image of at most `LONG_SIDE_PX`."""
    whole = np.asarray(image)
    rows, columns = measures.picture_within(whole)
    pixels = np.ascontiguousarray(whole[rows, columns])
    gray = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    summary = np.zeros(1, SUMMARY)[0]
    summary["key"] = key
    summary["box"] = np.divide((columns.start, rows.start, *gray.shape[::-1]), image.size * 2)
    summary["decoded_px"] = max(image.size)
    summary["contrast"] = cv2.meanStdDev(pixels)[1].max()
    summary["blown_out"] = np.count_nonzero(gray > 249) / gray.size
    summary["sharpness"] = measures.sharpness(gray)
    summary["tonal_range"] = measures.tonal_range(gray)
    summary["bare_share"] = measures.bare_share(gray)
    summary["thumbnail"] = cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_AREA)
    if (zoom := ENLARGE_TO_PX / max(gray.shape)) > 1:
        enlarged = cv2.resize(gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        gray = np.asarray(enlarged, np.uint8)
    keypoints = find_keypoints(gray)
    summary["size"], summary["points"] = gray.shape[::-1], len(keypoints)
    summary["signature"] = signature(keypoints["descriptor"], summary["thumbnail"])
    return Features(summary, keypoints, small_copy(pixels))
