"""Regions of a picture, and blurring them beyond recovery."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from PIL import Image, ImageChops, ImageDraw, ImageFilter

# A region is averaged down to this many cells across, so a face that fills it keeps no feature.
CELLS_ACROSS = 5
MIN_CELL_PX = 6


@dataclass(frozen=True)
class Region:
    """`outline` holds x and y as fractions of the upright picture, so it suits any size of it."""

    outline: tuple[tuple[float, float], ...]
    is_drawn: bool = False  # By a person, not by the model.
    is_lifted: bool = False  # A person said that it needs no blurring.

    @classmethod
    def drawn(cls, left: float, top: float, right: float, bottom: float) -> Self:
        return cls(((left, top), (right, top), (right, bottom), (left, bottom)), is_drawn=True)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        outline = tuple((x, y) for x, y in values["outline"])
        return cls(outline, values["is_drawn"], values["is_lifted"])

    @property
    def id(self) -> str:
        return hashlib.sha256(repr(self.outline).encode()).hexdigest()[:12]


def blurred(image: Image.Image, regions: Iterable[Region]) -> Image.Image:
    copy = image.copy()
    for region in regions:
        if not region.is_lifted:
            _blur(copy, [(x * image.width, y * image.height) for x, y in region.outline])
    return copy


def _blur(image: Image.Image, outline: list[tuple[float, float]]) -> None:
    xs, ys = zip(*outline, strict=True)
    cell_px = max(MIN_CELL_PX, min(max(xs) - min(xs), max(ys) - min(ys)) / CELLS_ACROSS)
    rim_px = math.ceil(min(cell_px / 4, max(image.size) / 150))
    left, top = (max(0, int(min(values)) - rim_px) for values in (xs, ys))
    right = min(image.width, math.ceil(max(xs)) + rim_px)
    bottom = min(image.height, math.ceil(max(ys)) + rim_px)
    part = image.crop((left, top, right, bottom))
    cells = max(1, round(part.width / cell_px)), max(1, round(part.height / cell_px))
    smooth = part.resize(cells, Image.Resampling.BILINEAR).resize(
        part.size, Image.Resampling.BICUBIC
    )
    mask = Image.new("L", part.size)
    ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in outline], fill=255)
    # The edge fades outwards only, so nothing inside the outline shows through.
    faded = mask.filter(ImageFilter.GaussianBlur(rim_px / 2)).point(lambda level: 2 * level)
    image.paste(smooth, (left, top), ImageChops.lighter(mask, faded))
