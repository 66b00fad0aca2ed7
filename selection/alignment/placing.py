"""Places photos in one plane by their keypoints, each through the placed photos most like it.

A winter photo may share only a few points with any one other. Those of many neighbours are
pooled in the plane, where the right ones agree.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from selection.alignment import geometry
from selection.alignment.sketches import Sketch
from selection.arrays import Floats
from selection.threads import Threads
from selection.visual.matching import clear_nearest, on_a_stamp

RATIO = 0.92
REACH = 0.012  # Of the plane, in which a photo is about 1 wide: how far a right match may miss.
MOST_PARALLAX = 0.15  # How far the ground may lie from where the horizon would put it.
SPOT = 0.04  # Matches closer together than this are one piece of evidence.
FIRM_SPOTS = 30  # Enough to stop looking, and to place other photos by.
FEWEST_SPOTS = 7  # Enough for `refining` to judge.
NEIGHBOURS = (1, 2, 4, 6, 8)  # More for each round, for the photos that are still not firm.
MOST_ANCHORS = 300  # Neighbours come from no more than this many, so that cost stays linear.
HUB_CANDIDATES = 6


@dataclass(frozen=True, slots=True)
class Placement:
    homography: Floats
    spots: int  # How many separate places in the photo match.
    neighbours: tuple[int, ...] = ()  # The placed photos that it was matched with.

    @property
    def is_firm(self) -> bool:
        return self.spots >= FIRM_SPOTS


def find_hub(sketches: Sequence[Sketch], threads: Threads) -> int:
    """Of the most typical photos, the one that matches the others best."""
    signatures = np.array([each.signature for each in sketches], np.float32)
    typical = np.argsort(-signatures @ signatures.mean(0), kind="stable")[:HUB_CANDIDATES].tolist()
    pairs = list(combinations(typical, 2))

    def spots(pair: tuple[int, int]) -> int:
        first, second = (sketches[at] for at in pair)
        found = _fit(first, _matches(first, second, second.centring))
        return found.spots if found else 0

    scores = dict.fromkeys(typical, 0.0)
    for pair, count in zip(pairs, threads.map(spots, pairs), strict=True):
        for at in pair:
            scores[at] += count**0.5  # So that two copies of one photo do not outvote the rest.
    return int(max(scores, key=scores.__getitem__))


def place(
    sketches: Sequence[Sketch],
    known: Mapping[int, Floats],
    waiting: Sequence[int],
    threads: Threads,
    rounds: Sequence[int] = NEIGHBOURS,
) -> dict[int, Placement]:
    """For those of `waiting` that find a place beside the `known` ones."""
    anchors, placed = dict(known), dict[int, Placement]()
    tried: dict[int, set[int]] = defaultdict(set)
    pooled: dict[int, list[Floats]] = defaultdict(list)
    for count in rounds if known else ():
        waiting = [at for at in waiting if at not in anchors]
        among = list(anchors)[:: len(anchors) // MOST_ANCHORS + 1]
        signatures = np.array([sketches[at].signature for at in among], np.float32)

        def attempt(
            at: int, count: int = count, among: list[int] = among, signatures: Floats = signatures
        ) -> Placement | None:
            ranked = (among[each] for each in np.argsort(-signatures @ sketches[at].signature))
            others = [each for each in ranked if each not in tried[at]][:count]
            if not others:
                return None
            tried[at].update(others)
            pooled[at] += [_matches(sketches[at], sketches[each], anchors[each]) for each in others]
            return _fit(sketches[at], np.vstack(pooled[at]))

        for at, found in zip(waiting, list(threads.map(attempt, waiting)), strict=True):
            if found:
                placed[at] = replace(found, neighbours=tuple(sorted(tried[at])))
                if found.is_firm:
                    anchors[at] = found.homography
    return placed


def _matches(photo: Sketch, other: Sketch, other_to_plane: Floats) -> Floats:
    """(n, 4): x and y in the centred photo, then in the plane."""
    if not len(photo.keypoints) or not len(other.keypoints):
        return np.empty((0, 4))
    ours, theirs = clear_nearest(photo.keypoints, other.keypoints, RATIO)
    ends = np.hstack([photo.fractions[ours], other.fractions[theirs]])
    # Most far matches are wrong, and would make a still camera's scene look as if it moved.
    near = np.flatnonzero(np.abs(ends[:, :2] - ends[:, 2:]).max(1) < MOST_PARALLAX)
    ends = np.delete(ends, near[on_a_stamp(ends[near])], axis=0)
    here = geometry.moved(photo.centring, ends[:, :2])
    return np.hstack([here, geometry.moved(other_to_plane, ends[:, 2:])])


def _fit(photo: Sketch, matches: Floats) -> Placement | None:
    """A turn and zoom is found among far more wrong matches, but a step aside needs the full
    homography, or the horizon would fit and the ground would not. So both are tried."""
    if len(matches) < FEWEST_SPOTS:
        return None
    here, there = matches[:, :2].copy(), matches[:, 2:].copy()
    turn, _ = cv2.estimateAffinePartial2D(
        here, there, ransacReprojThreshold=1.5 * REACH, maxIters=1000, refineIters=0
    )
    if turn is None:
        return None
    start = np.vstack([turn, (0, 0, 1)])
    near = geometry.misses(start, here, there) < MOST_PARALLAX
    starts = [start]
    if near.sum() >= FEWEST_SPOTS:
        starts.append(
            cv2.findHomography(here[near], there[near], cv2.USAC_FAST, REACH / 2, None, 500)[0]
        )
    found = (_settled(photo, matches[near], each) for each in starts if each is not None)
    return max(filter(None, found), key=lambda each: each.spots, default=None)


def _settled(photo: Sketch, matches: Floats, start: Floats) -> Placement | None:
    here, there = matches[:, :2], matches[:, 2:]
    reaches = [REACH * each for each in (1.5, 1, 0.7, 0.5)]
    bent = geometry.fitted_robustly(start, here, there, np.eye(2)[None], reaches)
    right = matches[geometry.misses(bent, here, there) < REACH * 0.7]
    cells = np.floor(right / SPOT) @ [[1, 0], [1000, 0], [0, 1], [0, 1000]]
    spots = min(len(np.unique(each)) for each in cells.T)
    homography = bent @ photo.centring
    if spots < FEWEST_SPOTS or not geometry.is_plausible(homography, photo.size):
        return None
    return Placement(homography, spots)
