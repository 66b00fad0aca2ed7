"""Later photos that show the subject changed.

Matches that surround a hole raise the question, and the model's patch tokens answer it. A subject
that is wholly gone leaves only its surroundings to match, and is looked for apart.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from selection.arrays import Flags, Floats, Indices
from selection.methods import Pool
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.graph import MatchGraph
from selection.methods.triselect.patches import Comparison
from selection.photos import Photo
from selection.thresholds import THRESHOLDS
from selection.visual import model

MOST_LOSSES = 6  # Views that are checked for a subject that is gone; the latest come first.
NEAREST_VIEWS = 16
DEGREES_PER_METRE = 4  # A turn of this much changes a photo about as much as a step.


@dataclass(frozen=True, slots=True)
class Changes:
    earlier: dict[int, int]  # For each changed view, a photo of the same part before the change.
    numbers: Indices  # For each view. Changed views that match each other show one change.
    seen_twice: Flags  # For each view. What only one photo shows may be a parked van.
    across: Flags  # The edges between a changed view and an older one, which it is no copy of.


def find_changes(facts: Facts, faces: Indices, pool: Pool, sound_faces: Indices) -> Changes:
    """`faces` holds the best photo of each view that shows the subject, and -1 for the others.

    `sound_faces` also has those of views that seem to show something else, as a ruin may.
    """
    graph, older, newer = facts.graph, facts.graph.sources, facts.graph.targets
    first_s, last_s = np.full(graph.size, np.inf), np.full(graph.size, -np.inf)
    np.fmin.at(first_s, graph.view_of, facts.taken_s)
    np.fmax.at(last_s, graph.view_of, facts.taken_s)
    is_dated = np.isfinite(first_s) & (faces >= 0) & (model.session() is not None)
    comparable = is_dated[older] & is_dated[newer] & ~graph.lookalike
    comparable &= graph.strengths >= THRESHOLDS.change_strength

    earlier = {}
    for edges in _suspects(graph, comparable, first_s, last_s):
        photos = [facts.photos[at] for at in faces[[newer[edges[0]], *older[edges]]]]
        if _shows_in_all(photos, Comparison.damaged, pool):
            earlier[int(newer[edges[0]])] = int(faces[older[edges[0]]])
    later = np.where(faces >= 0, faces, sound_faces)
    is_sound = np.isfinite(first_s) & (later >= 0)
    if is_dated.any():
        later[list(earlier)] = -1
        earlier |= _losses(facts, faces, later, (first_s, last_s), pool)
    is_changed = np.isin(np.arange(graph.size), list(earlier))
    # A view that shows all that a changed one does, and is no older, shows the change too.
    agrees = is_sound[newer] & ~graph.lookalike
    agrees &= (graph.strengths >= THRESHOLDS.hole_strength) & ~graph.has_hole
    for edge in np.flatnonzero(agrees & is_changed[older] & (first_s[newer] >= first_s[older])):
        earlier.setdefault(int(newer[edge]), earlier[int(older[edge])])
    is_changed[list(earlier)] = True
    numbers = graph.components(is_changed[older] & is_changed[newer])
    seen_twice = is_changed & (np.bincount(numbers[graph.view_of])[numbers] > 1)
    forwards = is_changed[newer] & ~is_changed[older] & (first_s[older] < first_s[newer])
    return Changes(earlier, numbers, seen_twice, forwards | forwards[graph.opposites])


def _suspects(
    graph: MatchGraph, comparable: Flags, first_s: Floats, last_s: Floats
) -> Iterator[Indices]:
    """For each view that may show a change, its strongest edges from older views.

    Its best match among those has a hole, or is from another day and too weak to show one.
    """
    older, newer = graph.sources, graph.targets
    is_telling = graph.strengths >= THRESHOLDS.hole_strength
    whole = comparable & is_telling & ~graph.has_hole
    # What a still later photo shows whole again was only passing.
    whole_until_s = last_s.copy()
    np.maximum.at(whole_until_s, older[whole], last_s[newer[whole]])
    edges = np.flatnonzero(comparable & (first_s[newer] > last_s[older] + THRESHOLDS.later_s))
    edges = edges[np.argsort(-graph.strengths[edges], kind="stable")]
    best = edges[np.unique(newer[edges], return_index=True)[1]]
    is_another_day = first_s[newer[best]] - last_s[older[best]] > THRESHOLDS.another_day_s
    best = best[graph.has_hole[best] | (is_another_day & ~is_telling[best])]
    best = best[first_s[newer[best]] > whole_until_s[older[best]]]
    best = best[np.lexsort((-first_s[newer[best]], ~graph.has_hole[best]))]
    for view in newer[best[: THRESHOLDS.most_suspects]]:
        yield edges[newer[edges] == view][: THRESHOLDS.earlier_views]


def _shows_in_all(photos: Sequence[Photo], part: Callable[[Comparison], Flags], pool: Pool) -> bool:
    """Whether the first photo has such a part against all the others."""
    comparisons = (Comparison.of(photos[0], earlier, pool) for earlier in photos[1:])
    return all(part(each).any() for each in accumulate(comparisons, Comparison.or_like))


def _losses(
    facts: Facts, faces: Indices, later_faces: Indices, times_s: tuple[Floats, Floats], pool: Pool
) -> Iterator[tuple[int, int]]:
    """Each view in which the subject is gone, with a photo of it before.

    Such a photo is so unlike the older ones that the graph may not have tried them, so it is
    matched with those taken nearest to it.
    """
    graph, (first_s, last_s) = facts.graph, times_s
    older, newer = graph.sources, graph.targets
    is_later = first_s[newer] > last_s[older] + THRESHOLDS.later_s
    is_whole = is_later & (graph.strengths >= THRESHOLDS.hole_strength) & ~graph.has_hole
    is_suspect = (later_faces >= 0) & np.isfinite(first_s)
    is_suspect &= first_s > last_s[faces >= 0].min(initial=np.inf) + THRESHOLDS.another_day_s
    is_suspect[newer[is_whole]] = False
    suspects = np.flatnonzero(is_suspect)
    for view in suspects[np.argsort(-first_s[suspects], kind="stable")][:MOST_LOSSES].tolist():
        before = np.flatnonzero((faces >= 0) & (last_s + THRESHOLDS.another_day_s < first_s[view]))
        before = before[np.isfinite(last_s[before])]
        here = np.full_like(before, view)
        steps = graph.standpoints.gaps_m(here, before)
        steps += np.nan_to_num(graph.standpoints.turns_deg(here, before)) / DEGREES_PER_METRE
        nearest = before[np.lexsort((-last_s[before], steps))][:NEAREST_VIEWS]
        linked = np.intersect1d(before, older[newer == view])
        others = np.union1d(nearest, linked)
        others = faces[
            others[~graph.standpoints.on_other_sides(np.full_like(others, view), others)]
        ]
        pairs = np.sort(np.column_stack([np.full_like(others, later_faces[view]), others]))
        strengths = pool.index.match(facts.photos, pairs)["strength"]
        if not strengths.any():
            continue
        best = np.argsort(-strengths, kind="stable")[: THRESHOLDS.earlier_views]
        best = others[best[strengths[best] >= strengths.max() / 2]]
        if _shows_in_all(
            [facts.photos[at] for at in (later_faces[view], *best)], Comparison.lost, pool
        ):
            yield view, int(best[0])
