"""The match graph. Photos of one view become one node, so that copies cannot crowd out others.

Every step depends only on the photos' content and records, and a new photo changes few pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from selection.arrays import Flags, Floats, Indices, Keys, Pixels, Rows
from selection.methods import Pool
from selection.methods.triselect.standpoints import Standpoints
from selection.photos import Photo
from selection.thresholds import THRESHOLDS
from selection.visual.neighbours import NeighbourSearches
from selection.visual.signature import SIGNATURE_LENGTH


@dataclass(frozen=True, slots=True)
class MatchGraph:
    """Views are numbered in order of their first photo's hash. Each edge is held both ways."""

    view_of: Indices  # For each photo.
    is_stamped: Flags  # For each photo.
    leaders: Indices  # For each view, its first photo. Edges come from this one's matches.
    standpoints: Standpoints  # For each view.
    sources: Indices  # For each edge, in ascending order.
    targets: Indices
    opposites: Indices  # The same edge, the other way.
    strengths: Floats
    same_frame: Flags
    same_view: Flags
    has_hole: Flags  # The target lacks a part of what the source shows.
    lookalike: Flags  # The photos match, but were taken of different sides.
    zooms: Floats  # The log of how much larger things look in the target.
    shown: Pixels  # (edges, cells): how surely the source shows each cell of the target, of 255.

    @property
    def size(self) -> int:
        return len(self.standpoints.errors_m)

    @property
    def typical_strength(self) -> float:
        """How well a typical view matches its best neighbour."""
        best = np.zeros(self.size)
        np.maximum.at(best, self.sources, self.strengths)
        return float(np.median(best[best > 0])) if best.any() else 0

    @property
    def is_loose(self) -> bool:
        """Whether that is poorly, as in many days' light."""
        return self.typical_strength < THRESHOLDS.firm_crowd

    def matrix(self, values: Floats, kept: Flags) -> sparse.csr_array:
        ends = self.sources[kept].astype(np.int32), self.targets[kept].astype(np.int32)
        return sparse.csr_array((values[kept], ends), shape=(self.size, self.size))

    def components(self, kept: Flags) -> Indices:
        """For each view, the number of the part that the kept edges join it to."""
        return np.asarray(
            connected_components(self.matrix(self.strengths, kept), False)[1], np.intp
        )

    def best_photos(self, scores: Floats, among: Flags) -> Indices:
        """For each view, its photo with the highest score, or -1 if it has none of `among`."""
        ranked = np.flatnonzero(among)[np.argsort(scores[among], kind="stable")]
        best = np.full(self.size, -1)
        best[self.view_of[ranked]] = ranked
        return best


def build_graph(
    pool: Pool, photos: Sequence[Photo], summaries: Rows, standpoints: Standpoints
) -> MatchGraph:
    signatures, names = summaries["signature"], names_of(summaries["key"])
    twins = _likely_twins(pool.index.neighbours, names, signatures, standpoints)
    twin_rows = pool.index.match(photos, twins, pool.progress)
    first_of = np.arange(len(photos))
    for earlier, later in twins[twin_rows["same_view"]].tolist():
        first_of[later] = first_of[earlier]
    leaders, view_of = np.unique(first_of, return_inverse=True)
    views = standpoints.merged(view_of, len(leaders))

    pairs = _shortlist(pool.index.neighbours, names[leaders], signatures[leaders])
    rows = pool.index.match([photos[at] for at in leaders], pairs, pool.progress)
    is_stamped = np.zeros(len(photos), bool)
    is_stamped[twins[twin_rows["stamped"]]] = is_stamped[leaders[pairs[rows["stamped"]]]] = True
    verified = rows["strength"] > 0
    pairs, rows = pairs[verified], rows[verified]
    order = np.argsort(pairs.ravel(), kind="stable")
    row, side = np.divmod(order, 2)
    sources, targets = pairs[row, side], pairs[row, 1 - side]
    is_upright = rows["roll_deg"][row] < THRESHOLDS.upright_deg
    return MatchGraph(
        view_of=view_of,
        is_stamped=is_stamped,
        leaders=leaders,
        standpoints=views,
        sources=sources,
        targets=targets,
        opposites=order.argsort()[2 * row + 1 - side],
        strengths=rows["strength"][row].astype(np.float64),
        same_frame=rows["same_frame"][row],
        same_view=rows["same_view"][row],
        has_hole=rows["has_hole"][row, side],
        lookalike=views.on_other_sides(sources, targets) & is_upright,
        zooms=rows["zoom"][row] * (1.0 - 2 * side),
        shown=rows["shown"][row, 1 - side],
    )


def names_of(keys: Keys) -> Keys:
    """Each photo's key, counted up along the copies of one file so that no two are equal."""
    positions = np.arange(len(keys))
    run_starts = np.maximum.accumulate(positions * (keys != np.roll(keys, 1)))
    return keys + (positions - run_starts).astype(np.uint64)


def _likely_twins(
    searches: NeighbourSearches, names: Keys, signatures: Floats, standpoints: Standpoints
) -> Indices:
    """Each photo with the most similar one before it on its side, as (earlier, later).

    Hash order is random, so chains of twins stay short even along a video's frames.
    """
    wanted, among = THRESHOLDS.twin_candidates, np.arange(len(names))
    found = searches.find("twins", wanted, names, signatures, among, earlier_only=True)
    likely = found["score"] >= THRESHOLDS.twin_likeness * SIGNATURE_LENGTH**2
    found = found[likely & ~standpoints.on_other_sides(found["row"], found["other"])]
    later, best = np.unique(found["row"], return_index=True)
    return np.column_stack([found["other"][best], later]).astype(np.intp)


def _shortlist(searches: NeighbourSearches, names: Keys, signatures: Floats) -> Indices:
    """The pairs worth matching: alike, or alike within ever sparser samples."""
    count, step = len(names), THRESHOLDS.sample_step
    samples = [np.arange(count)]
    while len(sample := np.flatnonzero(names % step ** len(samples) == 0)) > 3 * step:
        samples.append(sample)
    is_large = count > THRESHOLDS.large_crowd_views
    among_all = THRESHOLDS.neighbours_in_large_crowd if is_large else THRESHOLDS.neighbours
    in_a_sample = math.ceil(THRESHOLDS.neighbours_in_samples / max(len(samples) - 1, 1))
    pairs = []
    for level, sample in enumerate(samples):
        wanted = in_a_sample if level else among_all
        found = searches.find(f"sample-{level}", wanted, names, signatures, sample)
        pairs.append(np.column_stack([found["row"], found["other"]]).astype(np.intp))
    low, high = np.sort(np.vstack(pairs), axis=1).T
    return np.column_stack(np.divmod(np.unique((low * count + high)[low < high]), count))
