"""The time series purpose: the best photo of each side in each period. A station has one side."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import dijkstra

from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence
from selection.methods.triselect.survey import best_views
from selection.task import TaskSpec
from selection.thresholds import THRESHOLDS

NOT_NEEDED = "not needed"  # One slot for all such sides, filled only in a period that has no other.


def best_of_each_slot(
    evidence: Evidence, empty: Cover, previous: Sequence[int], task: TaskSpec
) -> dict[int, list[int]]:
    """Each slot's best photo with the slot's other photos, the periods taking turns, latest first.

    A view that recurs in many periods is preferred, so that before and after can be compared.
    """
    photos = np.flatnonzero(evidence.eligible).tolist()
    view_of = evidence.facts.graph.view_of.tolist()
    recurrences = Counter(
        view for view, _ in {(view_of[at], evidence.facts.periods[at]) for at in photos}
    )
    scores = (
        empty.surface_gains[view_of]
        * np.sqrt([recurrences[view] for view in view_of])
        * evidence.quality
    )
    scores[list(previous)] *= THRESHOLDS.previous_bonus

    def rank(at: int) -> tuple[bool, bool, bool, float]:
        spot = evidence.facts.placements[at]
        faces_target = not spot.points_away and (spot.sector is not None or not task.station)
        return evidence.facts.pinned[at], evidence.verified[at], faces_target, scores[at]

    sides = [] if task.station else _sides_by_matches(evidence, empty)

    def side_of(at: int) -> object:
        spot = evidence.facts.placements[at]
        if task.station:
            return None
        if spot.sector is None:
            return sides[view_of[at]]
        needed = [sector for sector in spot.sectors if sector not in task.not_needed]
        return (spot.band, needed[0]) if needed else NOT_NEEDED

    slots: dict[tuple[str, object], list[int]] = defaultdict(list)
    for at in sorted(photos, key=rank, reverse=True):
        slots[evidence.facts.periods[at] or "", side_of(at)].append(at)

    turns: Counter[str] = Counter()
    queue = []
    served = {period for period, side in slots if side != NOT_NEEDED}
    for (period, side), members in slots.items():
        if side == NOT_NEEDED and period in served:
            continue
        turns[period] += 1
        queue.append((-turns[period], period, members))
    return {best: others for _, _, (best, *others) in sorted(queue, reverse=True)}


def _sides_by_matches(evidence: Evidence, empty: Cover) -> list[int]:
    """What stands in for a missing sector: the nearest of the views that a survey would pick."""
    anchors = best_views(empty, evidence.merit, None, ())
    steps_deg = empty.objective.steps_deg
    _, _, nearest = dijkstra(steps_deg, indices=anchors, min_only=True, return_predecessors=True)
    sides: list[int] = nearest.tolist()
    return sides
