"""A photo drawn as one frame of a time-lapse."""

from io import BytesIO
from math import ceil
from typing import IO

import cv2
import numpy as np
from PIL import Image

from selection.alignment import geometry
from selection.alignment.cropping import SLACK
from selection.alignment.geometry import CORNERS, Size
from selection.arrays import Floats
from selection.imaging import decode

MARK = b"Aligned by Tri-Select"
BACKDROP_PX = 6
BACKDROP_LIGHT = 0.6


def draw_frame(file: IO[bytes], homography: Floats, size: Size) -> Image.Image:
    """`homography` leads to fractions of the frame. Raises `UnreadablePhoto`."""
    outline = geometry.moved(homography, CORNERS) * size
    longest_px = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).max()
    # Warping does not average, so a much larger photo is first shrunk as it is decoded.
    photo = decode(file, ceil(1.3 * longest_px))
    warp = geometry.in_pixels(homography, photo.size, size)
    pixels = np.asarray(photo)
    frame = Image.fromarray(
        cv2.warpPerspective(pixels, warp, size, borderMode=cv2.BORDER_REPLICATE)
    )
    if (np.abs(geometry.moved(np.linalg.inv(homography), CORNERS) - 0.5) <= 0.5 + SLACK).all():
        return frame
    shown = cv2.warpPerspective(np.full(pixels.shape[:2], 255, np.uint8), warp, size)
    return Image.composite(frame, _backdrop(photo, size), Image.fromarray(shown))


def encode_frame(frame: Image.Image) -> bytes:
    """A JPEG whose only metadata is `MARK`."""
    buffer = BytesIO()
    frame.save(buffer, "JPEG", quality=90, comment=MARK)
    return buffer.getvalue()


def _backdrop(photo: Image.Image, size: Size) -> Image.Image:
    """The photo's colours, dimmed. Black gaps would flicker, and another photo would mislead."""
    colours = photo.resize((BACKDROP_PX, BACKDROP_PX), Image.Resampling.BOX)
    dimmed = colours.point(lambda level: level * BACKDROP_LIGHT)
    return dimmed.resize(size, Image.Resampling.BILINEAR)
