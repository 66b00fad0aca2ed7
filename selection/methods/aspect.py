"""Our reading of SmartPhoto: greedy coverage of the bearings around the target, from metadata."""

from dataclasses import replace

import numpy as np

from selection import geo
from selection.methods import Choice, LeftOut, Pool
from selection.methods.shared import replaced
from selection.records import PhotoRecord
from selection.results import Outcome
from selection.sectors import place
from selection.task import TaskSpec

ASPECTS_DEG = np.arange(360) + 0.5


def choose(pool: Pool) -> Choice:
    task = _with_target(pool)
    left_out, photos, bearings = {}, [], []
    for photo in pool.photos:
        bearing = _bearing_deg(photo.record, task, trusted=photo.decision is not None)
        if isinstance(bearing, LeftOut):
            left_out[photo.id] = bearing
        else:
            photos.append(photo)
            bearings.append(round(bearing) % 360)
    if not photos:
        return Choice([], left_out)

    # Photos at one whole degree cover the same arc, so the search never has over 360 candidates.
    distinct, firsts = np.unique(bearings, return_index=True)
    arcs = (
        np.abs((ASPECTS_DEG - distinct[:, None] + 180) % 360 - 180) <= task.angle_interval_deg / 2
    )
    uncovered = np.ones(360, dtype=bool)
    chosen: list[int] = []
    reasons = {}
    while len(chosen) != task.budget and (gains := (arcs & uncovered).sum(axis=1)).any():
        best = int(gains.argmax())
        chosen.append(int(firsts[best]))
        reasons[photos[chosen[-1]].id] = f"Covers {gains[best]}° more of the bearings"
        uncovered &= ~arcs[best]

    adds_nothing = set(distinct[~(arcs & uncovered).any(axis=1)].tolist())
    for photo, degrees in zip(photos, bearings, strict=True):
        if degrees in adds_nothing and photo.id not in reasons:
            nearest = min(chosen, key=lambda pick: geo.turn_deg(bearings[pick], degrees))
            left_out[photo.id] = replaced(photos[nearest], "Its bearings are covered, chiefly by")
    return Choice(list(reasons), left_out, reasons)


def _with_target(pool: Pool) -> TaskSpec:
    points = [photo.record.position for photo in pool.photos if photo.record.position]
    if pool.task.target or not points:
        return pool.task
    lat, lon = geo.centre(points)
    return replace(pool.task, lat=lat, lon=lon)


def _bearing_deg(record: PhotoRecord, task: TaskSpec, *, trusted: bool) -> float | LeftOut:
    """From the target to the camera, or why the photo covers no bearing."""
    if task.target is None or record.position is None:
        if record.heading_deg is None:
            return LeftOut(Outcome.NEEDS_REVIEW, "This method needs a position or a heading")
        return record.heading_deg + 180
    spot = place(record, task)
    if spot.sector is None and not trusted:
        return LeftOut(Outcome.REDUNDANT, "Shows no one side, so it covers no bearing")
    if spot.points_away and not trusted:
        return LeftOut(Outcome.OFF_TOPIC, "Points away from the target")
    return geo.bearing_and_distance(task.target, record.position)[0]
