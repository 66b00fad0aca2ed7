"""What alignment needs of one photo's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from PIL.Image import Image

from selection.alignment.geometry import Size, centred, from_pixels, moved
from selection.arrays import Floats, Pixels, Rows
from selection.imaging import UnreadablePhoto
from selection.photos import Photo
from selection.progress import Progress, counted, no_progress
from selection.threads import Threads
from selection.visual.feature_store import decoded
from selection.visual.keypoints import find_keypoints
from selection.visual.signature import signature

POINTS = 700
LIGHT_REACH_PX = 10  # Brightness and contrast are evened out over about this far.
NOISE_LEVELS = 3.0  # So that a bare sky's noise is not raised to look like detail.


@dataclass(frozen=True)
class Sketch:
    relief: Pixels  # The photo in grey, about 128, with its light taken out.
    keypoints: Rows
    signature: Floats

    @classmethod
    def of(cls, image: Image) -> Self:
        """From an upright RGB image of the size that `decoded` gives."""
        pixels = np.asarray(image)
        relief = _without_light(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32))
        keypoints = find_keypoints(relief, POINTS, angle=0)
        thumbnail = np.asarray(cv2.resize(pixels, (16, 16), interpolation=cv2.INTER_AREA), np.uint8)
        return cls(
            relief, keypoints, signature(keypoints["descriptor"], thumbnail).astype(np.float32)
        )

    def turned(self, angle_deg: float) -> Self:
        """For matching a photo that was taken with the camera rolled."""
        keypoints = find_keypoints(self.relief, POINTS, angle=np.radians(angle_deg))
        return type(self)(self.relief, keypoints, self.signature)

    @property
    def size(self) -> Size:
        height, width = self.relief.shape
        return width, height

    @cached_property
    def fractions(self) -> Floats:
        """(n, 2): where the keypoints are."""
        return moved(from_pixels(self.size), self.keypoints["xy"])

    @cached_property
    def centring(self) -> Floats:
        return centred(self.size)


def sketch_all(
    photos: Sequence[Photo], threads: Threads, progress: Progress = no_progress
) -> tuple[dict[str, Sketch], dict[str, str]]:
    """By id: the sketches, in the photos' order, and why the others cannot be read."""

    def sketch(photo: Photo) -> Sketch | str:
        try:
            return photo.record.error or Sketch.of(decoded(photo))
        except UnreadablePhoto as error:
            return str(error)

    made = counted(threads.map(sketch, photos), "Reading photos", len(photos), progress)
    found = [(photo.id, each) for each, photo in zip(made, photos, strict=True)]
    sketches = {key: each for key, each in found if isinstance(each, Sketch)}
    return sketches, {key: each for key, each in found if isinstance(each, str)}


def _without_light(gray: Floats) -> Pixels:
    def nearby(values: Floats) -> Floats:
        window = (2 * LIGHT_REACH_PX + 1,) * 2
        return np.asarray(cv2.blur(cv2.blur(values, window), window))

    detail = gray - nearby(gray)
    relief = detail / (nearby(np.abs(detail)) + NOISE_LEVELS)
    return np.asarray(np.clip(128 + 40 * relief, 0, 255), np.uint8)
