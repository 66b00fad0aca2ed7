"""One short vector for each photo (VLAD), to find which photos are worth matching."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from selection.arrays import Floats

CODEBOOK_PATH = Path(__file__).with_name("codebook.npz")
SIGNATURE_SIZE = 1024
# Whole numbers of this length have exact float32 products, whatever order they are summed in.
SIGNATURE_LENGTH = 1000


def signature(descriptors: NDArray[np.uint8], thumbnail: NDArray[np.uint8]) -> NDArray[np.int8]:
    """A photo with no texture is known by its colours, so that its copies still find it."""
    if len(descriptors):
        vector = _vlad(descriptors)
    else:
        vector = np.resize(thumbnail - thumbnail.mean(), SIGNATURE_SIZE)
    return (_unit(vector) * SIGNATURE_LENGTH).round().clip(-127, 127).astype(np.int8)


def _vlad(descriptors: NDArray[np.uint8]) -> Floats:
    axes, words = _codebook()
    points = descriptors.astype(np.float32) @ axes
    nearest = (points @ words.T - np.square(words).sum(1) / 2).argmax(1)
    members = (nearest == np.arange(len(words))[:, None]).astype(np.float32)
    return _unit(members @ _unit(points - words[nearest])).ravel()


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return unit


@cache
def _codebook() -> tuple[Floats, Floats]:
    with np.load(CODEBOOK_PATH) as arrays:
        return arrays["axes"], arrays["words"]
