"""Several methods on the same photos, sharing the work that they have in common."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from selection.methods.catalogue import load_method
from selection.photos import Photo
from selection.pipeline import Staged, admitted
from selection.progress import Progress, no_progress
from selection.report.run import Run
from selection.task import TaskError, TaskSpec
from selection.visual import VisualIndex


class Comparison:
    """No stored feature is used, and the shared work counts in every run's seconds."""

    def __init__(
        self,
        photos: Sequence[Photo],
        task: TaskSpec,
        *,
        reading_seconds: float = 0,
        progress: Progress = no_progress,
    ) -> None:
        self.task, self._progress, self._reading_seconds = task, progress, reading_seconds
        self._staged, self._index = Staged.of(photos, task), VisualIndex()
        started = perf_counter()
        self._index.load(admitted(photos, self._staged.verdicts), progress)
        self._loading_seconds = perf_counter() - started

    def run(self, task: TaskSpec) -> Run:
        """`task` may differ from the first in its method, options and budget."""

        def progress(label: str, done: int, total: int) -> None:
            self._progress(f"{task.method}: {label}", done, total)

        load_method(task.method)  # So that its time holds no import.
        selection = self._staged.select(task, self._index, progress=progress)
        *earlier, last = selection.stages
        stages = [*earlier, replace(last, seconds=last.seconds + self._loading_seconds)]
        total = self._reading_seconds + sum(stage.seconds for stage in stages)
        return Run(task, replace(selection, stages=stages), total)

    def run_each(self, methods: Sequence[str]) -> tuple[list[Run], dict[str, str]]:
        """Each method's run, and the reason for each that refused.

        With no budget, the number that the first picks is the others' budget, like for like.
        """
        runs, refused, budget = [], {}, self.task.budget
        for method in methods:
            try:
                runs.append(self.run(replace(self.task, method=method, budget=budget)))
            except TaskError as error:
                refused[method] = error.problem
            else:
                budget = budget or len(runs[-1].selection.picks) or None
        return runs, refused
