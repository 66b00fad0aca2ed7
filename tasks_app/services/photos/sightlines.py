"""Which of some footprints and lines a photo shows, though its position and heading are rough.

Rays are cast from places where the camera may really have stood. For each such eye e and heading h,

    weight(e, h) = P(fix | e) * P(compass | h) * P(someone at e aims along h)

and a shape's score is the sum of the weights under which it is in the frame. Nobody stands inside
a building, and people aim at the middle of something that is in plain view. In a narrow street,
that corrects much of a GPS error.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from selection.arrays import Floats
from selection.geo import turn_deg
from selection.plane import Plane
from selection.shapes import Shape

EYES, MOST_EYES, RAYS = 150, 36, 72  # Most eyes are indoors, and cast no rays.
MOST_EDGES = 300  # The nearest. Those beyond are nearly all hidden.
FARTHEST_EYE = 3.0  # In GPS errors.
COMPASS_ERROR_DEG = 17
WILD_COMPASS = 0.002  # Beside steel, a compass may point anywhere.
RULED_OUT = 0.0025  # An eye and a heading that are, together, this unlikely.
TOO_CLOSE_M, USUAL_DISTANCE_M = 5.0, 25.0
PLAIN_VIEW_DEG = 15  # A narrower glimpse is seldom the subject.
AIM_ERROR_DEG, AIM_SHARE = 4, 0.1  # The aim strays by this, plus this share of the subject's width.
WELL_SHOWN = 0.15  # A shape counts in full once it fills this share of the frame.
AIMED_BONUS = 0.15  # Of two that are both shown, the one that was aimed at is meant.
GROUNDS_APPEAL = 0.05  # On a site, a photo of no building in particular is of its grounds.

_ORDER = np.arange(EYES)
# A sunflower's seeds lie evenly over a disc. Closer together near the fix, they waste fewer rays.
_RADII = FARTHEST_EYE * ((_ORDER + 0.5) / EYES) ** 0.65
_TURNS = _ORDER * math.pi * (3 - math.sqrt(5))
_EYES = _RADII[:, None] * np.column_stack([np.sin(_TURNS), np.cos(_TURNS)])
_EYE_WEIGHTS = np.exp(-(_RADII**2) / 2) * _RADII * np.gradient(_RADII)
# Each eye's rays start a little farther round, so that a small, far house is hit by some.
_HEADINGS_DEG = (np.arange(RAYS) + (_ORDER[:, None] * 0.618) % 1 - 0.5) * 360 / RAYS


@dataclass(frozen=True)
class Outline:
    """`edges` is (k, 2, 2), with latitude first. A building hides things. A site or a line
    does not.
    """

    edges: Floats
    is_footprint: bool
    is_site: bool

    @classmethod
    def of(cls, shape: Shape, *, is_site: bool) -> "Outline":
        paths = [np.array(part[0])[:, ::-1] for part in shape.parts]
        edges = np.concatenate([np.stack([path[:-1], path[1:]], axis=1) for path in paths])
        return cls(edges, shape.is_footprint, is_site)


@dataclass(frozen=True)
class Sighting:
    """For each shape: its score, and whether the camera can have been aimed at it."""

    scores: Floats
    is_possible: NDArray[np.bool_]


class Street:
    """Shapes in metres east and north of a camera's fix."""

    def __init__(self, plane: Plane, outlines: Sequence[Outline]) -> None:
        corners = np.concatenate([each.edges for each in outlines])
        self._edges = np.stack(plane.xy(corners[..., 0], corners[..., 1]), axis=-1)
        counts = [len(each.edges) for each in outlines]
        self._owners = np.repeat(np.arange(len(outlines)), counts)
        self._firsts = np.cumsum([0, *counts[:-1]])
        self._is_footprint = np.array([each.is_footprint for each in outlines])
        self.is_site = np.array([each.is_site for each in outlines])
        self._hides = self._is_footprint & ~self.is_site

    def nearest_points(self, point: Floats) -> Floats:
        """(n, 2): where each shape comes nearest to `point`, which is itself if it is inside."""
        on_edges = self._on_edges(point)
        order = np.lexsort((np.hypot(*(on_edges - point).T), self._owners))
        return np.where(self._holds(point[None])[0, :, None], point, on_edges[order[self._firsts]])

    def hides(self, points: Floats) -> NDArray[np.bool_]:
        """Whether a footprint, other than one that holds an end, lies across the way to each."""
        starts, spans = self._edges[:, 0], self._edges[:, 1] - self._edges[:, 0]
        along = _hits(starts, spans, points[:, 0, None], points[:, 1, None])
        crosses = np.logical_or.reduceat(along < 1, self._firsts, axis=1) & self._hides
        is_between = crosses & ~self._holds(points) & ~self._holds(np.zeros((1, 2)))
        return np.asarray(is_between.any(axis=1))

    def look(
        self, error_m: float, heading_deg: float | None, fov_deg: float, *, is_aerial: bool
    ) -> Sighting:
        eyes, eye_weights = self._plausible_eyes(error_m, is_aerial=is_aerial)
        headings_deg = _HEADINGS_DEG[: len(eyes)]
        distances_m = self._cast(eyes, headings_deg)
        if is_aerial or self.is_site.any():  # Nobody aims at the rim of a roof or a site below.
            is_below = self._holds(eyes) & (self.is_site | is_aerial)
            distances_m[np.broadcast_to(is_below[:, None], distances_m.shape)] = np.inf
        blocked_m = np.where(self._hides, distances_m, np.inf).min(axis=2, keepdims=True)
        is_seen = (distances_m <= blocked_m) & np.isfinite(distances_m)
        compass = _compass(headings_deg, heading_deg)
        aims = _aims(np.where(is_seen, distances_m, 0), headings_deg)
        weights = (eye_weights[:, None] * compass)[..., None] * aims
        shares = _frame(fov_deg) @ is_seen.astype(np.float32)
        scores = np.einsum("er,ern->n", weights.sum(axis=2), np.minimum(shares / WELL_SHOWN, 1))
        scores += AIMED_BONUS * weights.sum(axis=(0, 1))
        if self.is_site.any():
            is_on_site = self._holds(eyes) & self.is_site
            scores += GROUNDS_APPEAL * (eye_weights * compass.mean(axis=1)) @ is_on_site
        chances = np.exp(-((eyes / error_m) ** 2).sum(axis=1, keepdims=True) / 2) * compass
        return Sighting(scores, is_seen[chances > RULED_OUT].any(axis=0))

    def _plausible_eyes(self, error_m: float, *, is_aerial: bool) -> tuple[Floats, Floats]:
        """Those outdoors, with their weights. With none, the photo was taken inside."""
        eyes = error_m * _EYES
        is_outdoors = ~(self._holds(eyes) & self._hides).any(axis=1) | is_aerial
        at = np.flatnonzero(is_outdoors) if is_outdoors.any() else _ORDER[:1]
        at = at[np.linspace(0, len(at) - 1, min(len(at), MOST_EYES)).round().astype(int)]
        return eyes[at], _EYE_WEIGHTS[at]

    def _cast(self, eyes: Floats, headings_deg: Floats) -> Floats:
        """(eyes, rays, shapes): how far along each ray it first meets each shape."""
        near = np.sort(np.hypot(*self._on_edges(np.zeros(2)).T).argsort()[:MOST_EDGES])
        edges, angles = self._edges[near].astype(np.float32), np.radians(headings_deg)
        starts = (edges[:, 0] - eyes[:, None, None]).astype(np.float32)
        east, north = (each(angles).astype(np.float32)[..., None] for each in (np.sin, np.cos))
        along = _hits(starts, edges[:, 1] - edges[:, 0], east, north)
        owners, firsts = np.unique(self._owners[near], return_index=True)
        distances_m = np.full((*angles.shape, len(self._hides)), np.inf, dtype=np.float32)
        distances_m[..., owners] = np.minimum.reduceat(along, firsts, axis=2)
        return distances_m

    def _on_edges(self, point: Floats) -> Floats:
        starts, spans = self._edges[:, 0], self._edges[:, 1] - self._edges[:, 0]
        along = ((point - starts) * spans).sum(axis=1) / (spans**2).sum(axis=1)
        return np.asarray(starts + along.clip(0, 1)[:, None] * spans)

    def _holds(self, points: Floats) -> NDArray[np.bool_]:
        """(points, shapes). A ray from inside a ring crosses it an odd number of times."""
        starts, spans = self._edges[:, 0] - points[:, None], self._edges[:, 1] - self._edges[:, 0]
        crosses = np.isfinite(_hits(starts, spans, np.array(0.8), np.array(0.6)))
        is_odd = np.logical_xor.reduceat(crosses, self._firsts, axis=1)
        return np.asarray(is_odd & self._is_footprint)


def _hits(starts: Floats, spans: Floats, east: Floats, north: Floats) -> Floats:
    """How many steps of (east, north) from the origin reach each edge. Infinity for a miss."""
    x, y, dx, dy = starts[..., 0], starts[..., 1], spans[..., 0], spans[..., 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        across = east * dy - north * dx
        steps, on_edge = (x * dy - y * dx) / across, (x * north - y * east) / across
    return np.where((steps > 0) & (on_edge >= 0) & (on_edge < 1), steps, np.inf)


def _aims(seen_m: Floats, headings_deg: Floats) -> Floats:
    """(eyes, rays, shapes): how likely someone is to pick each shape, and to aim along each ray.

    `seen_m` is how far each ray goes to each shape, and 0 if it does not see it.
    """
    angles = np.radians(headings_deg, dtype=np.float32)
    ways = np.stack([np.sin(angles), np.cos(angles)], axis=1)
    counts = (seen_m > 0).sum(axis=1, keepdims=True, dtype=np.float32)
    rays = np.maximum(counts, 1)
    distances_m = np.maximum(seen_m.sum(axis=1, keepdims=True) / rays, 0.1)
    widths_deg = counts * 360 / RAYS
    appeal = 1 / (1 + (TOO_CLOSE_M / distances_m) ** 3 + (distances_m / USUAL_DISTANCE_M) ** 2)
    appeal *= np.minimum(widths_deg / PLAIN_VIEW_DEG, 1) ** 2
    middles = ways @ seen_m
    middles /= np.maximum(np.hypot(middles[:, :1], middles[:, 1:]), 1e-6)
    # A bell curve round the middle of what is seen of the shape, wider for a wider one.
    spread = np.radians(AIM_ERROR_DEG + AIM_SHARE * widths_deg)
    bells = np.exp(np.maximum((ways.swapaxes(1, 2) @ middles - 1) / spread**2, -30))
    return np.asarray(appeal * bells / bells.sum(axis=1, keepdims=True))


def _compass(headings_deg: Floats, reading_deg: float | None) -> Floats:
    if reading_deg is None:
        return np.ones_like(headings_deg)
    astray = turn_deg(headings_deg, np.asarray(reading_deg)) / COMPASS_ERROR_DEG
    return np.asarray(np.exp(-(astray**2) / 2) + WILD_COMPASS)


def _frame(fov_deg: float) -> Floats:
    """(rays, rays): the share that each ray has of the frame that is centred on another."""
    angles_deg = np.arange(RAYS) * 360.0 / RAYS
    is_in = turn_deg(angles_deg[:, None], angles_deg[None]) <= fov_deg / 2
    return np.asarray(is_in / is_in.sum(axis=1), dtype=np.float32)
