"""What the pretrained model sees in a photo: what it is of, and what is in the way."""

from enum import IntEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from selection.arrays import Floats, Pixels
from selection.thresholds import THRESHOLDS
from selection.visual import model

PROBE_PATH = Path(__file__).with_name("probe.npz")
PATCHES = model.SIDE_PX // 14  # Along each side.
PATCH_DIMENSIONS = 64
# Whole numbers of these lengths fit a byte, and their products are exact in float32.
LOOK_LENGTH, PATCH_LENGTH = 400, 127

LOOK = np.dtype(
    [
        ("key", "<u8"),
        ("whole", "i1", 384),  # The class token.
        ("patches", "i1", (PATCHES, PATCHES, PATCH_DIMENSIONS)),
        ("person", "<f2", (PATCHES, PATCHES)),  # For each patch, the chance that it shows one.
        ("cover", "<f2", (PATCHES, PATCHES)),  # Likewise, for something just before the lens.
    ]
)

_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255


class Patch(IntEnum):
    SCENE = 0
    PERSON = 1
    COVER = 2


def small_copy(pixels: Pixels) -> bytes:
    """The model's input as a JPEG, kept so that a later look needs no second read of the file."""
    small = cv2.resize(pixels, (model.SIDE_PX, model.SIDE_PX), interpolation=cv2.INTER_AREA)
    bgr = cv2.cvtColor(small, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def tokens(small: bytes) -> Floats:
    pixels = cv2.imdecode(np.frombuffer(small, np.uint8), cv2.IMREAD_COLOR_RGB)
    return tokens_of(np.asarray(pixels, np.uint8))


def tokens_of(pixels: Pixels) -> Floats:
    """(1 + patches, 384): the class token, then the patches row by row. Needs the model."""
    session = model.session()
    assert session is not None
    image = ((pixels - _MEAN) / _SPREAD).transpose(2, 0, 1)[None]
    return np.asarray(session.run(None, {"image": image})[0])


def look_at(small: bytes, key: int) -> bytes:
    """One row of `LOOK`."""
    from scipy.special import softmax  # Slow to load, and aligning does not need it.

    found, probe = tokens(small), _probe()
    patches = found[1:].reshape(PATCHES, PATCHES, -1)
    chances = softmax(patches @ probe["weights"] + probe["biases"], axis=-1)
    row = (
        key,
        _to_length(found[0], LOOK_LENGTH),
        _to_length((patches - probe["mean"]) @ probe["axes"], PATCH_LENGTH),
        chances[..., Patch.PERSON],
        _from_the_rim(chances[..., Patch.COVER]),
    )
    return np.array(row, LOOK).tobytes()


def _from_the_rim(cover: Floats) -> Floats:
    """A finger reaches in from the frame's edge. A dark patch that does not is in the scene."""
    is_covered = np.pad(cover > THRESHOLDS.patch_chance, 1, constant_values=True)
    parts = cv2.connectedComponents(is_covered.astype(np.uint8))[1]
    return np.asarray(cover * (parts[1:-1, 1:-1] == parts[0, 0]))


def _to_length(vectors: Floats, length: int) -> Floats:
    scaled: Floats = vectors * (length / np.linalg.norm(vectors, axis=-1, keepdims=True))
    return scaled.round().clip(-127, 127)


@cache
def _probe() -> dict[str, Floats]:
    with np.load(PROBE_PATH) as arrays:
        return dict(arrays)
