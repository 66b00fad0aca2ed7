"""A later photo against an earlier one, patch by patch.

The model's patch tokens stay alike in other light, and know a passer-by from a fallen wall.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from scipy.ndimage import label

from selection.arrays import Flags, Floats
from selection.methods import Pool
from selection.photos import Photo
from selection.thresholds import THRESHOLDS
from selection.visual.look import PATCH_LENGTH, PATCHES
from selection.visual.matching import correspond

SHARE_OF_USUAL = 0.6  # In the same light all else is very alike, and a smaller fall is telling.
SAME_LIKENESS, SAME_PATCHES = 0.6, 16  # Of 121: the neighbours, the street or the skyline.
LOST_LIKENESS, LOST_PATCHES = 0.3, 20  # A sixth of the frame.

_CENTRES = (np.arange(PATCHES, dtype=np.float32) + 0.5) / PATCHES
_PATCH_POINTS = np.stack(np.meshgrid(_CENTRES, _CENTRES), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class Comparison:
    """A value for each patch of the later photo.

    A likeness is -1 where the earlier photo does not reach, or something is in the way in either.
    """

    likeness: Floats  # To any patch, though less to one elsewhere: it may be in the foreground.
    in_place: Floats  # To those in the same place only.
    enclosed: Flags  # Matches surround it.

    @classmethod
    def of(cls, later: Photo, earlier: Photo, pool: Pool) -> Self:
        matches = correspond(pool.index.features(later), pool.index.features(earlier)).fractions
        warp = cv2.findHomography(matches[:, :2], matches[:, 2:])[0] if len(matches) else None
        if warp is None:
            unknown = np.full(PATCHES**2, -1.0)
            return cls(unknown, unknown, unknown > 0)
        looks = pool.index.looks([later, earlier], pool.progress)
        landed = cv2.perspectiveTransform(_PATCH_POINTS[None], warp)[0]
        # Parallax moves things a little, so each patch is compared with those round its landing.
        near = np.abs(landed[:, None] - _PATCH_POINTS).max(2) <= THRESHOLDS.change_reach / PATCHES
        now, then = looks["patches"].reshape(2, PATCHES**2, -1) / PATCH_LENGTH
        scores = now @ then.T
        in_the_way = (looks["person"] + looks["cover"]).reshape(2, -1) > THRESHOLDS.patch_chance
        comparable = (np.abs(landed - 0.5) <= 0.5).all(1) & ~in_the_way[0] & ~(near @ in_the_way[1])
        hull = cv2.convexHull(matches[:, :2].astype(np.float32))
        inside = [cv2.pointPolygonTest(hull, point, False) >= 0 for point in _PATCH_POINTS.tolist()]
        return cls(
            np.where(comparable, (scores - THRESHOLDS.moved_cost * ~near).max(1), -1),
            np.where(comparable, np.where(near, scores, -1).max(1), -1),
            comparable & inside,
        )

    def or_like(self, other: Self) -> Self:
        """With a second earlier photo: a patch is as alike as it is in either."""
        likeness = np.maximum(self.likeness, other.likeness)
        in_place = np.maximum(self.in_place, other.in_place)
        return type(self)(likeness, in_place, self.enclosed | other.enclosed)

    def damaged(self, fewest: int = THRESHOLDS.changed_patches) -> Flags:
        """(PATCHES, PATCHES): holes among matches that are unlike anything in the earlier photo."""
        usual = np.median(self.likeness[self.enclosed]) if self.enclosed.any() else 0
        unlike = self.likeness < max(THRESHOLDS.changed_likeness, SHARE_OF_USUAL * usual)
        return _joined(self.enclosed & unlike, fewest)

    def lost(self) -> Flags:
        """(PATCHES, PATCHES): a large part that is quite unlike what stood there, in surroundings
        that are the same. Matches need not enclose it, and it may be like the sky beside it."""
        is_same_place = (self.in_place > SAME_LIKENESS).sum() >= SAME_PATCHES
        unlike = (self.in_place > -1) & (self.in_place < LOST_LIKENESS)
        return _joined(unlike & is_same_place, LOST_PATCHES)


def _joined(patches: Flags, fewest: int) -> Flags:
    parts = label(patches.reshape(PATCHES, PATCHES))[0]
    return np.asarray((parts > 0) & (np.bincount(parts.ravel())[parts] >= fewest))
