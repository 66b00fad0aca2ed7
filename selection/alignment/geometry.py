"""Homographies. Unless a name says otherwise, they start from fractions of a photo's sides."""

from collections.abc import Sequence

import numpy as np

from selection.arrays import Floats

Size = tuple[int, int]  # Width and height.

CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float64)

STIFFNESS = 1e-3  # A step aside shears the ground, so only what no match decides is held straight.
MOST_ZOOM = 5
MOST_ASIDE = 0.7  # A photo whose middle is further off shows what is beside the view.
MOST_STRETCH = 2  # At the photo's middle, of one direction against another.
MOST_DEPTH = 5  # Of one corner against another. A turn of 40° with a wide lens gives about 3.


def moved(homography: Floats, points: Floats) -> Floats:
    """(n, 2) points, through a 3 × 3 homography."""
    landed = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(landed[:, :2] / landed[:, 2:])


def from_pixels(size: Size) -> Floats:
    """To fractions, from pixels whose centres are whole numbers."""
    width, height = size
    return np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])


def in_pixels(homography: Floats, source: Size, target: Size) -> Floats:
    return tidied(np.linalg.inv(from_pixels(target)) @ homography @ from_pixels(source))


def centred(size: Size) -> Floats:
    """To a plane in which the photo keeps its shape, lies about the origin and has an area of 1."""
    width, height = np.array(size) / np.sqrt(np.prod(size))
    return np.array([[width, 0, -width / 2], [0, height, -height / 2], [0, 0, 1]])


def tidied(homography: Floats) -> Floats:
    return np.asarray(homography / homography[2, 2])


def relative_to(reference: Floats, homography: Floats) -> Floats:
    """From one photo to another, given where each lies in one plane."""
    return tidied(np.linalg.inv(reference) @ homography)


def most_central(homographies: Sequence[Floats]) -> int:
    """The position of the photo that is framed most like the others."""
    corners = np.array([moved(each, CORNERS) for each in homographies])
    return int(np.linalg.norm(corners - np.median(corners, axis=0), axis=2).sum(1).argmin())


def fitted(here: Floats, there: Floats, trust: Floats, stiffness: float = STIFFNESS) -> Floats:
    """The homography that takes (n, 2) points `here` nearest to `there`, both in centred planes.

    It minimises Σ |trustᵢ (H hereᵢ - thereᵢ)|² + stiffness |H's stretch and perspective|², so that
    matches in one strip of a photo cannot bend the rest. `trust` is (n, 2, 2).
    """
    source = np.column_stack([here, np.ones(len(here))])
    terms = np.zeros((len(here), 2, 8))
    terms[:, 0, :3] = terms[:, 1, 3:6] = source
    terms[:, :, 6:] = -there[:, :, None] * here[:, None, :]
    rows, wanted = (trust @ terms).reshape(-1, 8), (trust @ there[:, :, None]).ravel()
    bends = np.zeros((4, 8))
    bends[0, [0, 4]], bends[1, [1, 3]], bends[2, 6], bends[3, 7] = (2, -2), (2, 2), 1, 1
    normal = rows.T @ rows + stiffness * bends.T @ bends
    return np.append(np.linalg.lstsq(normal, rows.T @ wanted)[0], 1).reshape(3, 3)


def fitted_robustly(
    start: Floats, here: Floats, there: Floats, trust: Floats, reaches: Sequence[float]
) -> Floats:
    """As `fitted`, again for each of `reaches`: a match that misses by more counts for little."""
    homography = start
    for reach in reaches:
        weights = 1 / (1 + (misses(homography, here, there) / reach) ** 2)
        homography = fitted(here, there, trust * weights[:, None, None], STIFFNESS)
    return homography


def misses(homography: Floats, here: Floats, there: Floats) -> Floats:
    return np.asarray(np.linalg.norm(moved(homography, here) - there, axis=1))


def is_plausible(homography: Floats, size: Size) -> bool:
    """Whether a camera near the same spot could have taken the photo that lies so in a plane."""
    depths = CORNERS @ homography[2, :2] + homography[2, 2]
    if not 0 < depths.max() <= MOST_DEPTH * depths.min():
        return False
    step = 0.01
    around = moved(homography @ np.linalg.inv(centred(size)), CORNERS[[0, 1, 3]] * step)
    if np.linalg.norm(around[0]) > MOST_ASIDE:
        return False
    slopes = (around[1:] - around[0]) / step
    most, least = np.linalg.svd(slopes, compute_uv=False)
    is_mirrored = np.linalg.det(slopes) <= 0
    return bool(not is_mirrored and 1 / MOST_ZOOM < most < min(MOST_ZOOM, MOST_STRETCH * least))
