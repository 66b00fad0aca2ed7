"""The default purpose: the few views that show most of the subject."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from selection.arrays import Flags, Floats
from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence
from selection.thresholds import THRESHOLDS


def survey_views(
    evidence: Evidence, pinned: Cover, room: int | None, previous: Sequence[int]
) -> list[int]:
    """Verified views first. An unverified one of a covered side gets only what room is left."""
    views = best_views(pinned, evidence.merit * ~evidence.in_reserve, room, previous)
    if len(views) != room and evidence.in_reserve.any():
        cover = pinned.copy()
        for view in views:
            cover.add(view)
        left = room and room - len(views)
        views += best_views(cover, evidence.merit * evidence.in_reserve, left, previous)
    return sorted(views, key=lambda view: bool(evidence.unverified[view]))


def best_views(
    pinned: Cover, merit: Floats, room: int | None, previous: Sequence[int]
) -> list[int]:
    """The views to add to the pinned ones, best first: `room` of them, or all that are new."""
    if room is None:
        return _all_that_is_new(pinned, merit, previous)
    size = len(pinned.views) + room
    best = _searched(pinned, merit, size)
    if previous:
        kept = _improved(pinned, merit, size, previous, THRESHOLDS.swap_margin / max(size, 1))
        if kept.value + THRESHOLDS.reshuffle_margin >= best.value:
            best = kept
    return list(greedily(pinned.copy(), merit * np.isin(np.arange(len(merit)), best.views)))


def greedily(cover: Cover, merit: Floats) -> Iterator[int]:
    """Adds the view of greatest gain to `cover`, again and again."""
    while (view := cover.best_addition(merit)) is not None:
        cover.add(view)
        yield view


def _all_that_is_new(pinned: Cover, merit: Floats, previous: Sequence[int]) -> list[int]:
    cover, by_look = pinned.copy(), pinned.objective.by_look
    repeated = np.zeros(len(merit), bool)

    def note_repeats(view: int) -> None:
        if by_look:
            repeated[by_look.repeats(view)] = True

    def is_new(novelty: float) -> Flags:
        return np.asarray(((cover.novelty >= novelty) & ~repeated) | cover.reaches_new_side)

    for view in pinned.views:
        note_repeats(view)
    for view in previous:
        if merit[view] and not cover.blocked[view] and is_new(THRESHOLDS.survey_novelty / 2)[view]:
            cover.add(view)
            note_repeats(view)
    while (best := cover.best_addition(merit * is_new(THRESHOLDS.survey_novelty))) is not None:
        cover.add(best)
        note_repeats(best)
    return cover.views[len(pinned.views) :]


def _searched(pinned: Cover, merit: Floats, size: int) -> Cover:
    """Swaps stall where two picks must move at once, so each pick in turn is barred for a while."""
    best = _improved(pinned, merit, size, [])
    has_choice = 0 < 3 * size < len(merit)
    restarts = THRESHOLDS.restart_work // (size * len(merit)) if has_choice else 0
    for view in best.views[len(pinned.views) :][:restarts]:
        without = _improved(pinned, merit * (np.arange(len(merit)) != view), size, best.views)
        best = max(best, _improved(pinned, merit, size, without.views), key=lambda it: it.value)
    return best


def _improved(
    pinned: Cover, merit: Floats, size: int, first: Sequence[int], margin: float = 0
) -> Cover:
    """Starts from `first`, fills up to `size` views, then swaps while that gains over `margin`."""
    cover = pinned.copy()
    for view in first:
        if len(cover.views) < size and merit[view] and not cover.blocked[view]:
            cover.add(view)
    list(islice(greedily(cover, merit), size - len(cover.views)))
    for _ in range(min(THRESHOLDS.swap_rounds, THRESHOLDS.swap_work // max(size * len(merit), 1))):
        before = cover.views[len(pinned.views) :]
        for view in before:
            cover.remove(view)
            other = cover.best_addition(merit)
            gains = cover.gains * merit
            cover.add(other if other is not None and gains[other] > gains[view] + margin else view)
        if set(before) <= set(cover.views):
            break
    return cover
