"""Plain SIFT for the two papers' methods, so that tuning the default method never moves them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from selection.imaging import decode
from selection.methods import Pool
from selection.methods.shared import map_with_progress
from selection.photos import Photo

LONG_SIDE_PX = 512
MAX_REGIONS = 600


@dataclass(frozen=True, slots=True)
class Regions:
    """Centres as x + iy pixels; frames as size × e^(i × angle); (n, 128) SIFT descriptors."""

    centres: NDArray[np.complex64]
    frames: NDArray[np.complex64]
    descriptors: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.centres)

    def unit_sift(self) -> NDArray[np.float32]:
        vectors = self.descriptors.astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
        return vectors

    def root_sift(self) -> NDArray[np.float32]:
        vectors = self.descriptors.astype(np.float32)
        vectors /= np.maximum(vectors.sum(axis=1, keepdims=True), 1)
        return np.sqrt(vectors, out=vectors)


def find_regions(pool: Pool) -> list[Regions]:
    return map_with_progress(pool, "Finding features", _detect, pool.photos)


def _detect(photo: Photo) -> Regions:
    with photo.open() as file:
        gray = np.asarray(decode(file, LONG_SIDE_PX).convert("L"))
    points, descriptors = cv2.SIFT.create(MAX_REGIONS).detectAndCompute(gray, None)
    # OpenCV keeps every point that ties with the last, which on a tiled wall is thousands.
    points = points[:MAX_REGIONS]
    return Regions(
        np.array([complex(*each.pt) for each in points], np.complex64),
        np.array([each.size * np.exp(1j * np.radians(each.angle)) for each in points], "c8"),
        descriptors[:MAX_REGIONS].astype(np.uint8) if points else np.empty((0, 128), np.uint8),
    )
