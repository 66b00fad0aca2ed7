"""Where a set for a 3D model needs one more photo: between its groups, and round the subject."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import dijkstra

from selection import geo
from selection.arrays import Flags, Floats, Indices
from selection.methods.triselect.evidence import Evidence
from selection.methods.triselect.standpoints import Standpoints
from selection.thresholds import THRESHOLDS
from selection.visual.signature import SIGNATURE_LENGTH

UNKNOWN_TURN_DEG = 90  # Between two views that have no match, place or likeness in common.

Ends = tuple[int, int]  # The views on either side of a gap.


def find_gaps(evidence: Evidence, groups: Indices, picks: Indices) -> list[Ends]:
    """Those round the subject, and then as few more as would join every group that counts."""
    usable = evidence.faces >= 0
    is_buildable = np.bincount(groups, usable)[groups] >= THRESHOLDS.group_views
    counts = usable & (is_buildable | np.isin(groups, groups[picks]))
    gaps, mended = list(_round_the_subject(evidence, groups, counts)), groups.copy()
    for first, second in gaps:
        mended[mended == mended[second]] = mended[first]
    return [*gaps, *_between_groups(evidence, mended, counts, picks[0])]


def _between_groups(
    evidence: Evidence, groups: Indices, counts: Flags, start: int
) -> Iterator[Ends]:
    """Prim's algorithm: always the narrowest gap from what is joined to a group that is not."""
    newest = np.flatnonzero(counts & (groups == groups[start]))
    waiting = np.flatnonzero(counts & (groups != groups[start]))
    nearest, least_deg = np.zeros(len(groups), np.intp), np.full(len(groups), np.inf)
    inner_deg = _from_the_rim_deg(evidence, groups, counts) if len(waiting) else np.empty(0)
    while len(waiting):
        widths_deg = _widths_deg(evidence, waiting, newest, inner_deg)
        nearer = widths_deg.min(1) < least_deg[waiting]
        nearest[waiting[nearer]] = newest[widths_deg.argmin(1)[nearer]]
        least_deg[waiting[nearer]] = widths_deg.min(1)[nearer]
        view = int(waiting[least_deg[waiting].argmin()])
        yield int(nearest[view]), view
        is_joined = groups[waiting] == groups[view]
        newest, waiting = waiting[is_joined], waiting[~is_joined]


def _widths_deg(evidence: Evidence, rows: Indices, columns: Indices, inner_deg: Floats) -> Floats:
    """(rows, columns): how far apart two views are, by their match, their places or their looks."""
    places, ends = about_the_subject(evidence.facts.graph.standpoints), (rows[:, None], columns)
    by_match = evidence.cover.objective.steps_deg[rows][:, columns].toarray()
    sides = places.sides()
    by_place = np.degrees(np.linalg.norm(sides[ends[0]] - sides[ends[1]], axis=-1))
    by_place += np.nan_to_num(places.turns_deg(*ends)) / 2
    by_likeness = UNKNOWN_TURN_DEG * (1 - likeness(evidence, rows, columns))
    unmatched = np.where(np.isnan(by_place), by_likeness, THRESHOLDS.open_arc_deg + by_place)
    inside_deg = np.isnan(by_place) * (inner_deg[ends[0]] + inner_deg[ends[1]])
    return np.asarray(np.where(by_match > 0, by_match, unmatched) + inside_deg)


def likeness(evidence: Evidence, rows: Indices, columns: Indices) -> Floats:
    """(rows, columns): the cosine between two views' signatures."""
    signatures = evidence.facts.summaries["signature"]
    first, second = (signatures[evidence.faces[end]] / SIGNATURE_LENGTH for end in (rows, columns))
    return np.asarray(first @ second.T)


def _from_the_rim_deg(evidence: Evidence, groups: Indices, among: Flags) -> Floats:
    """How far each view lies inside its group. A gap begins at one of a group's two ends."""
    graph = evidence.facts.graph
    within = evidence.kept_edges & (groups[graph.sources] == groups[graph.targets])
    steps_deg = evidence.cover.objective.steps_deg.multiply(graph.matrix(within * 1.0, within))
    views = np.flatnonzero(among)

    def reach(starts: Indices) -> Floats:
        return np.asarray(dijkstra(steps_deg, indices=starts, min_only=True))

    def furthest_of_each_group(distances: Floats) -> Indices:
        ranked = views[np.argsort(-distances[views], kind="stable")]
        return ranked[np.unique(groups[ranked], return_index=True)[1]]

    one_end = furthest_of_each_group(reach(furthest_of_each_group(np.zeros(graph.size))))
    return reach(np.append(one_end, furthest_of_each_group(reach(one_end))))


def about_the_subject(places: Standpoints) -> Standpoints:
    """Measured from the target or, with none, from where the lines of sight nearly meet."""
    if places.has_target:
        return places
    return replace(places, places_m=places.places_m - np.append(subject_offset_m(places), 0))


def subject_offset_m(places: Standpoints) -> Floats:
    """East and north. Parallel lines of sight meet nowhere, and leave the cameras' own middle."""
    aimed = places.placed & ~np.isnan(places.headings_deg)
    if places.has_target or not aimed.any():
        return np.zeros(2)
    angles = np.radians(places.headings_deg[aimed])
    rights = np.column_stack([np.cos(angles), -np.sin(angles)])
    across = (rights * places.places_m[aimed, :2]).sum(1)
    return np.asarray(np.linalg.lstsq(rights, across, THRESHOLDS.crossing_share)[0])


def _round_the_subject(evidence: Evidence, groups: Indices, counts: Flags) -> Iterator[Ends]:
    """The stretches with no photo that are wide or part two groups, if cameras face one spot.

    Half a turn or more is no gap: those sides are simply still missing.
    """
    graph = evidence.facts.graph
    places = about_the_subject(graph.standpoints)
    views = np.flatnonzero(counts & places.placed)
    bearings_deg = np.degrees(np.arctan2(*places.places_m[:, :2].T)) % 360
    misses_deg = geo.turn_deg(places.headings_deg[views], bearings_deg[views] + 180)
    misses_deg = misses_deg[~np.isnan(misses_deg)]
    facing = np.mean(misses_deg < THRESHOLDS.facing_deg) if len(misses_deg) else places.has_target
    if len(views) < THRESHOLDS.group_views or facing < THRESHOLDS.orbit_share:
        return
    views = views[np.argsort(bearings_deg[views])]
    following = np.roll(views, -1)
    arcs_deg = (bearings_deg[following] - bearings_deg[views]) % 360
    parts = groups[views] != groups[following]
    least_deg = np.where(parts, THRESHOLDS.parting_arc_deg, THRESHOLDS.open_arc_deg)
    is_wide = (arcs_deg >= least_deg) & (arcs_deg < THRESHOLDS.missing_arc_deg)
    # Close to the subject GPS opens arcs that are not there, and a good match across one shows it.
    strong = evidence.kept_edges & (graph.strengths >= THRESHOLDS.closing_strength)
    starts_deg = bearings_deg[graph.sources[strong]]
    spans_deg = (bearings_deg[graph.targets[strong]] - starts_deg) % 360
    for at in np.flatnonzero(is_wide):
        to_middle_deg = (bearings_deg[views[at]] + arcs_deg[at] / 2 - starts_deg) % 360
        if not ((to_middle_deg < spans_deg) & (spans_deg < 180)).any():
            yield int(views[at]), int(following[at])
