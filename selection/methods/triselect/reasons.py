"""Why each photo was picked or left out, in plain words."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from selection.methods import LeftOut
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence
from selection.results import Outcome
from selection.side_names import seen_as
from selection.task import Purpose, TaskSpec
from selection.thresholds import THRESHOLDS

ADDS_LITTLE = "Adds little to {} and the other selected photos"


def why_picked(evidence: Evidence, picks: Sequence[int], task: TaskSpec) -> dict[int, str]:
    taken: Counter[object] = Counter()
    reasons = {}
    for at in picks:
        spot, period = evidence.facts.placements[at], evidence.facts.periods[at]
        taken[spot.band, spot.sector, period] += 1
        has_side = spot.sectors and not task.station
        side = f" {seen_as(spot.sectors, spot.band, task)}" if has_side else ""
        view = evidence.facts.graph.view_of[at]
        if (before := evidence.changes.earlier.get(view)) is not None:
            shows = "Shows" if evidence.changes.seen_twice[view] else "May show"
            reason = f"{shows} a change{side} since {evidence.facts.photos[before].record.file}"
        elif period:
            reason = f"The best photo{side} in its {task.period}"
        elif task.purpose is Purpose.MODEL_3D:
            reason = f"A view{side} for the 3D model"
        elif spot.sectors and taken[spot.band, spot.sector, period] == 1:
            reason = f"The best photo{side}"
        elif at == picks[0]:
            reason = "Shows the most of the subject"
        else:
            reason = f"Adds a view{side} that the photos before it lack"
        if not evidence.verified[at]:
            reason += ". Too few photos agree with it to confirm that it shows the subject"
        reasons[at] = reason
    return reasons


def why_passed_over(evidence: Evidence, cover: Cover, picks: Sequence[int]) -> dict[int, LeftOut]:
    """For the eligible photos that the picks make redundant; `cover` holds the picks' views."""
    view_of, objective = evidence.facts.graph.view_of, cover.objective
    pick_of = np.full(evidence.facts.graph.size, -1)
    pick_of[view_of[picks]] = picks
    links = np.flatnonzero(pick_of[objective.link_sources] >= 0)
    sources, targets = objective.link_sources[links], objective.link_targets[links]
    order = (objective.link_shown[links] * objective.weights[targets]).sum(1).argsort()
    # The last link into a view wins, and that is from the pick that shows most of it.
    nearest = dict(zip(targets[order].tolist(), sources[order].tolist(), strict=True))

    by_view: dict[int, LeftOut] = {}
    if by_look := objective.by_look:
        for pick in reversed(cover.views):
            why = _redundant(evidence, pick_of[pick], "Looks like the same view as {}")
            by_view |= dict.fromkeys(np.flatnonzero(by_look.repeats(pick)).tolist(), why)
    for view, source in nearest.items():
        if not evidence.merit[view]:
            by_view[view] = _redundant(evidence, pick_of[source], "{} is a clearer shot")
        elif cover.blocked[view]:
            by_view[view] = _redundant(evidence, pick_of[source], "Nearly the same view as {}")
        elif cover.novelty[view] < THRESHOLDS.survey_novelty:
            by_view[view] = _redundant(evidence, pick_of[source], ADDS_LITTLE)
    photos = np.flatnonzero(evidence.eligible)
    views = zip(photos.tolist(), view_of[photos].tolist(), strict=True)
    return {at: by_view[view] for at, view in views if view in by_view}


def why_not_in_model(
    evidence: Evidence, picks: Sequence[int], ranking: list[int]
) -> dict[int, LeftOut]:
    """For the eligible photos that no budget would bring into a 3D set."""
    graph = evidence.facts.graph
    pick_of = dict(zip(graph.view_of[picks].tolist(), picks, strict=True))
    edges = np.flatnonzero(evidence.kept_edges & np.isin(graph.sources, graph.view_of[picks]))
    edges = edges[np.argsort(graph.strengths[edges], kind="stable")]
    best_match = dict(
        zip(graph.targets[edges].tolist(), graph.sources[edges].tolist(), strict=True)
    )
    reasons = {}
    for at in np.flatnonzero(evidence.eligible & ~np.isin(graph.view_of, ranking)).tolist():
        if evidence.clearness[at] < THRESHOLDS.model_clearness:
            reasons[at] = LeftOut(Outcome.OVER_BUDGET, "Too hidden or too faint for a 3D model")
        elif (view := best_match.get(graph.view_of[at])) is not None:
            reasons[at] = _redundant(evidence, pick_of[view], ADDS_LITTLE)
        else:
            reasons[at] = LeftOut(Outcome.OVER_BUDGET, "Matches no photo of the 3D model's set")
    return reasons


def why_not_best_in_slot(
    evidence: Evidence, slots: Mapping[int, Sequence[int]], task: TaskSpec
) -> dict[int, LeftOut]:
    within = f" in the same {task.period}" if task.purpose is Purpose.TIME_SERIES else ""
    reason = f"{{}} shows {'the view' if task.station else 'this side'} better{within}"
    return {at: _redundant(evidence, best, reason) for best, rest in slots.items() for at in rest}


def _redundant(evidence: Evidence, pick: int, template: str) -> LeftOut:
    photo = evidence.facts.photos[pick]
    return LeftOut(Outcome.REDUNDANT, template.format(photo.record.file), photo.id)
