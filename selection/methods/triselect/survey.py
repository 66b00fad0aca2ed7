"""The default purpose: the few views that show most of the subject."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from selection.methods.triselect.cover import Cover
from selection.methods.triselect.evidence import Evidence
from selection.methods.triselect.standpoints import Numbers

NEW_ENOUGH = 0.58  # The share of a view that must be unseen for it to add something new.
SWAP_ROUNDS = 4
SWAP_WORK = 100_000  # Picks times views, over all rounds. Past this, swaps gain next to nothing.
RESTART_WORK = 5000  # Picks times views, over all restarts: a few hundredths of a second.
SWAP_MARGIN = 0.1  # Of an average pick's worth: what it takes to unseat a previous pick.
RESHUFFLE_MARGIN = 0.03  # Of the whole subject: what it takes to drop the previous selection.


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
    pinned: Cover, merit: Numbers, room: int | None, previous: Sequence[int]
) -> list[int]:
    """The views to add to the pinned ones, best first: `room` of them, or all that are new."""
    if room is None:
        return _all_that_is_new(pinned, merit, previous)
    size = len(pinned.views) + room
    best = _searched(pinned, merit, size)
    if previous:
        kept = _improved(pinned, merit, size, previous, SWAP_MARGIN / max(size, 1))
        if kept.value + RESHUFFLE_MARGIN >= best.value:
            best = kept
    return list(greedily(pinned.copy(), merit * np.isin(np.arange(len(merit)), best.views)))


def greedily(cover: Cover, merit: Numbers) -> Iterator[int]:
    """Adds the view of greatest gain to `cover`, again and again."""
    while (view := cover.best_addition(merit)) is not None:
        cover.add(view)
        yield view


def _all_that_is_new(pinned: Cover, merit: Numbers, previous: Sequence[int]) -> list[int]:
    cover = pinned.copy()

    def is_new(novelty: float) -> Numbers:
        return np.asarray((cover.novelty >= novelty) | cover.reaches_new_side)

    for earlier in previous:
        if merit[earlier] and not cover.blocked[earlier] and is_new(NEW_ENOUGH / 2)[earlier]:
            cover.add(earlier)
    while (view := cover.best_addition(merit * is_new(NEW_ENOUGH))) is not None:
        cover.add(view)
    return cover.views[len(pinned.views) :]


def _searched(pinned: Cover, merit: Numbers, size: int) -> Cover:
    """Swaps stall where two picks must move at once, so each pick in turn is barred for a while."""
    best = _improved(pinned, merit, size, [])
    has_choice = 0 < 3 * size < len(merit)
    restarts = RESTART_WORK // (size * len(merit)) if has_choice else 0
    for view in best.views[len(pinned.views) :][:restarts]:
        without = _improved(pinned, merit * (np.arange(len(merit)) != view), size, best.views)
        best = max(best, _improved(pinned, merit, size, without.views), key=lambda it: it.value)
    return best


def _improved(
    pinned: Cover, merit: Numbers, size: int, first: Sequence[int], margin: float = 0
) -> Cover:
    """Starts from `first`, fills up to `size` views, then swaps while that gains over `margin`."""
    cover = pinned.copy()
    for view in first:
        if len(cover.views) < size and merit[view] and not cover.blocked[view]:
            cover.add(view)
    list(islice(greedily(cover, merit), size - len(cover.views)))
    for _ in range(min(SWAP_ROUNDS, SWAP_WORK // max(size * len(merit), 1))):
        before = cover.views[len(pinned.views) :]
        for view in before:
            cover.remove(view)
            other = cover.best_addition(merit)
            gains = cover.gains * merit
            cover.add(other if other is not None and gains[other] > gains[view] + margin else view)
        if set(before) <= set(cover.views):
            break
    return cover
