"""Small pieces that several of the published methods and baselines use."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from selection import geo
from selection.arrays import Floats
from selection.methods import LeftOut, Pool
from selection.photos import Photo
from selection.progress import counted
from selection.results import Outcome

Item = TypeVar("Item")
Result = TypeVar("Result")

COLOUR_LEVELS = 4


def map_with_progress(
    pool: Pool, label: str, work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    return list(counted(pool.index.threads.map(work, items), label, len(items), pool.progress))


def once_for(pool: Pool, setting: float, work: Callable[[], Result]) -> Result:
    """For work that only the photos and one setting decide, so a sweep of others repeats none."""
    photos = [(each.sha256, pool.viewpoints.clusters.get(each.id)) for each in pool.photos]
    known: dict[float, Result] = pool.index.memos[pool.task.method].get(photos, dict)
    if setting not in known:
        known[setting] = work()
    return known[setting]


def in_turn(queues: Iterable[Sequence[int]]) -> list[int]:
    """The first of each queue, then the second of each, and so on."""
    return [item for turn in zip_longest(*queues) for item in turn if item is not None]


def replaced(pick: Photo, words: str) -> LeftOut:
    return LeftOut(Outcome.REDUNDANT, f"{words} {pick.record.file}", pick.id)


def offsets_m(pool: Pool) -> Floats:
    """(n, 2) metres east and north of the target, else of the photos' centre; NaN when unknown."""
    points = np.array([photo.record.position or (np.nan, np.nan) for photo in pool.photos], float)
    placed = ~np.isnan(points[:, 0])
    if placed.any():
        origin = pool.task.target or geo.centre(points[placed])
        points[placed] = geo.east_north(origin, points[placed])
    return points


def bearings_deg(offsets: Floats) -> Floats:
    return np.degrees(np.arctan2(offsets[:, 0], offsets[:, 1])) % 360


def colour_signatures(pool: Pool) -> Floats:
    """(n, 64) square roots of RGB histograms."""
    thumbnails = np.array([pool.index.features(photo).thumbnail for photo in pool.photos])
    levels = thumbnails.reshape(len(thumbnails), -1, 3) // (256 // COLOUR_LEVELS)
    bins = levels @ COLOUR_LEVELS ** np.arange(3)
    counts = np.array([np.bincount(row, minlength=COLOUR_LEVELS**3) for row in bins])
    signatures: Floats = np.sqrt(counts / bins.shape[1])
    return signatures


def colour_distances(signatures: Floats, signature: Floats) -> Floats:
    """Hellinger distances: 0 for the same colours, 1 for none in common."""
    distances: Floats = np.sqrt(np.maximum(1 - signatures @ signature, 0))
    return distances
