"""The default method: an independent set of the match graph, chosen by greatest gain.

facts -> looks -> subject -> screening -> objective, gathered as `Evidence`; then the task's purpose
picks.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import TypeVar

import numpy as np

from selection.methods import Choice, LeftOut, Pool
from selection.methods.triselect import reasons
from selection.methods.triselect.evidence import Evidence, gather
from selection.methods.triselect.looks import Looks
from selection.methods.triselect.model_3d import views_for_a_model
from selection.methods.triselect.outlines import outlined_changes
from selection.methods.triselect.structure import structure_of
from selection.methods.triselect.survey import greedily, survey_views
from selection.methods.triselect.time_series import best_of_each_slot
from selection.results import Outcome
from selection.task import Purpose, TaskSpec
from selection.thresholds import THRESHOLDS

CURVE_PAST_BUDGET = 50

Value = TypeVar("Value")
Picked = tuple[list[int], dict[int, LeftOut], list[float]]  # Picks, redundant photos, the curve.


def choose(pool: Pool) -> Choice:
    evidence, (picks, redundant, curve) = _pick_clear_shots(pool)
    facts = evidence.facts
    ids = [photo.id for photo in facts.photos]

    def by_id(values: Mapping[int, Value]) -> dict[str, Value]:
        return {ids[at]: value for at, value in values.items()}

    in_doubt = evidence.eligible & ~evidence.verified
    waiting = [at for at, fault in evidence.faults.items() if fault.outcome is Outcome.NEEDS_REVIEW]
    in_doubt[waiting] = facts.competes[waiting]
    doubted = np.flatnonzero(in_doubt).tolist()
    stand_ins = enumerate(facts.stand_ins.tolist())
    is_for_model = picks and pool.task.purpose is Purpose.MODEL_3D
    return Choice(
        picks=[ids[at] for at in picks],
        left_out=by_id(redundant | evidence.faults),
        reasons=by_id(reasons.why_picked(evidence, picks, pool.task)),
        unverified={ids[at] for at in doubted},
        groups={ids[at]: ids[first] for at, first in _grouped(evidence, doubted).items()},
        placed_by={ids[at]: ids[source] for at, source in stand_ins if source != at},
        placements=dict(zip(ids, facts.placements, strict=True)),
        budget_curve=curve,
        changes=outlined_changes(evidence, picks, pool),
        structure=structure_of(evidence, picks[: pool.task.budget], pool.task)
        if is_for_model
        else None,
    )


def _pick_clear_shots(pool: Pool) -> tuple[Evidence, Picked]:
    """Picks, looks at the picks, and picks again if something is in the way in one of them."""
    by_slots = pool.task.purpose is Purpose.TIME_SERIES or pool.task.station
    pick = _pick_series if by_slots else _pick_views
    earlier, seen = set(pool.previous), set[int]()
    while (evidence := gather(pool, seen)).eligible.any():
        facts = evidence.facts
        eligible = np.flatnonzero(evidence.eligible).tolist()
        positions = {facts.photos[at].id: at for at in eligible if facts.photos[at].id in earlier}
        previous = [positions[each] for each in pool.previous if each in positions]
        picked = pick(evidence, pool.task, previous)
        unseen = np.isin(np.arange(len(facts.photos)), picked[0])
        unseen[evidence.findings.looks.photos] = False
        flawed = np.flatnonzero(Looks.at(unseen, facts, pool).clearness < 1)
        if not len(flawed):
            return evidence, picked
        seen |= set(flawed.tolist())
    return evidence, ([], {}, [])


def _grouped(evidence: Evidence, doubted: list[int]) -> dict[int, int]:
    """For each photo that is in doubt together with others, the first of them."""
    subject = evidence.findings.subject
    groups = {at: subject.groups[at] for at in doubted if not subject.shows[at]}
    sizes, firsts = Counter(groups.values()), {groups[at]: at for at in reversed(groups)}
    return {at: firsts[group] for at, group in groups.items() if sizes[group] > 1}


def _pick_views(evidence: Evidence, task: TaskSpec, previous: list[int]) -> Picked:
    view_of, empty = evidence.facts.graph.view_of, evidence.cover
    pins = np.flatnonzero(evidence.facts.pinned).tolist()
    pinned_views = list(dict.fromkeys(view_of[pins].tolist()))
    earlier_views = view_of[previous].tolist()
    room = task.budget and max(task.budget - len(pins), 0)
    pinned = empty.copy()
    for view in pinned_views:
        pinned.add(view)

    if task.purpose is Purpose.MODEL_3D:
        merit = evidence.merit.copy()
        merit[earlier_views] *= THRESHOLDS.previous_bonus
        reach = task.budget and task.budget + CURVE_PAST_BUDGET
        ranking = views_for_a_model(evidence, merit, pinned_views, reach)
        ranking = [view for view in ranking if view not in pinned_views]
        views = ranking[:room]
    else:
        views = survey_views(evidence, pinned, room, earlier_views)
        ranking = views

    # A previous pick keeps its place as the photo of its view unless another is clearly better.
    faces = evidence.faces.copy()
    for at in previous:
        if (
            evidence.quality[at] * THRESHOLDS.previous_bonus
            >= evidence.quality[evidence.faces[view_of[at]]]
        ):
            faces[view_of[at]] = at
    picks = pins + faces[views].tolist()

    cover, curve = pinned, [pinned.share_seen] * len(pins)
    for view in views:
        cover.add(view)
        curve.append(cover.share_seen)
    redundant = reasons.why_passed_over(evidence, cover, picks)
    if task.purpose is Purpose.MODEL_3D:
        redundant = reasons.why_not_in_model(evidence, picks, ranking) | redundant
    for view in ranking[len(views) :]:
        cover.add(view)
        curve.append(cover.share_seen)
    if task.purpose is Purpose.SURVEY:
        curve += [
            cover.share_seen for _ in islice(greedily(cover, evidence.merit), CURVE_PAST_BUDGET)
        ]
    return picks, redundant, curve


def _pick_series(evidence: Evidence, task: TaskSpec, previous: list[int]) -> Picked:
    slots = best_of_each_slot(evidence, evidence.cover, previous, task)
    curve = [(filled + 1) / len(slots) for filled in range(len(slots))]
    picks = sorted(list(slots)[: task.budget], key=lambda at: not evidence.verified[at])
    return picks, reasons.why_not_best_in_slot(evidence, slots, task), curve
