"""The default method: an independent set of the match graph, chosen by greatest gain.

graph -> screening -> objective, gathered once as `Evidence`; then the task's purpose picks.
"""

from collections.abc import Mapping
from itertools import islice
from typing import TypeVar

import numpy as np

from selection.methods import Choice, LeftOut, Pool
from selection.methods.triselect import reasons
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence, gather
from selection.methods.triselect.model_3d import connected_views
from selection.methods.triselect.screening import UNLIKE_SUBJECT
from selection.methods.triselect.survey import greedily, survey_views
from selection.methods.triselect.time_series import PREVIOUS_BONUS, best_of_each_slot
from selection.task import Purpose, TaskSpec

CURVE_PAST_BUDGET = 50

Value = TypeVar("Value")
Picked = tuple[list[int], dict[int, LeftOut], list[float]]  # Picks, redundant photos, the curve.


def choose(pool: Pool) -> Choice:
    evidence = gather(pool)
    known = (evidence.positions.get(photo_id) for photo_id in pool.previous)
    previous = [at for at in known if at is not None and evidence.eligible[at]]
    pick = _pick_series if pool.task.purpose is Purpose.TIME_SERIES else _pick_views
    picks, redundant, curve = (
        pick(evidence, evidence.cover, pool.task, previous) if evidence.cover else ([], {}, [])
    )

    def by_id(values: Mapping[int, Value]) -> dict[str, Value]:
        return {ids[at]: value for at, value in values.items()}

    ids = [photo.id for photo in evidence.photos]
    unverified = np.flatnonzero(evidence.eligible & ~evidence.screening.verified)
    # Looks alone can mislead, so these are flagged for a person to check.
    doubted = [at for at, fault in evidence.screening.faults.items() if fault is UNLIKE_SUBJECT]
    stand_ins = enumerate(evidence.stand_ins.tolist())
    return Choice(
        picks=[ids[at] for at in picks],
        left_out=by_id(redundant | evidence.screening.faults),
        reasons=by_id(reasons.why_picked(evidence, picks, pool.task)),
        unverified={ids[at] for at in [*unverified, *doubted]},
        placed_by={ids[at]: ids[source] for at, source in stand_ins if source != at},
        placements=dict(zip(ids, evidence.placements, strict=True)),
        budget_curve=curve,
    )


def _pick_views(evidence: Evidence, empty: Cover, task: TaskSpec, previous: list[int]) -> Picked:
    view_of = evidence.graph.view_of
    pins = np.flatnonzero(evidence.pinned).tolist()
    pinned_views = list(dict.fromkeys(view_of[pins].tolist()))
    earlier_views = view_of[previous].tolist()
    room = task.budget and max(task.budget - len(pins), 0)
    pinned = empty.copy()
    for view in pinned_views:
        pinned.add(view)

    if task.purpose is Purpose.MODEL_3D:
        merit = evidence.merit.copy()
        merit[earlier_views] *= PREVIOUS_BONUS
        reach = task.budget and task.budget + CURVE_PAST_BUDGET
        ranking = connected_views(empty, merit, pinned_views, reach)
        ranking = [view for view in ranking if view not in pinned_views]
        views = ranking[:room]
    else:
        views = survey_views(evidence, pinned, room, earlier_views)
        ranking = views

    # A previous pick keeps its place as the photo of its view unless another is clearly better.
    faces = evidence.faces.copy()
    for at in previous:
        if evidence.quality[at] * PREVIOUS_BONUS >= evidence.quality[evidence.faces[view_of[at]]]:
            faces[view_of[at]] = at
    picks = pins + faces[views].tolist()

    cover, curve = pinned, [pinned.share_seen] * len(pins)
    for view in views:
        cover.add(view)
        curve.append(cover.share_seen)
    redundant = reasons.why_passed_over(evidence, cover, picks)
    for view in ranking[len(views) :]:
        cover.add(view)
        curve.append(cover.share_seen)
    if task.purpose is Purpose.SURVEY:
        curve += [
            cover.share_seen for _ in islice(greedily(cover, evidence.merit), CURVE_PAST_BUDGET)
        ]
    return picks, redundant, curve


def _pick_series(evidence: Evidence, empty: Cover, task: TaskSpec, previous: list[int]) -> Picked:
    slots = best_of_each_slot(evidence, empty, previous)
    curve = [(filled + 1) / len(slots) for filled in range(len(slots))]
    picks = sorted(list(slots)[: task.budget], key=lambda at: not evidence.screening.verified[at])
    return picks, reasons.why_not_best_in_slot(evidence, slots, task), curve
