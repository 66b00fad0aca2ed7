"""The match graph. Photos of one view become one node, so that copies cannot crowd out others.

Every step depends only on the photos' content and records, and a new photo changes few pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from selection.methods import Pool
from selection.methods.triselect.standpoints import Flags, Indices, Numbers, Standpoints
from selection.photos import Photo
from selection.visual import VisualIndex
from selection.visual.keypoints import Floats
from selection.visual.signature import SIGNATURE_LENGTH
from selection.visual.store import Rows

LIKELY_SAME_VIEW = 0.5 * SIGNATURE_LENGTH**2
TWIN_CANDIDATES = 6
NEIGHBOURS = 14
NEIGHBOURS_IN_A_CROWD = 8  # The sparser samples then reach the views that are further off.
CROWD = 200
NEIGHBOURS_BY_PLACE = 3
NEIGHBOURS_IN_SAMPLES = 3  # Shared among them, so that a view costs the same in any crowd.
SAMPLE_STEP = 6


@dataclass(frozen=True, slots=True)
class MatchGraph:
    """Views are numbered in order of their first photo's hash. Each edge is held both ways."""

    view_of: Indices  # For each photo.
    standpoints: Standpoints  # For each view.
    sources: Indices  # For each edge, in ascending order.
    targets: Indices
    strengths: Numbers
    same_view: Flags
    lookalike: Flags  # The photos match, but were taken of different sides.
    zooms: Numbers  # The log of how much larger things look in the target.
    shown: Rows  # (edges, cells): how surely the source shows each cell of the target, of 255.

    @property
    def size(self) -> int:
        return len(self.standpoints.errors_m)

    def matrix(self, values: Numbers, kept: Flags) -> sparse.csr_array:
        ends = self.sources[kept].astype(np.int32), self.targets[kept].astype(np.int32)
        return sparse.csr_array((values[kept], ends), shape=(self.size, self.size))


def build_graph(
    pool: Pool, photos: Sequence[Photo], summaries: Rows, standpoints: Standpoints
) -> MatchGraph:
    signatures = summaries["signature"].astype(np.float32)
    twins = _likely_twins(pool.index, photos, signatures, standpoints)
    twins = twins[pool.index.match(photos, twins, pool.progress)["same_view"]]
    first_of = np.arange(len(photos))
    for earlier, later in twins.tolist():
        first_of[later] = first_of[earlier]
    firsts, view_of = np.unique(first_of, return_inverse=True)
    views = standpoints.merged(view_of, len(firsts))

    leaders = [photos[at] for at in firsts]
    pairs = _shortlist(pool.index, leaders, signatures[firsts], summaries["key"][firsts], views)
    rows = pool.index.match(leaders, pairs, pool.progress)
    verified = rows["strength"] > 0
    pairs, rows = pairs[verified], rows[verified]
    order = np.argsort(pairs.ravel(), kind="stable")
    row, side = np.divmod(order, 2)
    sources, targets = pairs[row, side], pairs[row, 1 - side]
    return MatchGraph(
        view_of,
        views,
        sources,
        targets,
        rows["strength"][row].astype(np.float64),
        rows["same_view"][row],
        views.on_other_sides(sources, targets),
        rows["zoom"][row] * (1.0 - 2 * side),
        rows["shown"][row, 1 - side],
    )


def _likely_twins(
    index: VisualIndex, photos: Sequence[Photo], signatures: Floats, standpoints: Standpoints
) -> Indices:
    """Each photo with the most similar one before it on its side, as (earlier, later).

    Hash order is random, so chains of twins stay short even along a video's frames.
    """
    search = index.search("twins", TWIN_CANDIDATES, earlier_only=True)
    found = search.find(_names(photos), signatures, np.arange(len(photos)))
    likely = found["score"] >= LIKELY_SAME_VIEW
    found = found[likely & ~standpoints.on_other_sides(found["row"], found["other"])]
    later, best = np.unique(found["row"], return_index=True)
    return np.column_stack([found["other"][best], later])


def _shortlist(
    index: VisualIndex, photos: Sequence[Photo], signatures: Floats, keys: Rows, views: Standpoints
) -> Indices:
    """The pairs worth matching: alike, alike within ever sparser samples, or taken close by."""
    count, names = len(photos), _names(photos)
    samples = [np.arange(count)]
    while len(sample := np.flatnonzero(keys % SAMPLE_STEP ** len(samples) == 0)) > CROWD / 10:
        if len(sample) == len(samples[-1]):  # Only copies of one file are left.
            break
        samples.append(sample)
    pairs = []
    among_all = NEIGHBOURS if count <= CROWD else NEIGHBOURS_IN_A_CROWD
    for level, sample in enumerate(samples):
        wanted = math.ceil(NEIGHBOURS_IN_SAMPLES / (len(samples) - 1)) if level else among_all
        found = index.search(f"sample {level}", wanted).find(names, signatures, sample)
        pairs.append(np.column_stack([found["row"], found["other"]]))
    placed = np.flatnonzero(views.placed)
    if len(placed) > NEIGHBOURS_BY_PLACE:
        places = views.places_m[placed]
        _, nearest = KDTree(places).query(places, NEIGHBOURS_BY_PLACE + 1)
        pairs += [np.column_stack([placed, placed[column]]) for column in nearest.T]
    low, high = np.sort(np.vstack(pairs), axis=1).T
    return np.column_stack(np.divmod(np.unique((low * count + high)[low < high]), count))


def _names(photos: Sequence[Photo]) -> list[tuple[str, str]]:
    return [(photo.sha256, photo.id) for photo in photos]
