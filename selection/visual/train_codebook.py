"""Writes codebook.npz: `python -m selection.visual.train_codebook`.

It learns from drawn "dead leaves" pictures, whose statistics are close to those of photos, so the
codebook leans to no subject. A new codebook needs a new `cache.VERSION`.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from selection.visual.keypoints import find_keypoints
from selection.visual.signature import CODEBOOK_PATH

WORDS = 32
DIMENSIONS = 32
PICTURES = 150


def dead_leaves(rng: np.random.Generator) -> NDArray[np.uint8]:
    """Overlapping discs and boxes of every size; in half the pictures the boxes line up."""
    canvas = np.full((600, 800), 128, np.uint8)
    turn_deg = rng.choice([4, 180])
    for radius in np.minimum(5 / rng.random(3000) ** 0.6, 200):
        centre, grey = rng.uniform(0, (800, 600)).tolist(), (rng.normal(128, 45),)
        box = centre, (radius * rng.uniform(0.3, 3, 2)).tolist(), rng.uniform(0, turn_deg)
        if rng.random() < 0.3:
            cv2.ellipse(canvas, box, grey, -1)
        else:
            cv2.fillConvexPoly(canvas, cv2.boxPoints(box).astype(np.int32), grey)
    return cv2.resize(canvas, (400, 300), interpolation=cv2.INTER_AREA).astype(np.uint8)


def main() -> None:
    rng = np.random.default_rng(0)
    pictures = (dead_leaves(rng) for _ in range(PICTURES))
    descriptors = np.vstack([find_keypoints(each)["descriptor"] for each in pictures])
    pca = PCA(DIMENSIONS, random_state=0).fit(descriptors)
    axes = pca.components_.T / pca.explained_variance_**0.25  # Half whitened.
    words = KMeans(WORDS, n_init=1, random_state=0).fit(descriptors @ axes).cluster_centers_
    np.savez(CODEBOOK_PATH, axes=axes.astype(np.float32), words=words.astype(np.float32))


if __name__ == "__main__":
    main()
