"""Checks that a preview, which selection ran on, shows the same picture as its original."""

from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from selection.imaging import UnreadablePhoto, decode

GRID_PX = 32
MAX_ASPECT_CHANGE = 0.03
# Of 255. Rescaling, JPEG and a browser's colour handling move a cell by a few levels.
MAX_MEAN_DIFFERENCE = 6


def shows_same_picture(preview: IO[bytes], original: IO[bytes]) -> bool:
    """Raises UnreadablePhoto when the original cannot be decoded."""
    whole = decode(original, 8 * GRID_PX)
    try:
        small = decode(preview, 8 * GRID_PX)
    except UnreadablePhoto:
        return False
    if abs(small.width * whole.height / (small.height * whole.width) - 1) > MAX_ASPECT_CHANGE:
        return False
    return bool(np.abs(_grid(small) - _grid(whole)).mean() <= MAX_MEAN_DIFFERENCE)


def _grid(image: Image.Image) -> NDArray[np.float32]:
    return np.asarray(image.convert("L").resize((GRID_PX, GRID_PX), Image.Resampling.BOX), "f4")
