"""Verified matches between two photos, and what they say about the two views."""

from dataclasses import dataclass

import cv2
import numpy as np

from selection.visual.features import Features
from selection.visual.keypoints import Floats

GRID = 8
CELLS = GRID**2

# `shown[0]` is how surely the second photo shows each cell of the first, out of 255.
PAIR = np.dtype(
    [
        ("keys", "<u8", 2),
        ("strength", "<f4"),  # The share of points matched; 0 when nothing is verified.
        ("same_view", "?"),
        ("zoom", "<f4"),  # The log of how much larger things look in the second photo.
        ("shown", "u1", (2, CELLS)),
    ]
)

MIN_INLIERS = 14  # One pair of unrelated photos in 10,000 reaches 11.
RATIO = 0.87  # Looser than Lowe's 0.8, as the mutual, turn and geometry tests follow.
TURN_SPREAD_RAD = 0.45  # True matches all turn by about as much as the camera did.
TOLERANCE_PX = 1.5
FLAT_SHARE = 0.85  # When one homography explains this many matches, there is no parallax.
SAME_VIEW_STRENGTH = 0.36
SAME_VIEW_OVERLAP = 0.68  # A pan, or a drone over flat ground, has no parallax either.
SAME_THUMBNAIL_LEVELS = 2
MATCH_REACH = 1 / 12  # How far around it a match vouches for, as a share of the frame.
MATCH_WEIGHT = 0.16

_TURNS = np.arange(0, 2 * np.pi, np.pi / 16, dtype=np.float32)[:, None]
_CELL_CENTRES = (np.arange(GRID, dtype=np.float32) + 0.5) / GRID


@dataclass(frozen=True, slots=True)
class Matches:
    """(n, 4) x and y in the first photo, then in the second."""

    pixels: Floats
    fractions: Floats
    without_parallax: bool


def correspond(first: Features, second: Features) -> Matches:
    pixels, without_parallax = _verified(_alike(first, second))
    if len(pixels) < MIN_INLIERS:
        pixels = pixels[:0]
    sizes = np.array(first.size + second.size, np.float32)
    return Matches(pixels, (pixels + 0.5) / sizes, without_parallax)


def measure(first: Features, second: Features) -> tuple[object, ...]:
    """One row of `PAIR`."""
    keys = first.summary["key"], second.summary["key"]
    matches = correspond(first, second)
    if not len(matches.pixels):
        # Copies of a photo with too little texture to match are still copies.
        gap = cv2.absdiff(first.thumbnail, second.thumbnail).mean()
        plain = min(len(first.points), len(second.points)) < 3 * MIN_INLIERS
        same = plain and gap < SAME_THUMBNAIL_LEVELS
        return keys, same, same, 0, 255 * same
    strength = len(matches.pixels) / (len(first.points) * len(second.points)) ** 0.5
    spreads = matches.pixels.var(0).reshape(2, 2).sum(1) + 1
    near = np.exp(
        np.square(matches.fractions.T[:, None] - _CELL_CENTRES[:, None]) / (-2 * MATCH_REACH**2)
    )
    support = near[1::2] @ near[::2].transpose(0, 2, 1)
    shown = 255 * (1 - np.exp(-MATCH_WEIGHT * support.reshape(2, CELLS)))
    same_view = matches.without_parallax and strength >= SAME_VIEW_STRENGTH
    same_view = same_view and _overlap(matches.pixels, first.size, second.size) >= SAME_VIEW_OVERLAP
    return keys, strength, same_view, np.log(spreads[1] / spreads[0]) / 2, shown.astype(np.uint8)


def _overlap(pixels: Floats, *sizes: tuple[int, int]) -> float:
    """The smaller share of either frame that lies within the other, by an affine fit."""
    grid = np.stack(np.meshgrid(_CELL_CENTRES, _CELL_CENTRES), axis=-1).reshape(-1, 2)
    ends, shares = (pixels[:, :2], pixels[:, 2:]), []
    for side in (0, 1):
        here, there = ends[side], ends[1 - side]
        warp = np.linalg.lstsq(here - here.mean(0), there - there.mean(0))[0]
        landed = (grid * sizes[side] - here.mean(0)) @ warp + there.mean(0)
        shares.append(float(((landed >= 0) & (landed <= sizes[1 - side])).all(1).mean()))
    return min(shares)


def _alike(first: Features, second: Features) -> Floats:
    """Points that are each other's clear nearest neighbour, and that agree on the turn."""
    if min(len(first.points), len(second.points)) < MIN_INLIERS:
        return np.empty((0, 4), np.float32)
    scores = _unit(first) @ _unit(second).T
    rows = np.arange(len(scores))
    best = scores.argmax(1)
    top = scores[rows, best]
    mutual = top >= scores.max(0)[best]
    scores[rows, best] = 0
    rows = np.flatnonzero(mutual & (1 - top < RATIO**2 * (1 - scores.max(1))))
    turns = first.keypoints["angle"][rows] - second.keypoints["angle"][best[rows]]
    agree = np.cos(_TURNS - turns) > np.cos(TURN_SPREAD_RAD)
    rows = rows[agree[agree.sum(1).argmax()]]
    return np.hstack([first.points[rows], second.points[best[rows]]])


def _verified(pixels: Floats) -> tuple[Floats, bool]:
    """The matches that fit one homography or one epipolar geometry, and whether it is the first."""
    if len(pixels) < MIN_INLIERS:
        return pixels[:0], False
    here, there = pixels[:, :2].copy(), pixels[:, 2:].copy()
    _, mask = cv2.findHomography(here, there, cv2.USAC_FAST, TOLERANCE_PX, None, 50, 0.95)
    flat = pixels[:0] if mask is None else pixels[mask.ravel() > 0]
    if len(flat) >= FLAT_SHARE * len(pixels):
        return flat, True
    try:
        _, mask = cv2.findFundamentalMat(here, there, cv2.USAC_FAST, TOLERANCE_PX, 0.95, 100)
    except cv2.error:  # Degenerate matches, such as points on one line.
        return flat, False
    return flat if mask is None else max(flat, pixels[mask.ravel() > 0], key=len), False


def _unit(features: Features) -> Floats:
    descriptors = features.descriptors.astype(np.float32)
    descriptors /= np.sqrt(np.einsum("ij,ij->i", descriptors, descriptors))[:, None] + 1e-6
    return descriptors
