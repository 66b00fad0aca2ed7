"""The 3D model purpose: views joined by steps that overlap enough to be reconstructed."""

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

from selection.arrays import Floats
from selection.methods.triselect.cover import Cover
from selection.thresholds import THRESHOLDS


def connected_views(empty: Cover, merit: Floats, pins: list[int], budget: int | None) -> list[int]:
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
