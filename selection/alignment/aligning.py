"""From photos' sketches to their places in one plane. A photo in doubt gets none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from selection.alignment.placing import Placement, find_hub, place
from selection.alignment.refining import Average, Refined
from selection.alignment.sketches import Sketch
from selection.arrays import Floats
from selection.threads import Threads

ROLLS_DEG = (25, -25, 90, -90, 180)  # A tilted camera, and a file that lost its orientation tag.
ROLLED_NEIGHBOURS = 2
SECOND_OPINION_NEIGHBOURS = 12
BRIDGES, BRIDGE_NEIGHBOURS = 8, 3
AGREEING_TILES = 16
AGREEING_SHARE = 0.2  # A photo taken from well to one side agrees only along the horizon.
# A row of like windows or a camera app's panel gives a few matches, and up to a fifth of the tiles.
TELLING_SPOTS, AGREEING_SHARE_ALONE = 15, 0.3
FINISHED_SHARE = 0.75  # No second pass would move it.


@dataclass(frozen=True, slots=True)
class _Found:
    spots: int
    refined: Refined

    @property
    def is_sure(self) -> bool:
        needed = AGREEING_SHARE if self.spots >= TELLING_SPOTS else AGREEING_SHARE_ALONE
        return self.refined.agreeing >= AGREEING_TILES and self.refined.share >= needed


def align(
    sketches: Sequence[Sketch], threads: Threads, reference: int | None = None
) -> dict[int, Floats]:
    """Each aligned photo's homography to one plane, by its position in `sketches`.

    The plane is that of the best-connected photo, so a poor `reference` spoils nothing. It only
    says which view is wanted, where the photos show several.
    """
    if not sketches:
        return {}
    hub = find_hub(sketches, threads)
    known = {hub: sketches[hub].centring}
    found = _find_all(sketches, known, threads)
    aligned = known | _sure(found)
    if reference is None or reference in aligned:
        return aligned
    # It shows this view, if from further aside. The others still line up with each other.
    if reference in found and found[reference].spots >= TELLING_SPOTS:
        return aligned | {reference: found[reference].refined.homography}
    return extend(sketches, {reference: sketches[reference].centring}, threads)


def extend(
    sketches: Sequence[Sketch], known: Mapping[int, Floats], threads: Threads
) -> dict[int, Floats]:
    """Adds the other photos to a plane in which the `known` ones already lie, and stay."""
    return {**known, **_sure(_find_all(sketches, known, threads))}


def _find_all(
    sketches: Sequence[Sketch], known: Mapping[int, Floats], threads: Threads
) -> dict[int, _Found]:
    placed = place(sketches, known, range(len(sketches)), threads)
    placed = dict(sorted(placed.items(), key=lambda each: -each[1].spots))
    firm = {at: each.homography for at, each in placed.items() if each.is_firm}
    found = _judged(placed, Average(sketches, {**known, **firm}), threads)

    # The refined photos make a sharper average, and better neighbours for the hard ones.
    ranked = dict(sorted(found.items(), key=lambda each: -each[1].refined.share))
    anchors = {**known, **_sure(ranked)}
    average = Average(sketches, anchors)

    def keep_the_better(placed: Mapping[int, Placement]) -> None:
        for at, other in _judged(placed, average, threads).items():
            if at not in found or other.refined.agreeing > found[at].refined.agreeing:
                found[at] = other

    unfinished = {
        at: Placement(each.refined.homography, each.spots)
        for at, each in found.items()
        if each.refined.share < FINISHED_SHARE
    }
    found |= _judged(unfinished, average, threads)
    doubted = [at for at, each in found.items() if not each.refined.is_settled]
    anchors = {at: each for at, each in anchors.items() if at not in doubted}
    keep_the_better(place(sketches, anchors, doubted, threads, [SECOND_OPINION_NEIGHBOURS]))

    for roll_deg in ROLLS_DEG:
        done = {*known, *_sure(found)}
        turned = [each if at in done else each.turned(roll_deg) for at, each in enumerate(sketches)]
        left = [at for at in range(len(sketches)) if at not in done]
        keep_the_better(place(turned, anchors, left, threads, [ROLLED_NEIGHBOURS]))
    return found | _bridged(sketches, known, found, threads)


def _bridged(
    sketches: Sequence[Sketch],
    known: Mapping[int, Floats],
    found: Mapping[int, _Found],
    threads: Threads,
) -> dict[int, _Found]:
    """Deep snow or a building site may leave little of the average. Such photos are judged by
    the aligned ones most like them, and then vouch for the next."""
    aligned, bridged = {**known, **_sure(found)}, dict[int, _Found]()
    may_go_on = any(each.spots >= TELLING_SPOTS and not each.is_sure for each in found.values())
    for _ in range(BRIDGES if may_go_on else 0):
        left = [at for at in range(len(sketches)) if at not in aligned]
        placed = place(sketches, aligned, left, threads, [BRIDGE_NEIGHBOURS])

        def judge(at: int, placed: Mapping[int, Placement] = placed) -> _Found:
            average = Average(sketches, {each: aligned[each] for each in placed[at].neighbours})
            return _Found(placed[at].spots, average.refine(at, placed[at].homography))

        firm = [at for at, each in placed.items() if each.is_firm]
        judged = zip(firm, list(threads.map(judge, firm)), strict=True)
        if not (sure := {at: each for at, each in judged if each.refined.is_settled}):
            break
        bridged |= sure
        aligned.update(_sure(sure))
    return bridged


def _judged(
    placed: Mapping[int, Placement], average: Average, threads: Threads
) -> dict[int, _Found]:
    def judge(at: int) -> _Found:
        return _Found(placed[at].spots, average.refine(at, placed[at].homography))

    return dict(zip(placed, threads.map(judge, list(placed)), strict=True))


def _sure(found: Mapping[int, _Found]) -> dict[int, Floats]:
    return {at: each.refined.homography for at, each in found.items() if each.is_sure}
