"""What a set S of views is worth:

    F(S) = α Σ_v Σ_c w[v, c] (1 − Π_{s ∈ S} (1 − shown[s → v, c])) + Σ_f max_{s ∈ S} facet[f, s]

The first sum is the surface that S shows: c is a cell of view v's 8 × 8 grid, w its worth, and
`shown` how surely view s shows that cell from about the same direction. The second is a sum of
things that count once: nearness to each of a sample of views, each sector, each cluster and each
change. α is 1, or less in a loose crowd. No two views of S may be rivals.

F is monotone and submodular, so picking by greatest gain comes close to the best set.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import cg

from selection.arrays import Flags, Floats, Indices
from selection.methods.triselect.graph import MatchGraph
from selection.methods.triselect.look_space import LookSpace
from selection.sectors import TYPICAL_GPS_ERROR_M
from selection.thresholds import THRESHOLDS
from selection.visual.matching import CELLS

SURE = 0.999  # Short of 1, so that a view's effect can be divided out again.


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
    by_look: LookSpace | None

    @property
    def surface_weight(self) -> float:
        """α."""
        return THRESHOLDS.loose_surface_weight if self.by_look else 1

    def links_from(self, view: int) -> Indices:
        return self.reverse[self.links_into[view] : self.links_into[view + 1]]

    def rivals_of(self, view: int) -> Indices:
        found: Indices = self.rivals.indices[
            self.rivals.indptr[view] : self.rivals.indptr[view + 1]
        ]
        return found


def build_objective(
    graph: MatchGraph, kept: Flags, usable: Flags, sides: Floats, by_look: LookSpace | None
) -> Objective:
    """Only the `kept` edges and the `usable` views count. `sides` are facets."""
    apparent_deg = -THRESHOLDS.deg_per_step * np.log(np.minimum(graph.strengths, 0.99))
    turns_deg = np.fmax(_turns_deg(graph), apparent_deg)
    views = np.arange(graph.size)
    sources, targets = (np.append(end[kept], views) for end in (graph.sources, graph.targets))
    order = np.lexsort((sources, targets))
    sources, targets = sources[order], targets[order]
    own = sources == targets
    links_into = np.searchsorted(targets, np.arange(graph.size + 1))

    shown = np.vstack([graph.shown[kept], np.zeros((graph.size, CELLS), np.uint8)])[order]
    shown = shown * np.float32(SURE / 255)
    matched = 1 - np.multiply.reduceat(1 - shown, links_into[:-1])
    fading = np.append(
        np.exp(-np.square(turns_deg[kept] / THRESHOLDS.fresh_turn_deg)), np.ones(graph.size)
    )
    shown *= fading[order, None].astype(np.float32)
    shown[own] = SURE

    areas = np.exp(2 * _log_scales(graph, kept)) * usable
    weights = np.maximum(matched, THRESHOLDS.unmatched_cell) * areas[:, None]
    weights /= np.add.reduceat(shown, links_into[:-1]) ** THRESHOLDS.sharing
    weights /= weights.sum()

    # With few neighbours, a cell that matches nothing is as likely a new wall as sky.
    support = np.bincount(graph.sources[kept], graph.strengths[kept], graph.size)
    content = np.maximum(
        matched, np.maximum(THRESHOLDS.unmatched_cell, np.exp(-2 * support))[:, None]
    )

    steps_deg = graph.matrix(apparent_deg, kept)
    strong = kept & (graph.same_view | (graph.strengths >= THRESHOLDS.rival_strength))
    return Objective(
        weights.astype(np.float32),
        (content / content.sum(1, keepdims=True)).astype(np.float32),
        sources,
        targets,
        shown,
        links_into,
        np.lexsort((targets, sources)),
        np.vstack([_spread(steps_deg, usable, by_look), sides], dtype=np.float32),
        graph.matrix(graph.strengths, strong),
        steps_deg,
        by_look,
    )


def _turns_deg(graph: MatchGraph) -> Floats:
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
    range_m = max(
        float(np.nanmedian(np.linalg.norm(places - middle, axis=1))), THRESHOLDS.near_target_m
    )
    moves = THRESHOLDS.move_weight * steadied.gaps_m(*ends) / range_m
    sides = steadied.sides() * views.has_target
    swings = np.linalg.norm(sides[graph.sources] - sides[graph.targets], axis=1)
    turns: Floats = np.degrees(np.hypot(moves, swings))
    return turns


def _log_scales(graph: MatchGraph, kept: Flags) -> Floats:
    """How much of the world a pixel spans in each view, from the zoom along every edge."""
    confidence = np.square(4 * graph.strengths)
    pull = graph.matrix(confidence, kept)
    laplacian = sparse.diags_array(pull.sum(1) + 0.01) - pull
    wanted = np.bincount(graph.sources[kept], (confidence * graph.zooms)[kept], graph.size)
    scales: Floats = cg(laplacian, wanted.astype(np.float64), rtol=1e-3, maxiter=100)[0]
    return scales.clip(-THRESHOLDS.max_log_scale, THRESHOLDS.max_log_scale)


def _spread(steps_deg: sparse.csr_array, usable: Flags, by_look: LookSpace | None) -> Floats:
    """How near each view is to a sample of the others, along the graph or by look.

    Matches reach only a few neighbours; this sees the gaps that lie beyond them.
    """
    landmarks = np.flatnonzero(usable)[: THRESHOLDS.landmarks]
    apart_deg = dijkstra(steps_deg, indices=landmarks, limit=THRESHOLDS.spread_reach_deg)
    if by_look:
        apart_deg = np.minimum(apart_deg, by_look.turns_deg(landmarks))
    nearness = np.maximum(1 - apart_deg / THRESHOLDS.spread_reach_deg, 0)
    return np.asarray(THRESHOLDS.spread_weight * nearness / len(landmarks))
