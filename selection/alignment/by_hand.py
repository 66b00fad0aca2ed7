"""A homography from a few points that a person picked in two photos."""

import numpy as np

from selection.alignment import geometry
from selection.alignment.geometry import Size
from selection.arrays import Floats

FEWEST_POINTS = 2
# Clicks are rough, so two points give a turn and zoom, and only wide-spread ones bend it much.
STIFFNESS = 2e-3
LEAST_SPREAD = 0.04  # Of the photo's width.
MOST_MISS = 0.04


class PointsDisagree(ValueError):
    pass


def from_points(pairs: Floats, size: Size, other_size: Size) -> Floats:
    """To the other photo. `pairs` is (n, 4): x and y in this photo, then in the other."""
    centring, other_centring = geometry.centred(size), geometry.centred(other_size)
    here = geometry.moved(centring, pairs[:, :2])
    there = geometry.moved(other_centring, pairs[:, 2:])
    if min(np.linalg.norm(each.std(0)) for each in (here, there)) < LEAST_SPREAD:
        raise PointsDisagree("The points are too close together. Pick some that lie far apart.")
    bent = geometry.fitted(here, there, np.eye(2)[None], STIFFNESS)
    is_plausible = geometry.is_plausible(bent @ centring, size)
    if not is_plausible or geometry.misses(bent, here, there).max() > MOST_MISS:
        raise PointsDisagree("The points do not agree. Check that each pair marks one spot.")
    return geometry.relative_to(other_centring, bent @ centring)
