"""How well a camera shows a wall. Places are metres east and north, on any one plane.

Rays are cast across the part of the wall that is in the frame. Each ray that no blocker cuts
counts by how squarely it meets the wall, and

    shown = max(share of the wall that the rays see, share of half the frame that they fill)

so a close-up of a long wall shows it, as a whole view from afar does.
"""

from collections.abc import Iterable

import numpy as np
import shapely

from selection.arrays import Flags, Floats

USUAL_FOV_DEG = 60.0
SHOWS = 0.5  # A whole wall scores this when it is seen from 67° off square.
GRAZING_DEG = 80  # From farther round, nothing on a wall can be made out.
RAYS = 5
RAY_TESTS_AT_ONCE = 500_000


def edges_of(footprints: Iterable[shapely.Geometry]) -> Floats:
    """(k, 2, 2): the start and the end of every edge."""
    rings = shapely.get_rings(shapely.get_parts(np.array(list(footprints), dtype=object)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    edges: Floats = np.stack([corners[:-1], corners[1:]], axis=1)[ring[:-1] == ring[1:]]
    return edges


def shown(
    walls: Floats, eyes: Floats, headings_deg: Floats, fov_deg: float, blockers: Floats
) -> Floats:
    """(m, n), from 0 to 1, for m `eyes` and (n, 2, 2) `walls` with the outside on their left.

    A camera whose heading is NaN is taken to face each wall in turn.
    """
    to_start, to_end = (walls[None, :, end] - eyes[:, None] for end in (0, 1))
    span = (_bearings(to_start) - _bearings(to_end)) % (2 * np.pi)  # Under π from the outside.
    middle = _bearings(to_end) + span / 2
    turn = (np.radians(headings_deg)[:, None] - middle + np.pi) % (2 * np.pi) - np.pi
    turn, half_frame = np.nan_to_num(turn), np.radians(fov_deg) / 2
    left, right = np.maximum(-span / 2, turn - half_frame), np.minimum(span / 2, turn + half_frame)
    eye, wall = in_frame = np.nonzero((span < np.pi - 1e-6) & (left < right))

    along = walls[wall, 1] - walls[wall, 0]
    lengths_m = np.hypot(*along.T)
    square_m = abs(_cross(along, to_start[in_frame]) / lengths_m)[:, None]
    fences = np.linspace((middle + left)[in_frame], (middle + right)[in_frame], RAYS + 1, axis=1)
    rays = (fences[:, 1:] + fences[:, :-1]) / 2
    inward = _bearings(along)[:, None] + np.pi / 2
    facing, grazing = np.cos(rays - inward), np.cos(np.radians(GRAZING_DEG))
    weights = np.sqrt(np.clip((facing - grazing) / (1 - grazing), 0, 1))
    reaches = np.stack([np.sin(rays), np.cos(rays)], axis=-1) * (square_m / facing)[..., None]
    is_cut = _cut(np.repeat(eyes[eye], RAYS, axis=0), reaches.reshape(-1, 2), blockers)
    weights[is_cut.reshape(-1, RAYS)] = 0

    of_wall = (weights * square_m * np.diff(np.tan(fences - inward))).sum(1) / lengths_m
    of_frame = (weights * np.diff(fences)).sum(1) / np.maximum(half_frame, (right - left)[in_frame])
    scores = np.zeros(span.shape)
    scores[in_frame] = np.maximum(of_wall, of_frame)
    return scores


def _bearings(offsets: Floats) -> Floats:
    return np.asarray(np.arctan2(offsets[..., 0], offsets[..., 1]))


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _cut(starts: Floats, reaches: Floats, blockers: Floats) -> Flags:
    """Whether each ray crosses a blocker on its way. Ending on one does not count."""
    is_cut = np.zeros(len(starts), bool)
    if not len(starts):
        return is_cut
    ends = np.vstack([starts, starts + reaches])
    apart = (blockers.max(1) < ends.min(0)) | (blockers.min(1) > ends.max(0))
    blockers = blockers[~apart.any(1)]
    at_once = max(1, RAY_TESTS_AT_ONCE // len(starts))
    for first in range(0, len(blockers), at_once):
        some = blockers[first : first + at_once]
        along, offsets = some[:, 1] - some[:, 0], some[:, 0] - starts[:, None]
        slant = _cross(reaches[:, None], along)
        slant[slant == 0] = np.nan
        on_ray, on_edge = _cross(offsets, along) / slant, _cross(offsets, reaches[:, None]) / slant
        is_cut |= ((on_ray > 0) & (on_ray < 0.99) & (on_edge >= 0) & (on_edge <= 1)).any(1)
    return is_cut
