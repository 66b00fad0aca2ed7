"""The landmark graph (MediaEval 2013): the dominant photo of each connected component."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from selection.arrays import Floats
from selection.methods import Choice, LeftOut, Pool
from selection.methods.catalogue import option_values
from selection.methods.regions import find_regions
from selection.methods.shared import map_with_progress, once_for, replaced
from selection.methods.visual_words import (
    Indices,
    quantize,
    region_of_word,
    train_vocabulary,
    verified_matches,
)
from selection.photos import Photo
from selection.results import Outcome

WEIGHT_OPTIONS = ("matches_weight", "share_weight", "cosine_weight")


def choose(pool: Pool) -> Choice:
    options = option_values(pool.task)
    per_word = options["descriptors_per_word"]
    measures = once_for(pool, per_word, lambda: edge_measures(pool, per_word))
    edges = measures[0] >= options["min_matches"]
    weights = np.zeros(edges.shape)
    for name, measure in zip(WEIGHT_OPTIONS, measures, strict=True):
        weights[edges] += options[name] * measure[edges] / measure[edges].max(initial=1e-12)
    _, components = connected_components(edges, directed=False)
    return representatives(pool.photos, components, weights.sum(axis=1), options["large_share"])


def edge_measures(pool: Pool, descriptors_per_word: float) -> tuple[Floats, Floats, Floats]:
    """(n, n) each: verified matches, the same per region of both photos, and BoVW cosine."""
    regions = find_regions(pool)
    vocabulary = train_vocabulary(regions, descriptors_per_word)
    words = map_with_progress(
        pool, "Quantizing", lambda each: quantize(each.root_sift(), vocabulary), regions
    )
    tables = np.array([region_of_word(each, len(vocabulary)) for each in words])

    def row(first: int) -> list[int]:
        present = np.flatnonzero(tables[first] >= 0)
        candidates = (tables[[first, second]][:, present] for second in range(first))
        return [
            verified_matches(regions[first], regions[second], pairs[:, pairs[1] >= 0])
            for second, pairs in enumerate(candidates)
        ]

    matches = np.zeros((len(regions), len(regions)))
    for first, counts in enumerate(map_with_progress(pool, "Matching", row, range(len(regions)))):
        matches[first, :first] = matches[:first, first] = counts
    sizes = np.array([len(each) for each in regions])
    shares = matches / np.maximum(sizes + sizes[:, None], 1)
    return matches, shares, _cosines(words, len(vocabulary))


def _cosines(words: Sequence[Indices], vocabulary_size: int) -> Floats:
    counts = np.array([np.bincount(each, minlength=vocabulary_size) for each in words], float)
    counts *= np.log1p(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    counts /= np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1e-12)
    cosines: Floats = counts @ counts.T
    return cosines


def representatives(
    photos: Sequence[Photo], components: Indices, scores: Floats, large_share: float
) -> Choice:
    """Each component's dominant photo, largest first; then each large one's least similar."""
    groups = [np.flatnonzero(components == label) for label in np.unique(components)]
    dominant, extra, left_out = {}, {}, {}
    for members in sorted(groups, key=lambda group: (-len(group), -scores[group].sum())):
        ranked = members[np.argsort(-scores[members], kind="stable")].tolist()
        best, least = photos[ranked[0]], photos[ranked[-1]]
        if len(members) == 1 and best.decision is None:
            left_out[best.id] = LeftOut(Outcome.OFF_TOPIC, "Matches no other photo")
            continue
        dominant[best.id] = f"The dominant photo of a group of {len(members)}"
        if len(members) >= large_share * len(photos) and least.sha256 != best.sha256:
            extra[least.id] = f"The least similar photo of a large group of {len(members)}"
        for photo in (photos[member] for member in ranked):
            if photo.id not in dominant and photo.id not in extra:
                left_out[photo.id] = replaced(best, "In the same group of matching photos as")
    return Choice([*dominant, *extra], left_out, dominant | extra)
