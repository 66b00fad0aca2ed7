"""Every method at every setting asked for, scored, as the rows of a table."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import product

from selection.bench.truth import Score, Truth
from selection.methods.catalogue import entry_of, option_values
from selection.report.run import Run
from selection.task import TaskSpec

Sweeps = Mapping[str, Sequence[float]]  # The values to try for `budget`, or for an option.


@dataclass(frozen=True, slots=True)
class Trial:
    method: str
    settings: Mapping[str, float]  # Its budget and all its options.
    picks: int
    seconds: float | None  # None for a list of picks that was made elsewhere, or a rerun.
    score: Score | None
    sides: str | None = None  # How many of the sides its picks stand on, by their tags.

    @classmethod
    def of(cls, run: Run, truth: Truth | None) -> "Trial":
        task, selected = run.task, run.selection.selected
        # A method that takes its budget from each cluster is scored on all that it took.
        score = truth.score(selected, max(task.budget or 0, len(selected))) if truth else None
        settings = ({"budget": task.budget} if task.budget else {}) | option_values(task)
        total = run.sides_needed
        sides = f"{len(run.sides_picked)} of {total}" if total else None
        return cls(task.method, settings, len(selected), run.seconds, score, sides)

    @classmethod
    def outside(cls, name: str, picks: Sequence[str], budget: int | None, truth: Truth) -> "Trial":
        at = budget or len(picks)
        return cls(name, {"budget": at}, len(picks[:at]), None, truth.score(picks, at))


def variants(task: TaskSpec, sweeps: Sweeps) -> Iterator[TaskSpec]:
    """The task at each combination of the values that bear on its method. Raises `TaskError`."""
    own = entry_of(task.method).options
    names = [name for name in sweeps if name == "budget" or name in own]
    for values in product(*(sweeps[name] for name in names)):
        options = dict(zip(names, values, strict=True))
        budget = options.pop("budget", task.budget)
        variant = TaskSpec.from_json(
            task.to_json()
            | {"budget": budget, "method_options": {**task.method_options, **options}}
        )
        option_values(variant)
        yield variant


def as_csv(trials: Sequence[Trial]) -> str:
    settings = dict.fromkeys(name for each in trials for name in each.settings)
    scores = [each.name for each in fields(Score)] if any(each.score for each in trials) else []
    text = io.StringIO()
    writer = csv.DictWriter(text, ["method", *settings, "picks", *scores, "seconds"])
    writer.writeheader()
    for each in trials:
        figures = (asdict(each.score) if each.score else {}) | {"seconds": each.seconds}
        rounded = {name: value and round(value, 4) for name, value in figures.items()}
        writer.writerow({"method": each.method, **each.settings, "picks": each.picks, **rounded})
    return text.getvalue()
