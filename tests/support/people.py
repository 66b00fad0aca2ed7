"""A real person to blur. astronaut.jpg is NASA's portrait of Eileen Collins, in the public domain.

It was not among the photos that the classifier learnt from.
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from harness.photo_files import textured_image

PORTRAIT = Image.open(Path(__file__).with_name("astronaut.jpg")).convert("RGB")
FACE = np.array([0.35, 0.15, 0.53, 0.34])


def with_person(seed=0, size=(400, 300), side_px=150):
    """A pattern with the portrait in its bottom left corner, and the face's box as fractions."""
    image = textured_image(seed, size)
    image.paste(PORTRAIT.resize((side_px, side_px)), (0, size[1] - side_px))
    return image, (FACE * side_px + [0, size[1] - side_px] * 2) / (size * 2)


def detail_left(copy, image, box):
    """The share of `image`'s fine detail within `box` that `copy` still has."""

    def detail(picture):
        part = picture.convert("L").crop(np.multiply(box, copy.size * 2).tolist())
        return np.abs(np.asarray(part, float) - part.filter(ImageFilter.GaussianBlur(2))).sum()

    return detail(copy) / detail(image.resize(copy.size))
