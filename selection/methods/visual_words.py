"""Matching through a visual vocabulary, verified by LO-RANSAC, for the landmark graph."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from selection.methods.regions import MAX_REGIONS, Regions

Vectors = NDArray[np.float32]
Indices = NDArray[np.intp]

# The paper's ratio gives 10 photos 75 words, and then every region would match every photo.
LEAST_WORDS, MOST_WORDS = 4 * MAX_REGIONS, 20_000
TRAINING_DESCRIPTORS_PER_WORD = 10
TRAINING_ROUNDS = 4
LOOSE_PX, TIGHT_PX = 12, 4
FRAME_TOLERANCE = 0.35  # About 20° of turn, or 40% of scale.
REFINEMENTS = 3


def train_vocabulary(regions: Sequence[Regions], descriptors_per_word: float) -> Vectors:
    """(words, 128) k-means centres of a seeded sample of all the photos' RootSIFT descriptors."""
    total = sum(map(len, regions))
    size = max(round(total / descriptors_per_word), min(LEAST_WORDS, total // 2))
    size = min(size, MOST_WORDS)
    rng = np.random.default_rng(0)
    share = size * TRAINING_DESCRIPTORS_PER_WORD / max(total, 1)
    sample = np.vstack([each.root_sift()[rng.random(len(each)) < share] for each in regions])
    words = np.unique(sample, axis=0)
    words = words[rng.permutation(len(words))[: max(size, 1)]]
    for _ in range(TRAINING_ROUNDS):
        nearest = quantize(sample, words)
        counts = np.bincount(nearest, minlength=len(words))
        sums = np.zeros_like(words)
        np.add.at(sums, nearest, sample)
        words[counts > 0] = sums[counts > 0] / counts[counts > 0, None]
    return words


def quantize(descriptors: Vectors, words: Vectors) -> Indices:
    nearest = np.empty(len(descriptors), np.intp)
    half_lengths = np.square(words).sum(axis=1) / 2
    for start in range(0, len(descriptors), MAX_REGIONS):
        scores = descriptors[start : start + MAX_REGIONS] @ words.T
        scores -= half_lengths
        nearest[start : start + MAX_REGIONS] = scores.argmax(axis=1)
    return nearest


def region_of_word(words: Indices, vocabulary_size: int) -> NDArray[np.int16]:
    """Each word's first region in a photo, or -1. So a repeated word counts once, as published."""
    table = np.full(vocabulary_size, -1, np.int16)
    present, first = np.unique(words, return_index=True)
    table[present] = first
    return table


def verified_matches(first: Regions, second: Regions, pairs: NDArray[np.int16]) -> int:
    """How many of the (2, n) region pairs agree with one affine map, both there and back.

    One pair of regions gives a similarity transform, so every pair is tried as a hypothesis.
    The best is then optimised locally, by refitting an affine map to its inliers.
    """
    if pairs.shape[1] < 3:
        return 0
    here, there = first.centres[pairs[0]], second.centres[pairs[1]]
    turns = second.frames[pairs[1]] / first.frames[pairs[0]]
    # Few pairs agree in scale and rotation, and only those need their positions compared.
    alike = np.abs(turns - turns[:, None]) < FRAME_TOLERANCE * np.abs(turns)[:, None]
    seeds, others = np.nonzero(alike)
    reach = there[others] - there[seeds]
    misses = np.abs(reach - turns[seeds] * (here[others] - here[seeds]))
    # A region's scale and angle are rough, so the error allowed grows with the distance from it.
    agree = misses < LOOSE_PX + 0.05 * np.abs(reach)
    best = np.bincount(seeds[agree]).argmax()
    inliers = others[agree & (seeds == best)]
    if len(inliers) < 3:
        return 0

    source = np.column_stack([here.real, here.imag, np.ones(len(here))])
    target = np.column_stack([there.real, there.imag])
    for tolerance_px in np.linspace(LOOSE_PX, TIGHT_PX, REFINEMENTS):
        affine = np.linalg.lstsq(source[inliers], target[inliers])[0]
        if np.linalg.det(affine[:2]) < 0.01:  # Mirrored or collapsed: no camera sees that.
            return 0
        forward = source @ affine - target
        backward = forward @ np.linalg.inv(affine[:2])
        error_px = np.maximum(np.hypot(*forward.T), np.hypot(*backward.T))
        inliers = np.flatnonzero((error_px < tolerance_px) & alike[best])
        if len(inliers) < 3:
            return 0
    # SIFT gives one spot a region for each strong orientation, and those are one match.
    return min(len(np.unique(here[inliers])), len(np.unique(there[inliers])))
