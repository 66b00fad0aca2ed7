"""What a set for a 3D model will build into: its groups, its gaps and the pairs to match."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from selection import geo
from selection.arrays import Indices
from selection.methods.triselect import gaps
from selection.methods.triselect.evidence import Evidence
from selection.methods.triselect.model_3d import firm_groups
from selection.sides import sides_of
from selection.structure import Gap, GapKind, Structure
from selection.task import TaskSpec
from selection.thresholds import THRESHOLDS


def structure_of(evidence: Evidence, picks: list[int], task: TaskSpec) -> Structure:
    facts, groups = evidence.facts, firm_groups(evidence)
    ids = [facts.photos[at].id for at in picks]
    views = facts.graph.view_of[picks]
    members: dict[int, list[str]] = {}
    for photo_id, view in zip(ids, views, strict=True):
        members.setdefault(groups[view], []).append(photo_id)
    found = [_gap(evidence, groups, ends) for ends in gaps.find_gaps(evidence, groups, views)]
    return Structure(
        groups=sorted(members.values(), key=len, reverse=True),
        gaps=[gap for gap in found if _is_wanted(gap, task)],
        pairs=[(ids[first], ids[second]) for first, second in _pairs(evidence, views)],
    )


def _is_wanted(gap: Gap, task: TaskSpec) -> bool:
    """The way round may stay open past a side that is not needed, such as a party wall."""
    if gap.kind is not GapKind.OPEN or gap.heading_deg is None or not task.not_needed:
        return True
    return sides_of(task).at((gap.heading_deg + 180) % 360).sector not in task.not_needed


def _gap(evidence: Evidence, groups: Indices, views: gaps.Ends) -> Gap:
    """Its spot is halfway between the photos: round the subject if both face it, else straight."""
    facts, ends = evidence.facts, list(views)
    first, second = (facts.photos[at] for at in evidence.faces[ends])
    kind = GapKind.OPEN
    if groups[ends[0]] != groups[ends[1]]:
        kind = GapKind.WEAK if evidence.cover.objective.steps_deg[views] else GapKind.SPLIT
    between = first.id, second.id
    places = gaps.about_the_subject(facts.graph.standpoints)
    if not places.placed[ends].all():
        return Gap(kind, between)
    spots = places.places_m[ends, :2] @ (1j, 1)  # So that an angle is a bearing.
    sights = np.exp(1j * np.radians(places.headings_deg[ends]))
    sights = np.where(np.isnan(sights), -spots, sights)
    faces_subject = np.abs(np.angle(-spots * sights.conj(), deg=True)) < THRESHOLDS.facing_deg
    if faces_subject.all():
        middle = np.abs(spots).mean() * np.exp(1j * np.angle(np.exp(1j * np.angle(spots)).sum()))
        sight = -middle
    else:
        middle, sight = spots.mean(), np.exp(1j * np.angle(sights)).sum()
    anchor = int(facts.standpoints.placed.argmax())  # Any photo whose place is known both ways.
    offset_m = (
        gaps.subject_offset_m(facts.graph.standpoints) - facts.standpoints.places_m[anchor, :2]
    )
    step, start = middle + offset_m @ (1j, 1), facts.photos[anchor].record.position
    assert start is not None
    lat, lon = geo.destination(start, float(np.angle(step, deg=True)), float(abs(step)))
    return Gap(kind, between, lat, lon, round(float(np.angle(sight, deg=True))) % 360)


def _pairs(evidence: Evidence, views: Indices) -> list[tuple[int, int]]:
    """Each pick with its nearest along the matches, and with a few more that only look alike."""
    places, pairs = evidence.facts.graph.standpoints, set[tuple[int, int]]()
    for at, view in enumerate(views):
        one = np.array([view])
        apart_deg = dijkstra(
            evidence.cover.objective.steps_deg, indices=view, limit=THRESHOLDS.pair_reach_deg
        )[views]
        apart_deg[at] = np.inf
        nearest = np.argsort(apart_deg, kind="stable")[: THRESHOLDS.pairs_by_match]
        nearest = nearest[np.isfinite(apart_deg[nearest])]
        # Twin walls look alike, and matching them would fold the model.
        others = np.setdiff1d(np.flatnonzero(~places.on_other_sides(one, views)), [at, *nearest])
        likest = others[np.argsort(-gaps.likeness(evidence, one, views[others])[0], kind="stable")]
        wanted = [*nearest, *likest][: len(nearest) + THRESHOLDS.pairs_by_likeness]
        pairs |= {(min(at, int(other)), max(at, int(other))) for other in wanted}
    return sorted(pairs)
