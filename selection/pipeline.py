"""The three stages in order. Each stage function takes every photo of the task."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TYPE_CHECKING, Self

from selection.metadata.refusals import UnreadablePhoto
from selection.metadata.twins import colour_twins
from selection.methods import Choice, LeftOut, Pool
from selection.methods.catalogue import check_size, load_method
from selection.periods import period_of
from selection.photos import Cache, Decision, Photo
from selection.prefilter import Verdict, judge
from selection.progress import Progress, no_progress
from selection.results import (
    USABLE_OUTCOMES,
    Outcome,
    PhotoResult,
    Selection,
    StageReport,
    Viewpoints,
)
from selection.sectors import Placement, band_of, coverage, place
from selection.task import DEFAULT_METHOD, TaskError, TaskSpec

if TYPE_CHECKING:
    from selection.visual import VisualIndex


def select(
    photos: Sequence[Photo],
    task: TaskSpec,
    *,
    cache: Cache | None = None,
    previous: Sequence[str] = (),
    progress: Progress | None = None,
) -> Selection:
    """`previous` holds the last run's picks, which stay unless a change is clearly better."""
    from selection.visual import VisualIndex

    return Staged.of(photos, task).select(task, VisualIndex(cache), previous, progress)


@dataclass(frozen=True, slots=True)
class Staged:
    """Stages I and II, done once for any number of methods and budgets."""

    photos: Sequence[Photo]
    verdicts: Mapping[str, Verdict]
    viewpoints: Viewpoints
    seconds: tuple[float, float]

    @classmethod
    def of(cls, photos: Sequence[Photo], task: TaskSpec) -> Self:
        started = perf_counter()
        verdicts = run_prefilter(photos, task)
        filtered = perf_counter()
        viewpoints = run_viewpoints(photos, task, verdicts)
        return cls(photos, verdicts, viewpoints, (filtered - started, perf_counter() - filtered))

    def select(
        self,
        task: TaskSpec,
        index: "VisualIndex",
        previous: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> Selection:
        selection = run_visual(
            self.photos,
            task,
            self.verdicts,
            self.viewpoints,
            index,
            previous=previous,
            progress=progress,
        )
        *earlier, last = selection.stages
        timed = [
            replace(each, seconds=took) for each, took in zip(earlier, self.seconds, strict=True)
        ]
        return replace(selection, stages=[*timed, last])


def run_prefilter(photos: Sequence[Photo], task: TaskSpec) -> dict[str, Verdict]:
    return {photo.id: judge(photo.record, task).without(photo.waivers) for photo in photos}


def admitted(photos: Sequence[Photo], verdicts: Mapping[str, Verdict]) -> list[Photo]:
    """The photos that go on from Stage I, in order of content so that no stage sees names."""
    stopped = _all_stopped(photos, verdicts)
    return _by_content(photo for photo in photos if photo.id not in stopped)


def run_viewpoints(
    photos: Sequence[Photo], task: TaskSpec, verdicts: Mapping[str, Verdict]
) -> Viewpoints:
    from selection.viewpoints import cluster_viewpoints

    return cluster_viewpoints(admitted(photos, verdicts), task)


def run_visual(
    photos: Sequence[Photo],
    task: TaskSpec,
    verdicts: Mapping[str, Verdict],
    viewpoints: Viewpoints,
    index: "VisualIndex",
    *,
    previous: Sequence[str] = (),
    progress: Progress | None = None,
) -> Selection:
    """Stage III. The first two stages' reports hold their counts, and 0 seconds."""
    started = perf_counter()
    progress = progress or no_progress
    left_out = _all_stopped(photos, verdicts)
    passed = _by_content(each for each in photos if each.id not in left_out)
    check_size(task.method, len(passed))
    references = [
        each
        for each in photos
        if each.is_reference and not each.record.error and each.decision != Decision.EXCLUDE
    ]
    unreadable = index.load([*passed, *references], progress)
    for photo_id, cause in unreadable.items():
        left_out[photo_id] = LeftOut(Outcome.UNREADABLE, cause)

    undecided = [each for each in passed if each.id not in left_out and not each.decision]
    held, doubtful = _unknowns(undecided, task, verdicts)
    left_out |= held

    eligible = [_for_methods(photo) for photo in passed if photo.id not in left_out]
    references = [each for each in references if each.id not in unreadable]
    pool = Pool(eligible, task, viewpoints, index, previous, progress, doubtful, references)
    try:
        choice = _chosen(pool) if eligible else Choice([])
    except UnreadablePhoto:  # A photo's file and features were lost since it was last seen.
        if not index.load([*eligible, *references]):
            raise
        return run_visual(photos, task, verdicts, viewpoints, index, previous=previous)
    for photo_id in doubtful - choice.placed_by.keys():
        left_out[photo_id] = LeftOut(Outcome.NEEDS_REVIEW, verdicts[photo_id].reason)
    # An old picture often has no date. Excluding it, to clear Review, would lose the reference.
    for photo_id in {each.id for each in references} & (held.keys() | doubtful) & left_out.keys():
        reason = f"Used only as the reference. {verdicts[photo_id].reason}"
        left_out[photo_id] = LeftOut(Outcome.REJECTED, reason)

    picks = _within_budget(choice, eligible, task)
    results = _results(photos, task, viewpoints, choice, picks, left_out)
    stages = [
        StageReport("prefilter", len(photos), len(passed), 0),
        StageReport("viewpoints", len(passed), len(passed), 0),
        StageReport("visual", len(passed), len(picks), perf_counter() - started),
    ]
    usable = (
        (
            Placement(each.sector, each.band, not each.faces_target, each.other_sectors),
            not each.unverified,
        )
        for each in results
        if each.outcome in USABLE_OUTCOMES
    )
    rings = coverage(usable, task) if task.target else []
    curve, changes = list(choice.budget_curve), dict(choice.changes)
    return Selection(
        picks, results, stages, rings, viewpoints.silhouette, curve, changes, choice.structure
    )


def _chosen(pool: Pool) -> Choice:
    found = load_method(pool.task.method)(pool)
    choice = found if isinstance(found, Choice) else Choice(list(found or ()))
    ids = {photo.id for photo in pool.photos}
    for pick in choice.picks:
        if not isinstance(pick, str) or pick not in ids:
            problem = f"{pool.task.method} chose {pick!r:.60}, which is not the id of a photo"
            raise TaskError("method", f"{problem} in its pool")
    return choice


def _by_content(photos: Iterable[Photo]) -> list[Photo]:
    return sorted(photos, key=lambda photo: (photo.sha256, photo.id))


def _for_methods(photo: Photo) -> Photo:
    """Past Stage I only the picture is left to judge, so a method needs only `decision`."""
    if photo.is_confirmed and photo.decision in (None, Decision.ACCEPT):
        return replace(photo, decision=Decision.CONFIRM)
    return photo


def _all_stopped(photos: Sequence[Photo], verdicts: Mapping[str, Verdict]) -> dict[str, LeftOut]:
    stopped = {each.id: why for each in photos if (why := _stopped(each, verdicts[each.id]))}
    others = {each.id: each for each in photos if each.id not in stopped}
    for thermal, colour in colour_twins({key: each.record for key, each in others.items()}).items():
        if _for_methods(others[thermal]).decision not in (Decision.PIN, Decision.CONFIRM):
            reason = f"A thermal picture; {others[colour].record.file} is the same shot in colour"
            stopped[thermal] = LeftOut(Outcome.REJECTED, reason)
    return stopped


def _stopped(photo: Photo, verdict: Verdict) -> LeftOut | None:
    if photo.record.error:
        return LeftOut(Outcome.UNREADABLE, photo.record.error)
    if photo.decision == Decision.EXCLUDE:
        return LeftOut(Outcome.REJECTED, "Excluded by the requester")
    if photo.decision is None and verdict.failed:
        return LeftOut(Outcome.REJECTED, verdict.reason)
    return None


def _unknowns(
    photos: Sequence[Photo], task: TaskSpec, verdicts: Mapping[str, Verdict]
) -> tuple[dict[str, LeftOut], set[str]]:
    """The photos that need review, and those that a match may yet place."""
    held, doubtful = {}, set()
    for photo in photos:
        verdict = verdicts[photo.id]
        unknown = {each.check for each in verdict.unknown}
        if unknown == {"distance"} and task.method == DEFAULT_METHOD:
            doubtful.add(photo.id)
        elif unknown:
            held[photo.id] = LeftOut(Outcome.NEEDS_REVIEW, verdict.reason)
    return held, doubtful


def _within_budget(choice: Choice, eligible: Sequence[Photo], task: TaskSpec) -> list[str]:
    """Pins come first, and stay even when there are more of them than the budget."""
    pins = [photo.id for photo in eligible if photo.decision == Decision.PIN]
    ranked = list(dict.fromkeys([*pins, *choice.picks]))
    budget = None if choice.applies_own_budget else task.budget
    return ranked[: budget and max(budget, len(pins))]


def _results(
    photos: Sequence[Photo],
    task: TaskSpec,
    viewpoints: Viewpoints,
    choice: Choice,
    picks: Sequence[str],
    left_out: Mapping[str, LeftOut],
) -> list[PhotoResult]:
    by_id = {photo.id: photo for photo in photos}
    picked = set(picks)
    over_budget = LeftOut(Outcome.OVER_BUDGET, "Usable, but the selected photos add more")
    results = []
    for photo in photos:
        if photo.id in picked:
            pinned = photo.decision == Decision.PIN
            reason = choice.reasons.get(photo.id, "Selected")
            why = LeftOut(Outcome.SELECTED, "Pinned by the requester" if pinned else reason)
        else:
            why = left_out.get(photo.id) or choice.left_out.get(photo.id, over_budget)
            if why.replaced_by and why.replaced_by not in picked:
                why = over_budget
        stand_in = by_id[choice.placed_by.get(photo.id, photo.id)]
        spot = choice.placements.get(photo.id) or place(photo.record, task)
        if band_of(photo.record, task) is None:  # A match lends its side, but not its height.
            spot = Placement()
        note = "" if stand_in is photo else f". Placed by its match with {stand_in.record.file}"
        results.append(
            PhotoResult(
                photo.id,
                photo.record.file,
                why.outcome,
                why.reason + note,
                cluster=viewpoints.clusters.get(stand_in.id),
                sector=spot.sector,
                other_sectors=spot.also,
                band=spot.band,
                faces_target=not spot.points_away,
                unverified=photo.id in choice.unverified and photo.id not in left_out,
                replaced_by=why.replaced_by,
                placed_by=None if stand_in is photo else stand_in.id,
                period=period_of(photo.record, task),
                group=None if photo.id in left_out else choice.groups.get(photo.id),
            )
        )
    return results
