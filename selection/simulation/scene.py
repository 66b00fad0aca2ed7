"""The subject: a town hall with a clock tower, in a park. Metres east, north and up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from selection.simulation.painting import (
    CREAM,
    INK,
    LEAF,
    Canvas,
    Colour,
    Pixels,
    Rng,
    as_pixels,
    clouds,
)

Vector = NDArray[np.float64]

SUN = np.array([0.45, -0.6, 0.66])
UP = np.array([0.0, 0.0, 1.0])
PARK_M = 240
GRASS: Colour = (112, 146, 78)
SKY_ROWS_PER_DEG = 4


@dataclass(frozen=True, slots=True)
class Face:
    """A flat polygon. The texture's top left is at `origin`, and it spans `across` and `down`."""

    corners: Vector
    origin: Vector
    across: Vector
    down: Vector
    mipmaps: tuple[Pixels, ...]


@dataclass(frozen=True, slots=True)
class Tree:
    """A cut-out that turns to face the camera."""

    foot: Vector
    height_m: float
    mipmaps: tuple[Pixels, ...]

    def facing(self, eye: Vector) -> Face:
        right = np.cross(UP, eye - self.foot)
        across = right / max(float(np.linalg.norm(right)), 1e-9) * self.height_m
        top_left = self.foot + UP * self.height_m - across / 2
        return _rectangle(top_left, across, -UP * self.height_m, self.mipmaps)


@dataclass(frozen=True, slots=True)
class Scene:
    sky: Pixels
    ground: Face
    faces: tuple[Face, ...]
    trees: tuple[Tree, ...]


@cache
def town_hall(seed: int) -> Scene:
    rng = np.random.default_rng(seed)
    slate, tile, copper = (92, 100, 116), (176, 92, 64), (92, 160, 142)
    faces = (
        *_block((-12, -8, 12, 8), 13, (_front, _gable, _back, _gable), (5, 5, slate), rng),
        *_block((-18, -4, -11, 3), 21, (_tower,) * 4, (6, 3.5, copper), rng),
        *_block((12, -6, 19, 6), 8, (_shop,) * 4, (2.6, 3.5, tile), rng),
        *_block((-4, -10.5, 4, -8), 14, (_porch, _pier, _pier, _pier), (2, 2.5, copper), rng),
    )
    return Scene(_sky(rng), _ground(rng), faces, tuple(_trees(rng)))


def row_of_houses(footprints: Iterable[tuple[float, float, float, float]], seed: int) -> Scene:
    """Each (west, south, east, north) gets a house, in a colour and with a sign of its own."""
    rng = np.random.default_rng(seed)
    faces = [
        face
        for footprint in footprints
        for face in _block(footprint, rng.uniform(7.5, 9), (_house,) * 4, (3, 2, INK), rng)
    ]
    return Scene(_sky(rng), _ground(rng), tuple(faces), tuple(_trees(rng)))


def _mipmaps(pixels: Pixels) -> tuple[Pixels, ...]:
    levels = [pixels]
    while min(levels[-1].shape[:2]) > 24:
        halved = cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        levels.append(np.asarray(halved, np.uint8))
    return tuple(levels)


def _rectangle(origin: Vector, across: Vector, down: Vector, mipmaps: tuple[Pixels, ...]) -> Face:
    corners = np.array([origin, origin + across, origin + across + down, origin + down])
    return Face(corners, origin, across, down, mipmaps)


def _lit(canvas: Canvas, across: Vector, down: Vector) -> tuple[Pixels, ...]:
    normal = np.cross(down, across)
    return _mipmaps(canvas.weathered(0.88 + 0.2 * float(normal @ SUN / np.linalg.norm(normal))))


def _block(
    footprint: tuple[float, float, float, float],
    height_m: float,
    painters: tuple[Callable[[Canvas], None], ...],
    roof: tuple[float, float, Colour],
    rng: Rng,
) -> Iterator[Face]:
    """Walls painted south, east, north and west, under a hipped roof of (rise, hip, colour)."""
    west, south, east, north = footprint
    plan = np.array([[west, south], [east, south], [east, north], [west, north]], float)
    tops = np.column_stack([plan, np.full(4, height_m)])
    rise_m, hip_m, colour = roof
    middle = tops.mean(axis=0)
    outward = np.sign(tops - middle)
    half_ridge = np.maximum(np.abs(tops - middle) - [hip_m, 8, 0], 0)
    eaves, ridge = tops + 0.4 * outward, middle + outward * half_ridge + UP * rise_m
    for side, paint in enumerate(painters):
        after = (side + 1) % 4
        across = tops[after] - tops[side]
        wall = Canvas(float(np.linalg.norm(across)), height_m, (168, 156, 138), rng)
        paint(wall)
        wall.cornice(height_m - 0.7)
        yield _rectangle(tops[side], across, -UP * height_m, _lit(wall, across, -UP))

        across, down = eaves[after] - eaves[side], eaves[side] - ridge[side]
        down -= across * (down @ across) / (across @ across)
        slope = Canvas(float(np.linalg.norm(across)), float(np.linalg.norm(down)), INK, rng, 24)
        slope.masonry(colour, 0.7, 0.55, 0.09)
        corners = np.array([ridge[side], ridge[after], eaves[after], eaves[side]])
        yield Face(corners, eaves[side] - down, across, down, _lit(slope, across, down))


def _windows(wall: Canvas, xs: ArrayLike, ys: ArrayLike, *, arched: bool) -> None:
    for x in np.asarray(xs).tolist():
        for y in np.asarray(ys).tolist():
            wall.window(x, y, 1.3, 2.4, arched=arched)


def _pier(wall: Canvas) -> None:
    wall.masonry((232, 214, 178), 1.3, 0.6, 0.05)


def _front(wall: Canvas) -> None:
    wall.masonry((226, 190, 132), 1.3, 0.6, 0.07)
    wall.cornice(4.5)
    _windows(wall, [1.7, 4.2, 6.7, 17.3, 19.8, 22.3], [1.3, 5.6, 9.2], arched=True)
    for x in (3, 6, 18, 21):
        wall.foliage(x, 0.3, 1.2, 0.3, 70, wall.bright())


def _porch(wall: Canvas) -> None:
    _pier(wall)
    wall.opening(4, 0, 3.8, 5.2, CREAM)
    wall.opening(4, 0, 3, 4.8, (104, 58, 40))
    wall.box(3.95, 0, 0.1, 4.8, INK)
    wall.sign("TOWN HALL", 4, 6, 6.4, (46, 66, 96))
    wall.mural(0.5, 7.2, 1.2, 4.4)
    wall.mural(6.3, 7.2, 1.2, 4.4)
    wall.window(4, 7.5, 2.8, 4.2, arched=True)
    wall.text("1897", 4, 12.5, 0.8, INK)


def _back(wall: Canvas) -> None:
    wall.masonry((178, 88, 66), 0.7, 0.32, 0.11)
    _windows(wall, [2, 4.8, 7.6, 19.2, 22], [1.4, 5.3, 9.1], arched=False)
    wall.mural(9.8, 4.6, 7.4, 7)
    wall.sign("LIBRARY", 13.5, 3.6, 5.4, (36, 98, 84))
    wall.opening(13.5, 0, 2.2, 2.9, (40, 62, 78))
    wall.foliage(23.5, 2, 2, 3, 420)


def _gable(wall: Canvas) -> None:
    wall.masonry((214, 168, 124), 1, 0.5, 0.08)
    _windows(wall, [2, 6, 10, 14], [1.4, 5.4, 9.2], arched=False)
    wall.foliage(wall.rng.uniform(0, 16), 1, 2, 2.5, 260)


def _tower(wall: Canvas) -> None:
    wall.masonry((196, 188, 172), 1.1, 0.65, 0.12)
    wall.cornice(14)
    wall.clock(3.5, 17.3, 1.9)
    for y in (2, 6.2, 10.4):
        wall.window(wall.rng.uniform(2.2, 4.8), y, 1.1, 2.6, arched=True)
    wall.foliage(wall.rng.uniform(0, 7), 1, 2, 2.2, 240)


def _house(wall: Canvas) -> None:
    red, green, blue = wall.rng.integers(130, 235, 3).tolist()
    _shop(wall, (red, green, blue))


def _shop(wall: Canvas, colour: Colour = (126, 172, 186)) -> None:
    wall.masonry(colour, 2.2, 0.4, 0.05)
    bays = np.arange(1.9, wall.width_m - 1, 2.75)
    _windows(wall, bays, [4.7], arched=False)
    name = str(wall.rng.choice(["CAFE", "MARKET", "BOOKS", "POST", "BAKERY", "MUSEUM", "TICKETS"]))
    wall.sign(name, wall.width_m / 2, 3.6, 5.4, (150, 48, 46))
    for x in bays.tolist():
        if wall.rng.random() < 0.5:
            wall.mural(x - 0.9, 0.6, 1.8, 2.1)
        else:
            wall.window(x, 0.6, 1.8, 2.1, arched=False)


def _ground(rng: Rng) -> Face:
    park, middle = Canvas(PARK_M, PARK_M, GRASS, rng, 5), PARK_M / 2
    lawn = 1 + 0.04 * clouds(*park.pixels.shape[:2], (24, 24), rng)
    park.pixels = as_pixels(park.pixels * lawn[..., None])
    paving = (204, 194, 176)
    park.box(middle - 2.5, middle - 80, 5, 160, paving)
    park.box(middle - 80, middle - 2.5, 160, 5, paving)
    park.disc(middle, middle, 30, paving)
    for x, y in np.mgrid[-28:28:2, -28:28:2].reshape(2, -1).T.tolist():
        if np.hypot(x + 1, y + 1) < 28.5:
            park.box(middle + x, middle + y, 1.8, 1.8, park.shade(paving, 0.04))
    shadow = [(-18, -4), (-30, 15), (-20, 14), (-20, 20), (4, 20), (14, 13), (19, 6), (12, -8)]
    park.polygon(np.add(shadow, middle), (150, 146, 142))
    across, down = np.array([PARK_M, 0.0, 0]), np.array([0, -PARK_M, 0.0])
    origin = -(across + down) / 2
    # The outline reaches the horizon; the texture's edge colour fills what lies beyond the park.
    corners = 40 * _rectangle(origin, across, down, ()).corners
    return Face(corners, origin, across, down, (park.pixels,))


def _sky(rng: Rng) -> Pixels:
    """A panorama from the zenith to the horizon, starting at north."""
    rows, columns = 90 * SKY_ROWS_PER_DEG, 360 * SKY_ROWS_PER_DEG
    low = np.linspace(0, 1, rows, dtype=np.float32)[:, None, None] ** 3
    sky = (1 - low) * np.array([66, 128, 206]) + low * np.array([196, 220, 240])
    half = clouds(rows, columns // 2, (14, 14), rng)
    cover = np.clip(0.55 * np.hstack([half, half[:, ::-1]]) - 0.1, 0, 0.9)[..., None]
    sky = sky * (1 - cover) + 250 * cover
    turns = np.linspace(0, 2 * np.pi, columns)
    hills = 10 + sum(rng.uniform(1, 3) * np.sin(n * turns + rng.uniform(0, 6)) for n in (3, 7, 12))
    land = np.clip(np.arange(rows)[:, None] - (rows - hills), 0, 1)[..., None]
    return as_pixels(sky * (1 - land) + land * [140, 168, 172])


def _trees(rng: Rng) -> Iterator[Tree]:
    kinds = []
    for _ in range(5):
        tree = Canvas(8, 8, (0, 0, 0), rng, 24)
        tree.box(3.8, 0, 0.4, 4, (84, 66, 50))
        green = (LEAF[0] + int(rng.integers(0, 44)), LEAF[1] + 10, LEAF[2])
        for leaf in 2.9 * np.sqrt(rng.random(420)) * np.exp(2j * np.pi * rng.random(420)):
            red, lit, blue = (int(part * (0.95 + 0.1 * leaf.imag)) for part in green)
            colour = tree.shade((red, lit, blue), 0.08)
            tree.disc(4 + leaf.real, 4.6 + leaf.imag, rng.uniform(0.12, 0.42), colour)
        solid = as_pixels(255 * (tree.pixels[..., 1] > 50))
        tree.pixels[solid == 0] = green
        kinds.append(_mipmaps(np.dstack([tree.pixels, solid])))
    for turn in np.linspace(0, 2 * np.pi, 56, endpoint=False) + rng.normal(0, 0.04, 56):
        foot = rng.uniform(85, 120) * np.array([np.sin(turn), np.cos(turn), 0])
        yield Tree(foot, rng.uniform(10, 17), kinds[rng.integers(len(kinds))])
