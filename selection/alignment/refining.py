"""Checks and sharpens placements against the average of the placed photos.

What stays from one photo to the next is sharp in the average. Clouds, waves, passers-by and
the grass at the photographer's feet fade, so the fit follows the subject.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from selection.alignment import geometry
from selection.alignment.sketches import Sketch
from selection.arrays import Floats

PIXELS_PER_UNIT = 300
SIDE_PX = 560  # The average is a square about the plane's origin.
TILE_PX = 28
NEAR_PX, FAR_PX = 6, 18  # How far from its place a tile is looked for.
FAR_LOOKS = 3
SETTLED_SHARE = 0.45
FEWEST_TILES = 8
MOST_AVERAGED = 24
FAINTEST = 0.25  # Of the average's strongest tiles: fainter ones hold nothing that lasts.
LEAST_LIKENESS = 0.25
AGREEING_PX = 1.5

_TO_PIXELS = np.array(
    [[PIXELS_PER_UNIT, 0, SIDE_PX / 2], [0, PIXELS_PER_UNIT, SIDE_PX / 2], [0, 0, 1]], np.float64
)
_TO_PLANE = np.linalg.inv(_TO_PIXELS)
_STARTS = np.arange(FAR_PX, SIDE_PX - TILE_PX - FAR_PX, TILE_PX * 3 // 4)
_TILES = np.stack(np.meshgrid(_STARTS, _STARTS), axis=-1).reshape(-1, 2)  # Their left and top.
_TILE_CORNERS = (_TILES[:, None] + geometry.CORNERS * TILE_PX).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class Refined:
    homography: Floats
    tiles: int  # How many of the average's tiles the photo was compared with.
    agreeing: int  # How many of those it shows in the right place.

    @property
    def share(self) -> float:
        return self.agreeing / max(self.tiles, 1)

    @property
    def is_settled(self) -> bool:
        return self.share >= SETTLED_SHARE


class Average:
    def __init__(self, sketches: Sequence[Sketch], placed: Mapping[int, Floats]) -> None:
        """`placed` holds the surest photos first."""
        self._sketches = sketches
        self._parts = {
            at: _in_plane(sketches[at], placed[at]) for at in list(placed)[:MOST_AVERAGED]
        }
        self._sum = np.sum(list(self._parts.values()), axis=0)

    def refine(self, at: int, homography: Floats) -> Refined:
        """Where few tiles agree, a part of the photo may be far off, so it looks further."""
        best = self._step(at, homography, NEAR_PX)
        for _ in range(FAR_LOOKS):
            if best.is_settled:
                break
            other = self._from_afar(at, best.homography)
            if other.agreeing <= best.agreeing:
                break
            best = other
        return best

    def _from_afar(self, at: int, homography: Floats) -> Refined:
        return self._step(at, self._step(at, homography, FAR_PX).homography, NEAR_PX)

    def _step(self, at: int, homography: Floats, search_px: int) -> Refined:
        sketch = self._sketches[at]
        # A photo always agrees with itself, so its own part is taken out.
        others = self._sum - self._parts[at] if at in self._parts else self._sum
        tiles = _telling_tiles(others, homography)
        found = _peaks(_in_plane(sketch, homography), others, tiles, search_px)
        if len(found) < FEWEST_TILES:
            return Refined(homography, len(tiles), 0)
        start = homography @ np.linalg.inv(sketch.centring)
        here = geometry.moved(np.linalg.inv(_TO_PIXELS @ start), found[:, :2])
        there, trust = geometry.moved(_TO_PLANE, found[:, 2:4]), found[:, 4:, None] * np.eye(2)
        pixel = 1 / PIXELS_PER_UNIT
        reaches = [each * pixel for each in (5, 3, 2, 2, 2)]
        if search_px > NEAR_PX:
            sampled = cv2.findHomography(here, there, cv2.USAC_FAST, 2 * pixel, None, 500)[0]
            start, reaches = start if sampled is None else sampled, reaches[1:]
        bent = geometry.fitted_robustly(start, here, there, trust, reaches)
        if not geometry.is_plausible(bent @ sketch.centring, sketch.size):
            return Refined(homography, len(tiles), 0)
        agreeing = geometry.misses(bent, here, there) < AGREEING_PX * pixel
        return Refined(bent @ sketch.centring, len(tiles), int(agreeing.sum()))


def _in_plane(sketch: Sketch, homography: Floats) -> Floats:
    """The photo's fine detail about 0, and 0 where it does not reach."""
    relief = sketch.relief.astype(np.float32)
    detail = cv2.GaussianBlur(relief, (5, 5), 0.8) - cv2.blur(relief, (9, 9))
    warp = _TO_PIXELS @ homography @ geometry.from_pixels(sketch.size)
    return np.asarray(cv2.warpPerspective(detail, warp, (SIDE_PX, SIDE_PX)))


def _telling_tiles(average: Floats, homography: Floats) -> list[list[int]]:
    """The left and top of each tile that lies within the photo and holds something that lasts."""
    corners = geometry.moved(np.linalg.inv(_TO_PIXELS @ homography), _TILE_CORNERS)
    tiles = _TILES[(np.abs(corners - 0.5) <= 0.5).reshape(-1, 8).all(1)]
    if not len(tiles):
        return []
    strengths = [cv2.norm(_tile(average, left, top)) for left, top in tiles.tolist()]
    return list(tiles[strengths > FAINTEST * np.percentile(strengths, 90)].tolist())


def _tile(image: Floats, left: int, top: int, margin: int = 0) -> Floats:
    return image[top - margin : top + TILE_PX + margin, left - margin : left + TILE_PX + margin]


def _peaks(photo: Floats, average: Floats, tiles: list[list[int]], search_px: int) -> Floats:
    """(n, 6) for the tiles that the photo shows: x and y of where it has each, of where each is
    due, and of how sure that is."""
    peaks = []
    for left, top in tiles:
        around, pattern = _tile(photo, left, top, search_px), _tile(average, left, top)
        scores = cv2.matchTemplate(around, pattern, cv2.TM_CCORR_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        if best < LEAST_LIKENESS or not (0 < x < 2 * search_px and 0 < y < 2 * search_px):
            continue
        (_, up, _), (before, _, after), (_, down, _) = scores[y - 1 : y + 2, x - 1 : x + 2].tolist()
        # A skyline fixes a tile's height but not its place along it: its peak is a ridge.
        across, upright = 2 * best - before - after + 1e-6, 2 * best - up - down + 1e-6
        due_x, due_y = left + (TILE_PX - 1) / 2, top + (TILE_PX - 1) / 2
        seen_x = due_x + x - search_px + (after - before) / (2 * across)
        seen_y = due_y + y - search_px + (down - up) / (2 * upright)
        sure = 4 * best * across**0.5, 4 * best * upright**0.5
        peaks.append((seen_x, seen_y, due_x, due_y, *sure))
    return np.array(peaks)
