"""The 3D model purpose: views joined by steps that overlap enough to be reconstructed."""

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from selection.arrays import Floats, Indices
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence
from selection.thresholds import THRESHOLDS

VIEWS_TO_PLACE_A_CAMERA = 2  # It is placed by points, and a point needs two earlier views.


def firm_groups(evidence: Evidence) -> Indices:
    """For each view, the number of the group that it should build into one model with.

    A link is judged beside the crowd's own: in a loose one, few matches only mean other light.
    """
    graph = evidence.facts.graph
    is_firm = graph.strengths >= THRESHOLDS.firm_link_share * graph.typical_strength
    return graph.components(evidence.kept_edges & is_firm)


def views_for_a_model(
    evidence: Evidence, merit: Floats, pins: list[int], budget: int | None
) -> list[int]:
    """In an order in which each view overlaps earlier ones, so that any budget leaves a whole."""
    is_clear = evidence.clearness[evidence.faces] >= THRESHOLDS.model_clearness
    merit = merit * is_clear if (merit * is_clear).any() else merit
    if evidence.facts.graph.is_loose and (core := _well_matched_core(evidence, merit, pins)):
        return core[:budget]
    return _joined_by_short_steps(evidence.cover, merit, pins, budget)


def _well_matched_core(evidence: Evidence, merit: Floats, pins: list[int]) -> list[int]:
    """For many people's photos in many lights, where so few points match that every view seems new.

    Grows through views that match two picks, until two picks match each view that is left. Empty
    when that reaches too few views, as along a walk with long steps.
    """
    graph = evidence.facts.graph
    fit = evidence.kept_edges & (merit[graph.sources] > 0) & (merit[graph.targets] > 0)
    strengths = graph.matrix(graph.strengths, fit)
    matched = graph.matrix(np.ones(len(fit)), fit)
    triangles = (matched @ strengths).multiply(strengths).tocoo()
    if not triangles.nnz:
        return []
    picks = [int(end[triangles.data.argmax()]) for end in (triangles.row, triangles.col)]
    is_picked = np.zeros(graph.size)
    while True:
        is_picked[picks] = 1
        witnesses = matched @ is_picked
        lacking = np.maximum(VIEWS_TO_PLACE_A_CAMERA - witnesses, 0) * (1 - is_picked)
        can_join = (witnesses >= VIEWS_TO_PLACE_A_CAMERA) & (is_picked == 0)
        worth = matched @ lacking + (len(picks) < THRESHOLDS.least_model_views)
        gains = worth * can_join * merit * (strengths @ is_picked)
        if not gains.any():
            break
        picks.append(int(gains.argmax()))
    reached = np.mean(witnesses[matched.sum(1) > 0] > 0)
    return list(dict.fromkeys([*pins, *picks])) if reached >= THRESHOLDS.core_reach else []


def _joined_by_short_steps(
    empty: Cover, merit: Floats, pins: list[int], budget: int | None
) -> list[int]:
    """Each view overlaps an earlier one, until its part of the graph has nothing more to add."""
    cover = empty.copy()
    costs = cover.objective.steps_deg.copy()
    costs.data = 1 + (costs.data / THRESHOLDS.long_step_deg) ** 4
    _, parts = connected_components(costs, directed=False)
    sizes = np.bincount(parts, merit > 0)[parts]
    if sizes.max() >= THRESHOLDS.group_views:
        merit = merit * (sizes >= THRESHOLDS.group_views)

    def join(view: int) -> None:
        path = [view]
        if parts[view] in parts[cover.views]:
            _, towards, _ = dijkstra(
                costs, indices=cover.views, min_only=True, return_predecessors=True
            )
            while path[-1] not in cover.views:
                path.append(int(towards[path[-1]]))
            path.pop()
        for step in reversed(path):
            cover.add(step)

    for pin in pins:
        join(pin)
    while budget is None or len(cover.views) < budget:
        wanted = merit * ((cover.novelty >= THRESHOLDS.model_novelty) | cover.reaches_new_side)
        joined = wanted * np.isin(parts, parts[cover.views])
        view = cover.best_addition(joined)
        if view is None:
            largest = sizes[(wanted > 0) & (cover.blocked == 0)].max(initial=0)
            view = cover.best_addition(wanted * (sizes == largest))
        if view is None:
            break
        join(view)
    return cover.views
