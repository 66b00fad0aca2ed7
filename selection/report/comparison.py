"""Several methods on the same photos, sharing the work that they have in common."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from selection.methods import load_method
from selection.photos import Photo
from selection.pipeline import admitted, run_prefilter, run_viewpoints, run_visual
from selection.progress import Progress, no_progress
from selection.report.run import Run
from selection.task import TaskError, TaskSpec
from selection.visual import VisualIndex


def compare_methods(
    photos: Sequence[Photo],
    task: TaskSpec,
    methods: Sequence[str],
    *,
    reading_seconds: float = 0,
    progress: Progress = no_progress,
) -> tuple[list[Run], dict[str, str]]:
    """Each method's run, and the reason for each that refused. No stored feature is used.

    Shared work counts in every run's seconds. With no budget, the number that the first method
    picks is the others' budget, so that they are compared like for like.
    """
    index = VisualIndex()
    started = perf_counter()
    verdicts = run_prefilter(photos, task)
    filtered = perf_counter()
    viewpoints = run_viewpoints(photos, task, verdicts)
    clustered = perf_counter()
    index.load(admitted(photos, verdicts), progress)
    shared = filtered - started, clustered - filtered, perf_counter() - clustered

    runs, refused = [], {}
    for method in methods:
        load_method(method)
        try:
            task = replace(task, method=method)
            selection = run_visual(
                photos, task, verdicts, viewpoints, index, progress=_named(method, progress)
            )
        except TaskError as error:
            refused[method] = error.problem
            continue
        stages = [
            replace(stage, seconds=stage.seconds + seconds)
            for stage, seconds in zip(selection.stages, shared, strict=True)
        ]
        total = reading_seconds + sum(stage.seconds for stage in stages)
        runs.append(Run(task, replace(selection, stages=stages), total))
        task = replace(task, budget=task.budget or len(selection.picks) or None)
    return runs, refused


def _named(method: str, progress: Progress) -> Progress:
    return lambda label, done, total: progress(f"{method}: {label}", done, total)
