"""Stands a model upright, and lays it on the map by its photos' GPS."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from selection import geo
from selection.arrays import Floats

MIN_FIXES = 3
MIN_SPREAD_M = 5  # Fixes closer together than their error give neither scale nor north.
STRAY_FIX_M = 20
CLEARLY_BETTER_M = 2
UPSIDE_DOWN = np.array([[1], [-1], [-1]])
# Weights beside that of holding the camera level from side to side.
SAME_HEIGHT_WEIGHT, LEVEL_AIM_WEIGHT = 0.3, 0.02


@dataclass(frozen=True, slots=True)
class Placing:
    """A model's point p lies at `scale * rotation @ p + shift`: east, north and up."""

    origin: geo.Point | None
    scale: float
    rotation: Floats
    shift: Floats


def place(eyes: Floats, turns: Floats, fixes: Sequence[geo.Point | None]) -> Placing:
    """`eyes` is (n, 3). `turns` is (n, 3, 3): each camera's right, down and forward."""
    middle = eyes.mean(0)
    offsets = eyes - middle
    level = _levelling(offsets, turns)
    upright = Placing(None, 1, level, -level @ middle)
    known = [at for at, fix in enumerate(fixes) if fix]
    if len(known) < MIN_FIXES:
        return upright
    points = np.array([fixes[at] for at in known])
    origin = geo.centre(points)
    on_map = geo.east_north(origin, points)
    if np.median(np.linalg.norm(on_map, axis=1)) < MIN_SPREAD_M:
        return upright

    # Photos that lie on their sides mislead the levelling. The cameras' own plane then fits better.
    flat = _with_last_axis_up(offsets)
    best, least_m = upright, np.inf
    for rotation in (level, flat, flat * UPSIDE_DOWN):
        from_above = offsets[known] @ rotation[:2].T
        fit, _ = cv2.estimateAffinePartial2D(from_above, on_map, ransacReprojThreshold=STRAY_FIX_M)
        if fit is None:
            continue
        misses_m = np.linalg.norm(from_above @ fit[:, :2].T + fit[:, 2] - on_map, axis=1)
        if (miss_m := np.minimum(misses_m, STRAY_FIX_M).mean()) < least_m - CLEARLY_BETTER_M:
            scale, to_north = float(np.hypot(*fit[:, 0])), np.eye(3)
            to_north[:2, :2] = fit[:, :2] / scale
            shift = np.append(fit[:, 2], 0) - scale * to_north @ rotation @ middle
            best, least_m = Placing(origin, scale, to_north @ rotation, shift), miss_m
    return best


def _levelling(offsets: Floats, turns: Floats) -> Floats:
    """The rotation whose last row is up. A phone's altitude is too poor to say which way that is.

    Up is square to every camera's right. Where all those are parallel, as along a wall or a
    flight line, it also helps that cameras stand at much the same height, and aim level.
    """
    rights, downs, forwards = turns.transpose(1, 0, 2)
    steps = offsets / np.sqrt(np.square(offsets).sum(1).mean())
    level = _with_last_axis_up(
        np.vstack([rights, SAME_HEIGHT_WEIGHT**0.5 * steps, LEVEL_AIM_WEIGHT**0.5 * forwards])
    )
    looks_up = (downs + forwards).sum(0) @ level[2] > 0
    return level * UPSIDE_DOWN if looks_up else level


def _with_last_axis_up(directions: Floats) -> Floats:
    """The rotation that lays (n, 3) directions as flat as they go, one way up or the other."""
    east, _, up = np.linalg.svd(directions, full_matrices=False)[2]
    return np.array([east, np.cross(up, east), up])
