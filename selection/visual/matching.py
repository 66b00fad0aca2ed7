"""Verified matches between two photos, and what they say about the two views."""

from dataclasses import dataclass

import cv2
import numpy as np

from selection.arrays import Flags, Floats, Indices, Rows
from selection.thresholds import THRESHOLDS
from selection.visual.features import Features

GRID = 8
CELLS = GRID**2

PAIR = np.dtype(
    [
        ("key", "<u8", 2),
        ("strength", "<f4"),  # The share of points matched; 0 when nothing is verified.
        ("same_frame", "?"),  # Taken from one spot and framed alike, in whatever light.
        ("same_view", "?"),  # The same frame, and nothing in it differs.
        (
            "has_hole",
            "?",
            2,
        ),  # This photo has detail where the other should match it, and does not.
        ("stamped", "?"),  # Both carry one camera app's panel.
        ("roll_deg", "<f4"),  # How far the second photo is turned in its own plane, either way.
        ("zoom", "<f4"),  # The log of how much larger things look in the second photo.
        # `shown[0]` is how surely the second photo shows each cell of the first, out of 255.
        ("shown", "u1", (2, CELLS)),
    ]
)

_TURNS = np.arange(0, 2 * np.pi, np.pi / 16, dtype=np.float32)[:, None]
_CELL_CENTRES = (np.arange(GRID, dtype=np.float32) + 0.5) / GRID
_CELL_POINTS = np.stack(np.meshgrid(_CELL_CENTRES, _CELL_CENTRES), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class Matches:
    fractions: Floats  # (n, 4): x and y in the first picture, then in the second, from 0 to 1.
    without_parallax: bool
    stamped: bool


def correspond(first: Features, second: Features) -> Matches:
    sizes = np.array(first.size + second.size, np.float32)
    pixels = _alike(first, second)
    stamp = on_a_stamp(pixels / sizes)
    pixels, without_parallax = _verified(pixels[~stamp])
    if len(pixels) < THRESHOLDS.min_inliers:
        pixels = pixels[:0]
    return Matches((pixels + 0.5) / sizes, without_parallax, bool(stamp.any()))


def measure(first: Features, second: Features) -> np.void:
    """One row of `PAIR`."""
    matches = correspond(first, second)
    row: np.void = np.zeros(1, PAIR)[0]
    row["key"], row["stamped"] = (first.summary["key"], second.summary["key"]), matches.stamped
    if not len(matches.fractions):
        if _are_plain_copies(first, second):
            row["strength"], row["same_frame"], row["same_view"], row["shown"] = 1, True, True, 255
        return row
    ends = matches.fractions[:, :2], matches.fractions[:, 2:]
    row["strength"] = len(matches.fractions) / (len(first.points) * len(second.points)) ** 0.5
    pixels = matches.fractions * (first.size + second.size)
    here, there = (pixels - pixels.mean(0)).astype(np.float32).view(np.complex64).T
    row["zoom"] = np.log((there.var() + 1) / (here.var() + 1)) / 2
    row["roll_deg"] = abs(np.angle(np.vdot(here, there), deg=True))
    support = np.array([_density(each) for each in ends])
    row["shown"] = 255 * (1 - np.exp(-THRESHOLDS.match_weight * support))
    overlaps = []
    for side, photo in enumerate((first, second)):
        overlap, shared = _within_the_other(photo, ends[side], ends[1 - side])
        due = _density(shared) * len(ends[side]) / max(len(shared), 1)
        holes = (due >= THRESHOLDS.hole_expected) & (support[side] < THRESHOLDS.hole_rate * due)
        row["has_hole"][side] = holes.sum() >= THRESHOLDS.hole_cells
        overlaps.append(overlap)
    row["same_frame"] = matches.without_parallax and min(overlaps) >= THRESHOLDS.same_frame_overlap
    is_strong = row["strength"] >= THRESHOLDS.same_view_strength
    row["same_view"] = row["same_frame"] and is_strong and not row["has_hole"].any()
    return row


def _are_plain_copies(first: Features, second: Features) -> bool:
    """Copies of a photo with too little texture to match are still copies."""
    is_plain = min(len(first.points), len(second.points)) < 3 * THRESHOLDS.min_inliers
    gap = cv2.absdiff(first.thumbnail, second.thumbnail).mean()
    return bool(is_plain and gap < THRESHOLDS.same_thumbnail_levels)


def _density(fractions: Floats) -> Floats:
    """(CELLS,): how many of the (n, 2) points are near each cell."""
    gaps = fractions.T[:, None] - _CELL_CENTRES[:, None]
    across, down = np.exp(np.square(gaps) / (-2 * THRESHOLDS.match_reach**2))
    return np.asarray(down @ across.T).ravel()


def _within_the_other(photo: Features, here: Floats, there: Floats) -> tuple[float, Floats]:
    """The share of the photo that the other frame holds, and its points there; by an affine fit."""
    warp = np.linalg.lstsq(here - here.mean(0), there - there.mean(0))[0]
    points = np.vstack([_CELL_POINTS, photo.points / np.array(photo.size, np.float32)])
    inside = (np.abs((points - here.mean(0)) @ warp + there.mean(0) - 0.5) <= 0.5).all(1)
    return float(inside[:CELLS].mean()), points[CELLS:][inside[CELLS:]]


def _alike(first: Features, second: Features) -> Floats:
    """Points that are each other's clear nearest neighbour, and that agree on the turn."""
    if min(len(first.points), len(second.points)) < THRESHOLDS.min_inliers:
        return np.empty((0, 4), np.float32)
    here, there = clear_nearest(first.keypoints, second.keypoints, THRESHOLDS.ratio)
    turns = first.keypoints["angle"][here] - second.keypoints["angle"][there]
    agree = np.cos(_TURNS - turns) > np.cos(THRESHOLDS.turn_spread_rad)
    kept = agree[agree.sum(1).argmax()]
    return np.hstack([first.points[here[kept]], second.points[there[kept]]])


def clear_nearest(first: Rows, second: Rows, ratio: float) -> tuple[Indices, Indices]:
    """The positions of the keypoints that are each other's nearest, by Lowe's `ratio`."""
    scores = _unit(first) @ _unit(second).T
    rows = np.arange(len(scores))
    best = scores.argmax(1)
    top = scores[rows, best]
    mutual = top >= scores.max(0)[best]
    scores[rows, best] = 0
    rows = np.flatnonzero(mutual & (1 - top < ratio**2 * (1 - scores.max(1))))
    return rows, best[rows]


def on_a_stamp(fractions: Floats) -> Flags:
    """The matches near the top or bottom, if they keep their height and those between do not.

    A stamp is in one place in photos of anything, so its matches say nothing about the scene.
    Only the height counts, as a longer address pushes its lines sideways.
    """
    heights, drifts = fractions[:, 1], np.abs(fractions[:, 3] - fractions[:, 1])
    bands = heights < THRESHOLDS.stamp_band, heights > 1 - THRESHOLDS.stamp_band
    stamp = np.zeros(len(fractions), bool)

    def most_keep_height(part: Flags, drift: float) -> bool:
        return bool((drifts[part] < drift).sum() >= max(THRESHOLDS.stamp_matches, part.sum() / 2))

    if not most_keep_height(~(bands[0] | bands[1]), THRESHOLDS.level_drift):
        for band in bands:
            stamp |= band & most_keep_height(band, THRESHOLDS.stamp_drift)
    return stamp


def _verified(pixels: Floats) -> tuple[Floats, bool]:
    """The matches that fit one homography or one epipolar geometry, and whether it is the first."""
    if len(pixels) < THRESHOLDS.min_inliers:
        return pixels[:0], False
    here, there, tolerance_px = pixels[:, :2].copy(), pixels[:, 2:].copy(), THRESHOLDS.tolerance_px
    _, mask = cv2.findHomography(here, there, cv2.USAC_FAST, tolerance_px, None, 50, 0.95)
    flat = pixels[:0] if mask is None else pixels[mask.ravel() > 0]
    if len(flat) >= THRESHOLDS.flat_share * len(pixels):
        return flat, True
    try:
        _, mask = cv2.findFundamentalMat(here, there, cv2.USAC_FAST, tolerance_px, 0.95, 100)
    except cv2.error:  # Degenerate matches, such as points on one line.
        return flat, False
    return flat if mask is None else max(flat, pixels[mask.ravel() > 0], key=len), False


def _unit(keypoints: Rows) -> Floats:
    descriptors = keypoints["descriptor"].astype(np.float32)
    descriptors /= np.sqrt(np.einsum("ij,ij->i", descriptors, descriptors))[:, None] + 1e-6
    return descriptors
