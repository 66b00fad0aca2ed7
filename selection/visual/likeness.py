"""How alike photos look in colour and texture, which is all there is to go by with no matches."""

import cv2
import numpy as np

from selection.visual.keypoints import Floats
from selection.visual.signature import SIGNATURE_LENGTH
from selection.visual.store import Rows

TEXTURE_SHARE = 2 / 3  # Colour alone tells more, but changes with the light.
_LIGHTS = np.array([(1, 1, 1), (0.8, 0.9, 1), (1, 0.9, 0.8)], np.float32)  # Same, cooler, warmer.
_LIGHTNESS_BINS = np.linspace(0, 100, 5, dtype=np.float32)
_CHROMA_BINS = np.linspace(-48, 48, 13, dtype=np.float32)


def likeness(summaries: Rows, examples: Rows) -> Floats:
    """For each row of `SUMMARY`, up to 1: how near it comes to the likest of the examples."""
    known = np.array([_palette(each) for each in examples["thumbnail"]])
    colour = np.array(
        [
            max((known @ _palette(each * light)).max() for light in _LIGHTS)
            for each in summaries["thumbnail"]
        ]
    )
    texture = (_signatures(summaries) @ _signatures(examples).T).max(1) / SIGNATURE_LENGTH**2
    return np.asarray(TEXTURE_SHARE * texture + (1 - TEXTURE_SHARE) * colour)


def _signatures(summaries: Rows) -> Floats:
    return summaries["signature"].astype(np.float32)


def _palette(thumbnail: Floats) -> Floats:
    """The root of a Lab histogram, of unit length, with exposure evened out for a side in shade."""
    levels = np.sort(thumbnail.max(2), None)
    highlight = max(levels[len(levels) * 9 // 10], 1)
    pixels = np.minimum(thumbnail * np.float32(0.8 / highlight), 1)
    lightness, a, b = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).reshape(-1, 3).T
    planes = _shares(lightness, _LIGHTNESS_BINS)[:, None] * _shares(a, _CHROMA_BINS)
    counts: Floats = planes @ _shares(b, _CHROMA_BINS).T
    return np.sqrt(counts.ravel() / len(lightness))


def _shares(values: Floats, bins: Floats) -> Floats:
    """(bins, values): each value shared between the two bins on either side of it."""
    gaps = np.abs(values.clip(bins[0], bins[-1]) - bins[:, None])
    return np.asarray(np.maximum(1 - gaps / (bins[1] - bins[0]), 0))
