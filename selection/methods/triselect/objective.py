"""What a set of views is worth: the surface it shows, how it is spread, and the sides it reaches.

Each part has diminishing returns, so picking by greatest gain comes close to the best set.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import cg

from selection.methods.triselect.graph import MatchGraph
from selection.methods.triselect.standpoints import NEAR_M, Flags, Indices, Numbers
from selection.sectors import TYPICAL_GPS_ERROR_M
from selection.visual.keypoints import Floats
from selection.visual.matching import CELLS

SURE = 0.999  # Short of 1, so that a view's effect can be divided out again.
STRONG = 0.55  # Views that match this well are never picked together.
DEG_PER_STEP = 10  # Each such turn round a subject loses all but 1/e of the matches.
FRESH_TURN_DEG = 25  # A surface seen from this much further round is mostly new.
MOVE_WEIGHT = 0.7
MAX_TURN_FACTOR = 3  # GPS may stretch the turn that the matches suggest this far, and no further.
SHARING = 0.7  # Under 1, so that what many views show counts for more than the background.
MAX_LOG_SCALE = 0.7  # Keeps one distant panorama from outweighing every close view.
UNMATCHED_CELL = 0.1  # Sky, passers-by, or a part that only one photo shows.
LANDMARKS = 96
SPREAD_REACH_DEG = 60
SPREAD_WEIGHT = 2
SECTOR_WEIGHT = 0.5  # Of the whole subject, so that each sector gets a pick before any gets two.
CLUSTER_WEIGHT = 0.2


@dataclass(frozen=True, slots=True)
class Objective:
    """Links are the graph's edges, plus one from each view to itself, in order of target."""

    weights: Floats  # (views, cells), summing to 1: the worth of each cell of each view.
    content: Floats  # (views, cells): the share of each view's content that a cell holds.
    link_sources: Indices
    link_targets: Indices
    link_shown: Floats  # (links, cells), from 0 to 1.
    links_into: Indices  # Where each view's links as a target start.
    reverse: Indices  # Each link's opposite.
    facets: Floats  # (facets, views): a set earns the best of its views in each row.
    rivals: sparse.csr_array  # Views too alike to be picked together.
    steps_deg: sparse.csr_array  # The turn that each edge's matches suggest.

    def links_from(self, view: int) -> Indices:
        return self.reverse[self.links_into[view] : self.links_into[view + 1]]

    def rivals_of(self, view: int) -> Indices:
        found: Indices = self.rivals.indices[
            self.rivals.indptr[view] : self.rivals.indptr[view + 1]
        ]
        return found


def build_objective(graph: MatchGraph, usable: Flags, trust: Numbers, sides: Floats) -> Objective:
    """`trust` scales each view's worth. `sides` is (rows, views): worth that counts once a row."""
    kept = usable[graph.sources] & usable[graph.targets] & ~graph.lookalike
    apparent_deg = -DEG_PER_STEP * np.log(np.minimum(graph.strengths, 0.99))
    turns_deg = np.clip(
        np.nan_to_num(_turns_deg(graph)), apparent_deg, MAX_TURN_FACTOR * apparent_deg
    )
    views = np.arange(graph.size)
    sources, targets = (np.append(end[kept], views) for end in (graph.sources, graph.targets))
    order = np.lexsort((sources, targets))
    sources, targets = sources[order], targets[order]
    own = sources == targets
    links_into = np.searchsorted(targets, np.arange(graph.size + 1))

    shown = np.vstack([graph.shown[kept], np.zeros((graph.size, CELLS), np.uint8)])[order]
    shown = shown * np.float32(SURE / 255)
    matched = 1 - np.multiply.reduceat(1 - shown, links_into[:-1])
    fading = np.append(np.exp(-np.square(turns_deg[kept] / FRESH_TURN_DEG)), np.ones(graph.size))
    shown *= fading[order, None].astype(np.float32)
    shown[own] = SURE

    areas = np.exp(2 * _log_scales(graph, kept)) * trust * usable
    weights = np.maximum(matched, UNMATCHED_CELL) * areas[:, None]
    weights /= np.add.reduceat(shown, links_into[:-1]) ** SHARING
    weights /= weights.sum()

    # With few neighbours, a cell that matches nothing is as likely a new wall as sky.
    support = np.bincount(graph.sources[kept], graph.strengths[kept], graph.size)
    content = np.maximum(matched, np.maximum(UNMATCHED_CELL, np.exp(-2 * support))[:, None])

    steps_deg = graph.matrix(apparent_deg, kept)
    strong = kept & (graph.same_view | (graph.strengths >= STRONG))
    return Objective(
        weights.astype(np.float32),
        (content / content.sum(1, keepdims=True)).astype(np.float32),
        sources,
        targets,
        shown,
        links_into,
        np.lexsort((targets, sources)),
        np.vstack([_spread(steps_deg, trust * usable), sides], dtype=np.float32),
        graph.matrix(graph.strengths, strong),
        steps_deg,
    )


def _turns_deg(graph: MatchGraph) -> Numbers:
    """How far round the subject each edge goes by GPS; NaN without it."""
    views, ends = graph.standpoints, (graph.sources, graph.targets)
    if not views.placed.any():
        return np.full(len(graph.sources), np.nan)
    # Views that match well stand close together, and so steady each other's fix.
    pull = graph.matrix(np.square(2 * graph.strengths), ~graph.lookalike)
    pull = pull + sparse.diags_array(np.nan_to_num(TYPICAL_GPS_ERROR_M / views.errors_m))
    totals = pull @ views.placed
    places = pull @ np.nan_to_num(views.places_m) / np.where(totals > 0, totals, np.nan)[:, None]
    steadied = replace(views, places_m=places)
    middle = np.nanmean(places, axis=0)
    range_m = max(float(np.nanmedian(np.linalg.norm(places - middle, axis=1))), NEAR_M)
    moves = MOVE_WEIGHT * steadied.gaps_m(*ends) / range_m
    sides = steadied.sides() * views.has_target
    swings = np.linalg.norm(sides[graph.sources] - sides[graph.targets], axis=1)
    turns: Numbers = np.degrees(np.hypot(moves, swings))
    return turns


def _log_scales(graph: MatchGraph, kept: Flags) -> Numbers:
    """How much of the world a pixel spans in each view, from the zoom along every edge."""
    confidence = np.square(4 * graph.strengths)
    pull = graph.matrix(confidence, kept)
    laplacian = sparse.diags_array(pull.sum(1) + 0.01) - pull
    wanted = np.bincount(graph.sources[kept], (confidence * graph.zooms)[kept], graph.size)
    scales: Numbers = cg(laplacian, wanted.astype(np.float64), rtol=1e-3, maxiter=100)[0]
    return scales.clip(-MAX_LOG_SCALE, MAX_LOG_SCALE)


def _spread(steps_deg: sparse.csr_array, trust: Numbers) -> Numbers:
    """How near each view is to a sample of the others, measured along the graph.

    Matches reach only a few neighbours; this sees the gaps that lie beyond them.
    """
    landmarks = np.flatnonzero(trust)[:LANDMARKS]
    apart = dijkstra(steps_deg, indices=landmarks, limit=SPREAD_REACH_DEG) / SPREAD_REACH_DEG
    shares = trust[landmarks, None] / trust[landmarks].sum()
    nearness: Numbers = SPREAD_WEIGHT * shares * np.maximum(1 - apart, 0)
    return nearness
