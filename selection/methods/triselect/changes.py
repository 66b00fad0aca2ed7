"""Later photos that show the subject changed.

Matches that surround a hole raise the question, and the model's patch tokens answer it: they
stay alike in other light, and know a passer-by from a fallen wall.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import label

from selection.arrays import Flags, Floats, Indices, Rows
from selection.methods import Pool
from selection.methods.triselect.facts import Facts
from selection.methods.triselect.graph import MatchGraph
from selection.photos import Photo
from selection.thresholds import THRESHOLDS
from selection.visual import model
from selection.visual.look import PATCH_LENGTH, PATCHES
from selection.visual.matching import correspond

_CENTRES = (np.arange(PATCHES, dtype=np.float32) + 0.5) / PATCHES
_PATCH_POINTS = np.stack(np.meshgrid(_CENTRES, _CENTRES), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class Changes:
    earlier: dict[int, int]  # For each changed view, a photo of the same part before the change.
    numbers: Indices  # For each view. Changed views that match each other show one change.
    seen_twice: Flags  # For each view. What only one photo shows may be a parked van.
    across: Flags  # The edges between a changed view and an older one, which it is no copy of.


def find_changes(facts: Facts, faces: Indices, pool: Pool) -> Changes:
    """`faces` holds the best photo of each view that shows the subject, and -1 for the others."""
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
        if _shows_a_change(photos, pool):
            earlier[int(newer[edges[0]])] = int(faces[older[edges[0]]])
    is_changed = np.isin(np.arange(graph.size), list(earlier))
    # A view that shows all that a changed one does, and is no older, shows the change too.
    agrees = comparable & (graph.strengths >= THRESHOLDS.hole_strength) & ~graph.has_hole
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


def changed_parts(later: Photo, earlier: Photo, pool: Pool) -> Flags:
    """(PATCHES, PATCHES): what to outline in a photo that is known to show a change."""
    likeness, telling = _compared(later, earlier, pool)
    parts, sizes = _unlike_parts(likeness, telling)
    return (parts > 0) & (sizes[parts] >= min(sizes.max(), THRESHOLDS.changed_patches))


def _shows_a_change(photos: Sequence[Photo], pool: Pool) -> bool:
    """Whether one joined part of the first photo is unlike that place in all the others."""
    likeness, telling = np.full(PATCHES**2, -1.0), np.zeros(PATCHES**2, bool)
    for earlier in photos[1:]:
        found, told = _compared(photos[0], earlier, pool)
        likeness, telling = np.maximum(likeness, found), telling | told
        if _unlike_parts(likeness, telling)[1].max() < THRESHOLDS.changed_patches:
            return False
    return True


def _unlike_parts(likeness: Floats, telling: Flags) -> tuple[Indices, Indices]:
    """The number of each patch's joined part, from 1, and the size of each part."""
    parts = label((telling & (likeness < THRESHOLDS.changed_likeness)).reshape(PATCHES, PATCHES))[0]
    return parts, np.bincount(parts[parts > 0], minlength=1)


def _compared(later: Photo, earlier: Photo, pool: Pool) -> tuple[Floats, Flags]:
    looks = pool.index.looks([later, earlier], pool.progress)
    matches = correspond(pool.index.features(later), pool.index.features(earlier))
    return _compare_patches(looks, matches.fractions)


def _compare_patches(looks: Rows, matches: Floats) -> tuple[Floats, Flags]:
    """For each patch of the first look: its likeness in the second, and if matches surround it.

    The likeness is -1 where the second does not reach, or something is in the way in either.
    """
    warp = cv2.findHomography(matches[:, :2], matches[:, 2:])[0] if len(matches) else None
    if warp is None:
        return np.full(PATCHES**2, -1.0), np.zeros(PATCHES**2, bool)
    landed = cv2.perspectiveTransform(_PATCH_POINTS[None], warp)[0]
    # Parallax moves things a little, so each patch is compared with those round its landing.
    near = np.abs(landed[:, None] - _PATCH_POINTS).max(2) <= THRESHOLDS.change_reach / PATCHES
    now, then = looks["patches"].reshape(2, PATCHES**2, -1) / PATCH_LENGTH
    likeness = (now @ then.T - THRESHOLDS.moved_cost * ~near).max(1)
    in_the_way = (looks["person"] + looks["cover"]).reshape(2, -1) > THRESHOLDS.patch_chance
    comparable = (np.abs(landed - 0.5) <= 0.5).all(1) & ~in_the_way[0] & ~(near @ in_the_way[1])
    hull = cv2.convexHull(matches[:, :2].astype(np.float32))
    inside = [cv2.pointPolygonTest(hull, point, False) >= 0 for point in _PATCH_POINTS.tolist()]
    return np.where(comparable, likeness, -1), comparable & inside
