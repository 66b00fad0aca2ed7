"""Tri-Select's Stage III as published: equations 6 to 8 and Algorithm 2, in each cluster."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from selection.arrays import Floats
from selection.methods import Choice, Pool
from selection.methods.catalogue import option_values
from selection.methods.regions import Regions, find_regions
from selection.methods.shared import in_turn, map_with_progress, once_for, replaced

KD_TREES = {"algorithm": 1, "trees": 4}
SEARCH = {"checks": 32}


def choose(pool: Pool) -> Choice:
    options, photos = option_values(pool.task), pool.photos
    # Photos with no position have no cluster, and are searched as one more.
    clusters: dict[int | None, list[int]] = defaultdict(list)
    for number, photo in enumerate(photos):
        clusters[pool.viewpoints.clusters.get(photo.id)].append(number)

    groups, sigma = sorted(clusters.values(), key=len, reverse=True), options["sigma"]

    def compare() -> list[Floats]:
        regions = find_regions(pool)
        return [_similarity_matrix(pool, [regions[at] for at in each], sigma) for each in groups]

    queues, left_out, reasons = [], {}, {}
    for members, similarity in zip(groups, once_for(pool, sigma, compare), strict=True):
        chosen = independent_set(similarity >= options["tau"], pool.task.budget)
        queues.append([members[node] for node in chosen])
        for node, neighbours in chosen.items():
            pick = photos[members[node]]
            reasons[pick.id] = f"Lowest degree left in its cluster ({len(neighbours)})"
            for other in neighbours:
                left_out[photos[members[other]].id] = replaced(pick, "Similar to")
    picks = [photos[number].id for number in in_turn(queues)]
    return Choice(picks, left_out, reasons, applies_own_budget=bool(options["per_cluster"]))


def similarities(searched: Regions, queries: Sequence[Regions], sigma: float) -> list[float]:
    """Equation 6, pairing each of a query's descriptors with its nearest in `searched`."""
    if not len(searched):
        return [1.0] * len(queries)  # Only other featureless photos are compared with this one.
    cv2.setRNGSeed(0)  # FLANN's trees are random.
    descriptors = searched.unit_sift()
    index = cv2.flann.Index(descriptors, dict(KD_TREES))

    def similarity(query: Regions) -> float:
        _, squared = index.knnSearch(query.unit_sift(), 1, params=dict(SEARCH))
        return float(np.exp(np.asarray(squared) / (-2 * sigma**2)).mean())

    return [similarity(query) if len(query) else 0.0 for query in queries]


def _similarity_matrix(pool: Pool, regions: Sequence[Regions], sigma: float) -> Floats:
    """Each pair once, looking up the photo with fewer descriptors in the one with more."""
    order = sorted(range(len(regions)), key=lambda each: len(regions[each]))

    def row(rank: int) -> list[float]:
        return similarities(regions[order[rank]], [regions[each] for each in order[:rank]], sigma)

    matrix = np.zeros((len(order), len(order)))
    for rank, values in enumerate(map_with_progress(pool, "Matching", row, range(len(order)))):
        matrix[order[rank], order[:rank]] = values
    return matrix + matrix.T


def independent_set(edges: NDArray[np.bool_], budget: int | None) -> dict[int, list[int]]:
    """Algorithm 2: each chosen node in order, with the neighbours that left the graph with it."""
    edges = edges & ~np.eye(len(edges), dtype=bool)
    remaining = np.ones(len(edges), dtype=bool)
    chosen: dict[int, list[int]] = {}
    while remaining.any() and len(chosen) != budget:
        node = int(np.where(remaining, edges[:, remaining].sum(axis=1), len(edges)).argmin())
        chosen[node] = np.flatnonzero(edges[node] & remaining).tolist()
        remaining[[node, *chosen[node]]] = False
    return chosen
